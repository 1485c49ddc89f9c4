"""Which runs and verdicts exist, so that a study computes only the others."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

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
    rows = _known(workspace, "runs", KnownRun._fields, say)
    return list({row[0]: KnownRun(*row) for row in rows}.values())


def known_verdicts(workspace: Workspace, say: Say = log.warning) -> dict[str, str]:
    """The verdict by check id, where it and its instance are both stored or have landed."""
    instances = {row[0] for row in _known(workspace, "instances", ["instance_id"], say)}
    verdicts = _known(workspace, "verdicts", ["check_id", "instance_id", "verdict"], say)
    return {check_id: verdict for check_id, id_, verdict in verdicts if id_ in instances}


def _known(
    workspace: Workspace, table: str, columns: Sequence[str], say: Say
) -> list[tuple[Any, ...]]:
    # A refresh deletes a landed file only after publishing it, so this order misses no row.
    rows: list[tuple[Any, ...]] = []
    for path in landed_files.pending(workspace, table):
        with suppress(FileNotFoundError, landed_files.UnreadableFileError, KeyError):
            landed = landed_files.read(path).select(columns)
            rows.extend(zip(*landed.to_pydict().values(), strict=True))
    if workspace.database.exists():
        with when_free(lambda: read(workspace), say) as connection:
            if checked_version(connection):
                rows += connection.sql(f"select {', '.join(columns)} from raw.{table}").fetchall()
    return rows
