"""Computes the runs that a study lacks, and lands them."""

import json
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from threading import Event

from cbctt.flows.plan import Run, cpu_model
from cbctt.flows.records import run_record
from cbctt.flows.work import Work, for_a_while
from cbctt.solver.errors import InputError
from cbctt.solver.outside import OutsideSolver
from cbctt.solver.result import Result
from cbctt.solver.search.algorithms import Algorithm
from cbctt.solver.search.budget import Budget
from cbctt.solver.search.run import load_kernels, run_search
from cbctt.warehouse.landing import RunRecord, land_runs
from cbctt.warehouse.workspace import Workspace

_PILOTS = 6
_PILOT_BUDGET = Budget(0.04, "seconds")
_SETUP_SECONDS = 0.003


def searching_work(workspace: Workspace, runs: Sequence[Run]) -> Work:
    for algorithm in {run.algorithm for run in runs if isinstance(run.algorithm, Algorithm)}:
        load_kernels(algorithm)
    paces = {
        name: _seconds_per_iteration([*same])
        for name, same in groupby(
            sorted((run for run in runs if run.budget.unit == "iterations"), key=_name), _name
        )
    }
    seconds = [
        _SETUP_SECONDS
        + run.budget.amount * (paces[_name(run)] if run.budget.unit == "iterations" else 1)
        for run in runs
    ]
    compute = partial(for_a_while, search)
    return Work("searching", compute, partial(land_runs, workspace), runs, seconds)


def search(run: Run, stop: Event) -> RunRecord:
    if run.cpu_model is not None and run.cpu_model != cpu_model():
        raise InputError(
            f'a budget in seconds needs workers of one kind, but there are "{run.cpu_model}" '
            f'and "{cpu_model()}"; use one kind of node, or budgets in iterations'
        )
    return search_anywhere(run, stop, cpu_model())


def search_anywhere(run: Run, stop: Event, cpu: str | None = None) -> RunRecord:
    """Without the second that it takes to find out which processor this is."""
    return run_record(
        _result(run, run.budget, stop),
        run_id=run.run_id,
        series_id=run.series_id,
        instance_id=run.instance.instance_id,
        kind=run.algorithm.kind,
        algorithm_version=str(run.algorithm.version),
        parameters=json.dumps(run.algorithm.settings(run.parameters)),
        budget=run.budget.amount,
        budget_unit=run.budget.unit,
        cpu_model=cpu,
    )


def _name(run: Run) -> str:
    return run.algorithm.name


def _result(run: Run, budget: Budget, stop: Event) -> Result:
    if isinstance(run.algorithm, OutsideSolver):
        return run.algorithm.run(run.instance, budget.amount, run.seed, stop, run.parameters)
    return run_search(run.instance, run.algorithm, budget, run.seed, run.parameters, stop)


def _seconds_per_iteration(runs: Sequence[Run]) -> float:
    """The mean over brief pilots of a few of the runs."""
    paces = []
    for run in runs[:: len(runs) // _PILOTS + 1]:
        pilot = _result(run, _PILOT_BUDGET, Event())
        if pilot.iterations and pilot.cpu_seconds:
            paces.append((pilot.cpu_seconds - pilot.progress[0].cpu_seconds) / pilot.iterations)
    return sum(paces) / max(1, len(paces))
