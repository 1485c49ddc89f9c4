"""The entry point: checks a caller's arguments, and runs one search or several side by side."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from threading import Event

from cbctt.solver.arguments import of_type, real_number, stop_event, whole_number
from cbctt.solver.errors import InputError
from cbctt.solver.instance import Instance
from cbctt.solver.result import Result
from cbctt.solver.search.algorithms import find_algorithm
from cbctt.solver.search.budget import Budget
from cbctt.solver.search.parameters import Parameters
from cbctt.solver.search.run import run_search
from cbctt.solver.timetable import Timetable, as_timetable
from cbctt.solver.validator import HARD_CONSTRAINTS, validate

DEFAULT_SECONDS = 10.0
MAX_WORKERS = 4_096
_POLL_SECONDS = 0.02


def solve(
    instance: Instance,
    solver: str = "anneal",
    *,
    seconds: float | None = None,
    iterations: int | None = None,
    seed: int = 0,
    start: Timetable | None = None,
    target: int | None = None,
    workers: int = 1,
    parameters: Parameters | None = None,
    stop: Event | None = None,
) -> Result:
    """Run a solver or a sampler for some CPU seconds (10 by default) or iterations.

    It begins at the feasible timetable `start`, if given, and ends soon after reaching the cost
    `target`. Each of several `workers` makes a run with the whole budget, and the best one counts.
    Searches release the GIL: setting `stop` from another thread ends them with their best so far.
    """
    of_type(instance, Instance, "the instance")
    seed, workers = whole_number(seed, "the seed"), check_workers(workers)
    algorithm = find_algorithm(
        of_type(solver, str, "the solver"), "solver" if workers > 1 else None
    )
    budget = Budget.either(seconds, iterations, DEFAULT_SECONDS)
    parameters = (
        Parameters() if parameters is None else of_type(parameters, Parameters, "parameters")
    )
    stop = stop_event(stop)
    if target is not None:
        real_number(target, "the target")
    if start is not None:
        start = as_timetable(start)
        _check_start(instance, start)
    search = partial(
        run_search,
        instance,
        algorithm,
        budget,
        parameters=parameters,
        start=start,
        target=-1 if target is None else target,
    )
    if workers == 1:
        return search(seed, stop=stop)
    # Which worker gets there first depends on the load, as a result in iterations must not.
    enough = (target or 0) if budget.unit == "seconds" else -1
    results = _side_by_side(search, seed, workers, stop, enough)
    return replace(
        min(results, key=_cost),
        seed=seed,
        iterations=sum(result.iterations or 0 for result in results),
        cpu_seconds=sum(result.cpu_seconds or 0 for result in results),
    )


def check_workers(workers: int) -> int:
    return whole_number(workers, "workers", 1, MAX_WORKERS)


def _cost(result: Result) -> float:
    return math.inf if result.cost is None else result.cost


def _check_start(instance: Instance, start: Timetable) -> None:
    validation = validate(instance, start)
    faults = [v.description for v in validation.violations if v.constraint in HARD_CONSTRAINTS]
    if faults := [*faults, *validation.warnings]:
        raise InputError(f"the timetable to start from must be feasible, but {faults[0]}")


def _side_by_side(
    search: Callable[..., Result], seed: int, workers: int, stop: Event, enough: int
) -> list[Result]:
    is_over = Event()
    with ThreadPoolExecutor(workers) as pool:
        try:
            runs = [pool.submit(search, seed + (n << 64), stop=is_over) for n in range(workers)]
            while wait(runs, _POLL_SECONDS).not_done and not stop.is_set():
                if any(run.done() and _cost(run.result()) <= enough for run in runs):
                    break
        finally:
            is_over.set()
    return [run.result() for run in runs]
