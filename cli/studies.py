"""The commands that run a study: `run` and `serve`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

import cbctt
from cbctt.cli.options import AsJson, WorkspaceFolder
from cbctt.cli.output import INCOMPLETE, INTERRUPTED, show, show_json, tell
from cbctt.warehouse.workspace import Workspace

_STUDY = typer.Argument(
    help="A TOML file, or demo, landscape, landscape-full, feasibility or tuning."
)
_Instances = Annotated[
    list[str] | None,
    typer.Option(metavar="PATH", help="A file, folder or family to use instead; may be repeated."),
]
_Workers = Annotated[
    int | None, typer.Option(min=1, help="Searches at a time. [default: one a core]")
]
_Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler whose workers search.")
]


def run(
    study: Annotated[str, _STUDY] = "demo",
    instances: _Instances = None,
    workers: _Workers = None,
    cluster: _Cluster = None,
    workspace: WorkspaceFolder = Path(),
    as_json: AsJson = False,
) -> None:
    """Run a study from instances to results, computing only what is missing."""
    try:
        outcome = cbctt.run_study(
            study, instances=instances or (), workspace=workspace, workers=workers, cluster=cluster
        )
    except KeyboardInterrupt:
        tell("interrupted; finished runs are kept, and the same command goes on from them")
        raise typer.Exit(INTERRUPTED) from None
    if as_json:
        show_json(outcome._asdict())
    else:
        show(outcome.headlines)
        if outcome.parameter_files:
            show("\nParameter files, for `cbctt solve --params` or a study's `parameters`")
            show("\n".join(f"  {_near(Path(each))}" for each in outcome.parameter_files))
        _show_next_steps(Workspace(workspace), outcome.study)
    if outcome.skipped:
        tell("the study finished without:\n" + "\n".join(f"  {each}" for each in outcome.skipped))
        raise typer.Exit(INCOMPLETE)


def serve(
    study: Annotated[str, _STUDY],
    cron: Annotated[str, typer.Option(help='When to run it, as in "0 2 * * *".')],
    timezone: Annotated[
        str | None, typer.Option(help="Such as Europe/Rome. [default: this machine's]")
    ] = None,
    instances: _Instances = None,
    workers: _Workers = None,
    cluster: _Cluster = None,
    workspace: WorkspaceFolder = Path(),
) -> None:
    """Run a study on a schedule until interrupted. Each run computes only what is new."""
    from cbctt.flows.launch import serve_study

    serve_study(
        study,
        cron,
        timezone=timezone,
        instances=instances or (),
        workspace=workspace,
        workers=workers,
        cluster=cluster,
    )


def _show_next_steps(workspace: Workspace, study: str) -> None:
    from cbctt.flows.sources import SYNTHETIC
    from cbctt.warehouse.connection import read_when_free

    with read_when_free(workspace, tell) as connection:
        rows = connection.execute(
            "select path from marts.study_instances inner join marts.instances "
            "using (instance, instance_id) where study = ? order by instance",
            [study],
        ).fetchall()
    files = [Path(path) for (path,) in rows]
    if any(path.parent == workspace.root / SYNTHETIC for path in files):
        show("\nThe synthetic instances are made up, and stand in for real ones here.")
    show(f"\nOpen {_near(workspace.report)}, or query {_near(workspace.database)}.")
    place = "" if _near(workspace.root) == "." else f" --workspace {_near(workspace.root)}"
    show("\nTry next")
    show(f'  cbctt sql "select instance, lectures, room_occupancy from marts.instances"{place}')
    show(f"  cbctt solve {_near(files[0])} --seconds 2 -o best.sol")
    show(f"  cbctt dbt test{place}")
    if study == "demo":
        show(f"  cbctt fetch itc2007 && cbctt run landscape{place}")


def _near(path: Path) -> str:
    """A path as it would be typed from the current folder."""
    here = Path.cwd()
    return shlex.quote(str(path.relative_to(here) if path.is_relative_to(here) else path))
