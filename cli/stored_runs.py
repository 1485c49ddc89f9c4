"""The commands that add and delete runs by hand: `import` and `drop`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import cbctt
from cbctt.cli.options import AsJson, WorkspaceFolder
from cbctt.cli.output import INCOMPLETE, show, show_json, tell
from cbctt.solver.errors import InputError
from cbctt.solver.wording import amount
from cbctt.warehouse.workspace import Workspace


def import_runs(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files or folders.")],
    solver: Annotated[
        str | None, typer.Option(metavar="NAME", help="They are timetables by this solver.")
    ] = None,
    sampler: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="They are CSV or Parquet traces by this sampler."),
    ] = None,
    study: Annotated[str, typer.Option(metavar="NAME", help="The study to join.")] = "imported",
    instances: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="The instances, for a new study; may be repeated."),
    ] = None,
    seconds: Annotated[
        list[float] | None,
        typer.Option(help="The solver's budget; or a budget to cut traces to, repeated."),
    ] = None,
    iterations: Annotated[
        list[int] | None, typer.Option(help="A budget to cut traces to; may be repeated.")
    ] = None,
    workspace: WorkspaceFolder = Path(),
    as_json: AsJson = False,
) -> None:
    """Add timetables or plateau traces from your own solver or sampler to a study."""
    seconds, iterations, instances = seconds or [], iterations or [], instances or []
    if solver and not sampler:
        if iterations or len(seconds) > 1:
            raise InputError("a solver has one budget, in --seconds")
        budget = seconds[0] if seconds else None
        done = cbctt.import_timetables(
            paths, solver, study=study, instances=instances, seconds=budget, workspace=workspace
        )
    elif sampler and not solver:
        done = cbctt.import_traces(
            paths,
            sampler,
            study=study,
            instances=instances,
            seconds=seconds,
            iterations=iterations,
            workspace=workspace,
        )
    else:
        raise InputError("give --solver NAME for timetables, or --sampler NAME for traces")
    if as_json:
        show_json(done._asdict())
    else:
        outcomes = ", ".join(f"{count:,} {outcome}" for outcome, count in done.outcomes.items())
        show(f'the study "{study}" has these runs of {solver or sampler}: {outcomes}')
    if done.skipped:
        tell("the import finished without:\n" + "\n".join(f"  {each}" for each in done.skipped))
        raise typer.Exit(INCOMPLETE)


def drop(
    kind: Annotated[
        Literal["study", "instance", "solver", "run"],
        typer.Argument(help="solver: all runs of a solver or sampler, in every study."),
    ],
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help="Names, or ids.")],
    workspace: WorkspaceFolder = Path(),
) -> None:
    """Delete studies, instances or runs for good, with the results that rest on them."""
    from cbctt.flows.dropping import drop_and_refresh

    runs = drop_and_refresh(Workspace(workspace), kind, names)
    kept = "; runs stay in marts.runs, for other studies to use"
    show(f"dropped {', '.join(names)}" + (kept if kind == "study" else f": {amount(runs, 'run')}"))
