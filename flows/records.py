"""Puts the solver's objects into the form in which the warehouse takes them."""

import hashlib
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np

from cbctt import __version__
from cbctt.flows.console import say
from cbctt.solver.counts import count
from cbctt.solver.instance import Instance
from cbctt.solver.result import Plateau, Result
from cbctt.warehouse.inventory import known_instances
from cbctt.warehouse.landing import RunRecord, StudyInstance, land_instances
from cbctt.warehouse.workspace import Workspace

_PLATEAU = np.dtype([(name, kind) for name, kind in Plateau.__annotations__.items()])


def run_record(result: Result, **key: Any) -> RunRecord:
    """`key` has the fields that say which run this is."""
    is_solver = key["kind"] == "solver"
    key |= result.validation.costs if result.validation else {}
    return RunRecord(
        **key,
        algorithm=result.algorithm,
        seed=result.seed,
        product_version=__version__,
        finished_at=datetime.now(UTC),
        is_feasible=result.is_feasible,
        outcome=result.outcome,
        message=result.reason,
        first_cost=result.first_cost,
        cost=result.cost,
        iterations=result.iterations,
        cpu_seconds=result.cpu_seconds,
        wall_seconds=result.wall_seconds,
        timetable=result.timetable if is_solver else None,
        progress=result.progress if is_solver else None,
        plateaus=np.array(list(result.plateaus), _PLATEAU),
    )


def instance_row(instance: Instance) -> dict[str, object]:
    return {"instance_id": instance.instance_id, **count(instance)._asdict()}


def enrol(workspace: Workspace, instances: Mapping[Path, Instance]) -> list[StudyInstance]:
    """Land the counts of the instances that are new, and list them all as members of a study."""
    known = known_instances(workspace, say)
    new = [each for each in instances.values() if each.instance_id not in known]
    land_instances(workspace, [instance_row(each) for each in new])
    return [
        StudyInstance(
            each.name, each.instance_id, str(path), hashlib.sha256(path.read_bytes()).hexdigest()
        )
        for path, each in instances.items()
    ]
