"""Computes the runs that a study lacks, and lands them."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial
from threading import Event

import numpy as np

from cbctt import __version__
from cbctt.flows.batches import Work
from cbctt.flows.plan import Run, cpu_model
from cbctt.solver.search.budget import Budget
from cbctt.solver.search.driver import Plateau
from cbctt.solver.search.run import Result, load_kernels, run_search
from cbctt.warehouse.landing import RunRecord, land_runs
from cbctt.warehouse.workspace import Workspace

_PLATEAU = np.dtype([(name, kind) for name, kind in Plateau.__annotations__.items()])
_PILOTS = 16
_PILOT_BUDGET = Budget(0.04, "seconds")
_SETUP_SECONDS = 0.003


def searching_work(workspace: Workspace, runs: Sequence[Run]) -> Work:
    for algorithm in {run.algorithm for run in runs}:
        load_kernels(algorithm)
    pace = _seconds_per_iteration([run for run in runs if run.budget.unit == "iterations"])
    seconds = [
        _SETUP_SECONDS + run.budget.amount * (pace if run.budget.unit == "iterations" else 1)
        for run in runs
    ]
    return Work("searching", partial(_search_batch, workspace), runs, seconds)


def _seconds_per_iteration(runs: Sequence[Run]) -> float:
    """The mean over brief pilots of a few of the runs."""
    paces = []
    for run in runs[:: len(runs) // _PILOTS + 1]:
        pilot = run_search(run.instance, run.algorithm, _PILOT_BUDGET, run.seed, run.parameters)
        if pilot.iterations:
            paces.append((pilot.cpu_seconds - pilot.progress[0].cpu_seconds) / pilot.iterations)
    return sum(paces) / max(1, len(paces))


def _search_batch(workspace: Workspace, runs: Sequence[Run], stop: Event) -> None:
    records = []
    for run in runs:
        if stop.is_set():
            break
        result = run_search(run.instance, run.algorithm, run.budget, run.seed, run.parameters, stop)
        if not stop.is_set():
            records.append(_record(run, result))
    land_runs(workspace, records)


def _record(run: Run, result: Result) -> RunRecord:
    is_solver = run.algorithm.kind == "solver"
    return RunRecord(
        run_id=run.run_id,
        series_id=run.series_id,
        instance_id=run.instance.instance_id,
        kind=run.algorithm.kind,
        algorithm=run.algorithm.name,
        algorithm_version=str(run.algorithm.version),
        parameters=json.dumps(run.algorithm.settings(run.parameters)),
        seed=run.seed,
        budget=run.budget.amount,
        budget_unit=run.budget.unit,
        cpu_model=cpu_model(),
        product_version=__version__,
        finished_at=datetime.now(UTC),
        is_feasible=result.is_feasible,
        outcome="feasible" if result.is_feasible else "no_timetable",
        message=result.reason,
        first_cost=result.first_cost,
        cost=result.cost,
        iterations=result.iterations,
        cpu_seconds=result.cpu_seconds,
        timetable=result.timetable if is_solver else None,
        progress=result.progress if is_solver else None,
        plateaus=np.array(list(result.plateaus), _PLATEAU),
        **(result.validation.costs if result.validation else {}),
    )
