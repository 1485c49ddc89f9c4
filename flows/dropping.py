"""Deletes what a user no longer wants, and brings the rest up to date."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from cbctt.flows.console import say
from cbctt.flows.fitting import fit_solver_models
from cbctt.flows.reporting import update_report
from cbctt.solver.errors import InputError
from cbctt.warehouse.dropping import Dropped, Kind, drop
from cbctt.warehouse.inventory import known_study
from cbctt.warehouse.refresh import refresh
from cbctt.warehouse.status import forget_study, read_status
from cbctt.warehouse.workspace import Workspace


def drop_and_refresh(workspace: Workspace, kind: Kind, names: Sequence[str]) -> int:
    """Returns the number of runs deleted. It reaches rows that a failed test keeps unpublished."""
    states = {each["study"]: each["state"] for each in read_status(workspace)["studies"]}
    if running := [study for study, state in states.items() if state == "running"]:
        raise InputError(f"the study {running[0]} is running; drop once it has ended")
    stored = list(names)
    if kind == "study":
        # A study that failed before it began has a status, and nothing else.
        stored = [n for n in names if n not in states or known_study(workspace, n, say)]
    dropped = Dropped(0, {})

    def edit(connection: DuckDBPyConnection) -> None:
        nonlocal dropped
        dropped = drop(connection, kind, stored)

    def fit(connection: DuckDBPyConnection) -> None:
        for study, seed in dropped.studies.items():
            fit_solver_models(connection, study, seed)

    if stored:
        refresh(workspace, fit, say, edit)
        update_report(workspace)
    for name in names if kind == "study" else ():
        forget_study(workspace, name)
    return dropped.runs
