"""The `status` command."""

import textwrap
from pathlib import Path

import typer

from cbctt.cli.options import AsJson, WorkspaceFolder
from cbctt.cli.output import NEGATIVE, show, show_json
from cbctt.solver.wording import amount
from cbctt.warehouse.workspace import Workspace


def status(workspace: WorkspaceFolder = Path(), as_json: AsJson = False) -> None:
    """Say when the last refresh succeeded, what is pending and what failed (exit code 1)."""
    from cbctt.warehouse.status import read_status

    state = read_status(Workspace(workspace))
    if as_json:
        show_json(state)
        raise typer.Exit(0 if state["is_healthy"] else NEGATIVE)
    refresh = state["refresh"]
    running = "; one is under way" if refresh["is_running"] else ""
    show(f"last successful refresh: {refresh['succeeded_at'] or 'none'}{running}")
    if refresh["error"]:
        show(f"the refresh at {refresh['failed_at']} failed:")
        show(textwrap.indent(refresh["error"], "  "))
    show(f"waiting for a refresh: {amount(state['pending_files'], 'file')}")
    for path in state["set_aside"]:
        show(f"set aside: {path}")
    for study in state["studies"]:
        when = f"at {study['ended_at']}" if study["ended_at"] else f"(began {study['started_at']})"
        left = f", {amount(study['pending_jobs'], 'job')} to go" if study["pending_jobs"] else ""
        show(f"study {study['study']}: {study['state']} {when}{left}")
        for problem in filter(None, [study["error"], *study["failed_files"]]):
            show(textwrap.indent(problem, "  "))
    raise typer.Exit(0 if state["is_healthy"] else NEGATIVE)
