"""Hand runs, verdicts, instances and studies to the warehouse without opening it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from cbctt.warehouse import landed_files
from cbctt.warehouse.workspace import Workspace

IMPORTS_ONLY = "null"
"""The definition of a study that has no file, and consists of imports."""


@dataclass(frozen=True, kw_only=True)
class RunRecord:
    """A finished run. The four parts of the cost are already weighted."""

    run_id: str
    series_id: str
    instance_id: str
    kind: str
    algorithm: str
    algorithm_version: str
    parameters: str
    seed: int | None
    budget: float | None
    budget_unit: str
    cpu_model: str | None
    product_version: str
    finished_at: datetime
    is_feasible: bool
    outcome: str
    message: str | None = None
    first_cost: int | None = None
    cost: int | None = None
    room_capacity_cost: int | None = None
    min_working_days_cost: int | None = None
    compactness_cost: int | None = None
    room_stability_cost: int | None = None
    iterations: int | None = None
    cpu_seconds: float | None = None
    wall_seconds: float | None = None
    timetable: Sequence[tuple[str, str, int, int]] | None = None
    """Course, room, day and slot of each lecture."""
    progress: Sequence[tuple[int | None, float, int]] | None = None
    """Iterations, CPU seconds and the best cost by then."""
    plateaus: NDArray[np.void] | None = None
    """A structured array with the fields of `PLATEAU`, or those of them that are known."""


@dataclass(frozen=True, kw_only=True)
class VerdictRecord:
    """A finished feasibility check."""

    check_id: str
    instance_id: str
    check_version: str
    seconds: float
    seed: int
    product_version: str
    finished_at: datetime
    verdict: str
    method: str
    reason: str
    is_settled_by_counting: bool
    is_constructed: bool
    cpu_seconds: float
    witness: Sequence[tuple[str, str, int, int]] | None = None


class StudyInstance(NamedTuple):
    instance: str
    instance_id: str
    path: str
    file_sha256: str | None = None


class StudyRun(NamedTuple):
    instance_id: str
    run_id: str
    role: str
    """`sampler`, `solver`, `baseline`, `probe` or `tuning`."""
    run_index: int
    budget: float | None
    budget_unit: str
    imported_as: str | None = None
    """The name of the solver or sampler, if the run was imported."""
    source: str | None = None
    """Where it was imported from. A new import from there replaces it."""


class StudyBudget(NamedTuple):
    sampler: str
    budget: float
    budget_unit: str


class StudyCheck(NamedTuple):
    instance: str
    check_id: str
    origin: str
    """`real` or `artificial`."""
    fold: int | None


class StudyTrial(NamedTuple):
    """A configuration that a tuner tried. Trial 0 of each arm is the default."""

    arm: str
    trial: int
    state: str
    """`running`, `dropped` or `completed`."""
    is_best: bool
    settings: list[dict[str, str]]
    """Each `parameter` with its `value`."""
    runs: list[dict[str, str | float]]
    """Each `run_id` with its `instance` and `normalised_cost`."""


class StudyTest(NamedTuple):
    """A run of an arm's best trial, or of the default, on an instance that no arm saw."""

    arm: str
    run_id: str


@dataclass(frozen=True)
class StudyRecord:
    """What belongs to a study. Its runs need not have finished."""

    study: str
    definition: str
    seed: int
    instances: Sequence[StudyInstance]
    runs: Sequence[StudyRun]
    budgets: Sequence[StudyBudget]
    # Lists, so that a record equals itself as read back, and an unchanged study is seen as such.
    checks: Sequence[StudyCheck] = field(default_factory=list)
    trials: Sequence[StudyTrial] = field(default_factory=list)
    tests: Sequence[StudyTest] = field(default_factory=list)


def _rows(**fields: pa.DataType) -> pa.DataType:
    return pa.list_(pa.struct(fields))


_TEXT, _INTEGER, _BIGINT, _DOUBLE = pa.string(), pa.int32(), pa.int64(), pa.float64()

PLATEAU = pa.struct(
    {
        "position": _INTEGER,
        "cost": _INTEGER,
        "size": _BIGINT,
        "iterations": _BIGINT,
        "cpu_seconds": _DOUBLE,
        "timetable_hash": _BIGINT,
    }
)

# Arrow converts a time with a zone to UTC when the column has none.
_UTC_TIME = pa.timestamp("us")

_TIMETABLE = _rows(course=_TEXT, room=_TEXT, day=_INTEGER, slot=_INTEGER)

