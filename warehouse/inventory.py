"""Which runs, verdicts and studies exist, so that a study computes only what it lacks."""

import json
import logging
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from cbctt.warehouse import landed_files
from cbctt.warehouse.connection import Say, read_when_free
from cbctt.warehouse.landing import (
    StudyBudget,
    StudyCheck,
    StudyInstance,
    StudyRecord,
    StudyRun,
    StudyTest,
    StudyTrial,
)
from cbctt.warehouse.schema import checked_version
from cbctt.warehouse.workspace import Workspace

log = logging.getLogger(__name__)


class KnownRun(NamedTuple):
    run_id: str
    series_id: str
    budget: float


class KnownStudy(NamedTuple):
    record: StudyRecord
    is_finished: bool


def known_runs(workspace: Workspace, say: Say = log.warning) -> list[KnownRun]:
    """The runs that are stored or have landed. Waits for a client that has the file to itself."""
    rows = _known(workspace, "runs", KnownRun._fields, say)
    return list({row[0]: KnownRun(*row) for row in rows}.values())


def known_costs(workspace: Workspace, say: Say = log.warning) -> dict[str, int | None]:
    """The cost by run id; None for a run with no feasible timetable."""
    return {row[0]: row[1] for row in _known(workspace, "runs", ["run_id", "cost"], say)}


def known_instances(workspace: Workspace, say: Say = log.warning) -> set[str]:
    return {row[0] for row in _known(workspace, "instances", ["instance_id"], say)}


def known_verdicts(workspace: Workspace, say: Say = log.warning) -> dict[str, str]:
    """The verdict by check id, where it and its instance are both stored or have landed."""
    instances = known_instances(workspace, say)
    verdicts = _known(workspace, "verdicts", ["check_id", "instance_id", "verdict"], say)
    return {check_id: verdict for check_id, id_, verdict in verdicts if id_ in instances}


def known_study(workspace: Workspace, name: str, say: Say = log.warning) -> KnownStudy | None:
    """The latest membership of the study of that name, stored or landed."""
    rows = []
    for path in landed_files.pending(workspace, "studies"):
        with suppress(FileNotFoundError, landed_files.UnreadableFileError, KeyError):
            rows += [row for row in landed_files.read(path).to_pylist() if row["study"] == name]
    if workspace.database.exists():
        with read_when_free(workspace, say) as connection:
            if checked_version(connection):
                stored = connection.sql("from raw.studies where study = ?", params=[name])
                for row in stored.to_arrow_table().to_pylist():
                    lists = {key: json.loads(row.get(key) or "[]") for key in ("trials", "tests")}
                    rows.insert(0, row | lists)
    if not rows:
        return None
    row = max(rows, key=lambda row: row["landed_at"])
    record = StudyRecord(
        name,
        row["definition"],
        row["seed"],
        [StudyInstance(**each) for each in row["instances"]],
        [StudyRun(**each) for each in row["runs"]],
        [StudyBudget(**each) for each in row["budgets"]],
        [StudyCheck(**each) for each in row["checks"]],
        # A file that format 1 landed has neither.
        [StudyTrial(**each) for each in row.get("trials") or ()],
        [StudyTest(**each) for each in row.get("tests") or ()],
    )
    return KnownStudy(record, row.get("finished_at") is not None)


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
        with read_when_free(workspace, say) as connection:
            if checked_version(connection):
                rows += connection.sql(f"select {', '.join(columns)} from raw.{table}").fetchall()
    return rows
