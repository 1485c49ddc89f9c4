"""The command's entry point. Each command imports what it needs as it runs, to start quickly."""

import atexit
import gc
import io
import sys
from typing import Annotated

import typer

from cbctt import __version__
from cbctt.cli import (
    exports,
    instances,
    predictions,
    reports,
    solving,
    status,
    stored_runs,
    studies,
    validating,
    warehouse,
)
from cbctt.cli.output import BAD_INPUT, NEGATIVE, tell
from cbctt.flows.scheduled_run import start_quietly
from cbctt.solver.errors import InputError
from cbctt.warehouse.errors import DataTestError, WarehouseError

# Prefect spawns a process for each scheduled run, which imports this module before anything else.
start_quietly()

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(studies.run)
app.command()(studies.serve)
app.command()(status.status)
app.command()(solving.solve)
app.command()(validating.validate)
app.command()(instances.check)
app.command()(instances.generate)
app.command()(instances.realism)
app.command()(instances.fetch)
app.command("import")(stored_runs.import_runs)
app.command()(stored_runs.drop)
app.command()(predictions.predict)
app.command()(reports.report)
app.command()(exports.export)
app.command()(warehouse.sql)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(
    warehouse.dbt
)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"cbctt {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """A research warehouse for curriculum-based course timetabling. Start with `cbctt run`."""


def main() -> None:
    # Importing numba makes many objects that stay, so collecting during it or at exit is wasted.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # Like every file here, the output is UTF-8: under an ASCII locale, an accent would end it.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app()
    except (InputError, WarehouseError, OSError) as error:
        tell(f"error: {error}")
        sys.exit(NEGATIVE if isinstance(error, DataTestError) else BAD_INPUT)