_RUN = pa.schema(
    {
        "run_id": _TEXT,
        "series_id": _TEXT,
        "instance_id": _TEXT,
        "kind": _TEXT,
        "algorithm": _TEXT,
        "algorithm_version": _TEXT,
        "parameters": _TEXT,
        "seed": _BIGINT,
        "budget": _DOUBLE,
        "budget_unit": _TEXT,
        "cpu_model": _TEXT,
        "product_version": _TEXT,
        "finished_at": _UTC_TIME,
        "is_feasible": pa.bool_(),
        "outcome": _TEXT,
        "message": _TEXT,
        "first_cost": _INTEGER,
        "cost": _INTEGER,
        "room_capacity_cost": _INTEGER,
        "min_working_days_cost": _INTEGER,
        "compactness_cost": _INTEGER,
        "room_stability_cost": _INTEGER,
        "iterations": _BIGINT,
        "cpu_seconds": _DOUBLE,
        "wall_seconds": _DOUBLE,
        "timetable": _TIMETABLE,
        "progress": _rows(iterations=_BIGINT, cpu_seconds=_DOUBLE, cost=_INTEGER),
    }
)

_VERDICT = pa.schema(
    {
        "check_id": _TEXT,
        "instance_id": _TEXT,
        "check_version": _TEXT,
        "seconds": _DOUBLE,
        "seed": _BIGINT,
        "product_version": _TEXT,
        "finished_at": _UTC_TIME,
        "verdict": _TEXT,
        "method": _TEXT,
        "reason": _TEXT,
        "is_settled_by_counting": pa.bool_(),
        "is_constructed": pa.bool_(),
        "cpu_seconds": _DOUBLE,
        "witness": _TIMETABLE,
    }
)

_STUDY = pa.schema(
    {
        "study": _TEXT,
        "definition": _TEXT,
        "seed": _BIGINT,
        "landed_at": _UTC_TIME,
        "instances": _rows(instance=_TEXT, instance_id=_TEXT, path=_TEXT, file_sha256=_TEXT),
        "runs": _rows(
            instance_id=_TEXT,
            run_id=_TEXT,
            role=_TEXT,
            run_index=_INTEGER,
            budget=_DOUBLE,
            budget_unit=_TEXT,
            imported_as=_TEXT,
            source=_TEXT,
        ),
        "budgets": _rows(sampler=_TEXT, budget=_DOUBLE, budget_unit=_TEXT),
        "checks": _rows(instance=_TEXT, check_id=_TEXT, origin=_TEXT, fold=_INTEGER),
        "trials": _rows(
            arm=_TEXT,
            trial=_INTEGER,
            state=_TEXT,
            is_best=pa.bool_(),
            settings=_rows(parameter=_TEXT, value=_TEXT),
            runs=_rows(run_id=_TEXT, instance=_TEXT, normalised_cost=_DOUBLE),
        ),
        "tests": _rows(arm=_TEXT, run_id=_TEXT),
    }
)


def land_runs(workspace: Workspace, runs: Sequence[RunRecord]) -> None:
    """Land runs together with their plateaus. A run that is already stored stays as it is."""
    if runs:
        rows = pa.Table.from_pylist([vars(run) for run in runs], _RUN)
        plateaus = pa.concat_arrays([_as_one_list(run.plateaus) for run in runs])
        landed_files.write(workspace, "runs", rows.append_column("plateaus", plateaus))


def land_verdicts(workspace: Workspace, verdicts: Sequence[VerdictRecord]) -> None:
    """Land verdicts, after the counts of their instances."""
    rows = pa.Table.from_pylist([vars(verdict) for verdict in verdicts], _VERDICT)
    landed_files.write(workspace, "verdicts", rows)


def land_instances(workspace: Workspace, rows: Sequence[Mapping[str, object]]) -> None:
    """Land the counts of instances, each with the columns of `raw.instances`."""
    landed_files.write(workspace, "instances", pa.Table.from_pylist([dict(row) for row in rows]))


def land_study(workspace: Workspace, study: StudyRecord) -> None:
    """Land a study's membership. It replaces any earlier one of that name."""
    row = {**vars(study), "landed_at": datetime.now(UTC)}
    landed_files.write(workspace, "studies", pa.Table.from_pylist([row], _STUDY))


def _as_one_list(plateaus: NDArray[np.void] | None) -> pa.Array:
    if plateaus is None:
        return pa.array([[]], pa.list_(PLATEAU))
    columns = {name: plateaus[name] for name in plateaus.dtype.names or ()}
    if "timetable_hash" in columns:
        # An unsigned hash keeps its bits; any other value that does not fit is an error.
        columns["timetable_hash"] = columns["timetable_hash"].astype(np.int64)
    unknown = pa.nulls(len(plateaus))
    arrays = [pa.array(columns.get(field.name, unknown)).cast(field.type) for field in PLATEAU]
    rows = pa.StructArray.from_arrays(arrays, fields=list(PLATEAU))
    return pa.ListArray.from_arrays([0, len(rows)], rows)
