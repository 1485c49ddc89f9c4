"""The `run` command."""

from pathlib import Path
from typing import Annotated

import typer

import cbctt
from cbctt.cli.options import AsJson, WorkspaceFolder
from cbctt.cli.output import INCOMPLETE, INTERRUPTED, show_json, tell
from cbctt.warehouse.workspace import Workspace


def run(
    study: Annotated[
        str, typer.Argument(help="A TOML file, or demo, landscape, landscape-full or feasibility.")
    ] = "demo",
    instances: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="A file or folder to use instead; may be repeated."),
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Searches at a time. [default: one a core]")
    ] = None,
    workspace: WorkspaceFolder = Path(),
    as_json: AsJson = False,
) -> None:
    """Run a study from instances to results, computing only what is missing."""
    try:
        outcome = cbctt.run_study(
            study, instances=instances or (), workspace=workspace, workers=workers
        )
    except KeyboardInterrupt:
        tell("interrupted; finished runs are kept, and the same command goes on from them")
        raise typer.Exit(INTERRUPTED) from None
    if as_json:
        show_json(outcome._asdict())
    else:
        from cbctt.cli.headlines import show_headlines

        show_headlines(Workspace(workspace), outcome.study)
    if outcome.skipped:
        tell("the study finished without:\n" + "\n".join(f"  {each}" for each in outcome.skipped))
        raise typer.Exit(INCOMPLETE)
