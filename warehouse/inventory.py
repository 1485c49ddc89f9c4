"""Which runs exist, so that a study computes only the others."""

import logging
from contextlib import suppress
from typing import NamedTuple

from cbctt.warehouse import landed_files
from cbctt.warehouse.connection import Say, read, when_free
from cbctt.warehouse.schema import checked_version
from cbctt.warehouse.workspace import Workspace

log = logging.getLogger(__name__)


class KnownRun(NamedTuple):
    run_id: str
    series_id: str
    budget: float


def known_runs(workspace: Workspace, say: Say = log.warning) -> list[KnownRun]:
    """The runs that are stored or have landed. Waits for a client that has the file to itself."""
    # A refresh deletes a landed file only after publishing it, so this order misses no run.
    runs = _landed(workspace) + _stored(workspace, say)
    return list({run.run_id: run for run in runs}.values())


def _landed(workspace: Workspace) -> list[KnownRun]:
    runs: list[KnownRun] = []
    for path in landed_files.pending(workspace, "runs"):
        with suppress(FileNotFoundError, landed_files.UnreadableFileError, KeyError):
            rows = landed_files.read(path).select(KnownRun._fields)
            runs.extend(KnownRun(**row) for row in rows.to_pylist())
    return runs


def _stored(workspace: Workspace, say: Say) -> list[KnownRun]:
    if not workspace.database.exists():
        return []
    with when_free(lambda: read(workspace), say) as connection:
        if not checked_version(connection):
            return []
        rows = connection.execute("select run_id, series_id, budget from raw.runs").fetchall()
    return [KnownRun(*row) for row in rows]
