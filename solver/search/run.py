"""One validated run of a solver or a sampler on an instance."""

from contextlib import suppress
from functools import cache
from threading import Event

from cbctt.solver.feasibility.screening import screen
from cbctt.solver.instance import Course, Instance, Room
from cbctt.solver.result import Result
from cbctt.solver.search.algorithms import Algorithm
from cbctt.solver.search.budget import Budget
from cbctt.solver.search.driver import Search, SearchEndedError
from cbctt.solver.search.parameters import Parameters
from cbctt.solver.timetable import Timetable
from cbctt.solver.validator import validate


def run_search(
    instance: Instance,
    algorithm: Algorithm,
    budget: Budget,
    seed: int,
    parameters: Parameters,
    stop: Event | None = None,
    start: Timetable | None = None,
    target: int = -1,
) -> Result:
    if reason := screen(instance):
        return Result(algorithm.name, seed, 0, 0.0, reason=f"it is infeasible: {reason}")
    load_kernels(algorithm)
    search = Search(instance, budget, seed, stop or Event(), target)
    if start is not None:
        search.start_from(start)
    elif not search.construct(parameters.construction):
        reason = "the constructor found no feasible timetable"
        return Result(algorithm.name, seed, 0, search.cpu_seconds, reason=reason)
    with suppress(SearchEndedError):
        algorithm.improve(search, parameters)
    search.note_progress()
    cpu_seconds = search.cpu_seconds
    timetable = search.best_timetable()
    validation = validate(instance, timetable)
    if not validation.is_feasible or validation.cost != search.best_cost:
        raise RuntimeError(
            f"{algorithm.name} claims cost {search.best_cost} on {instance.name} with seed {seed}, "
            f"but the validator finds {validation.figures}"
        )
    return Result(
        algorithm.name,
        seed,
        search.iterations,
        cpu_seconds,
        timetable,
        validation,
        progress=tuple(search.progress),
        plateaus=tuple(search.plateaus),
    )


@cache
def load_kernels(algorithm: Algorithm) -> None:
    """Compile the kernels or load them from the cache, so that no budget pays for it."""
    lone = Instance("lone", 1, 1, (Course("c", "t", 1, 2, 1),), (Room("r", 1),), ())
    search, parameters = Search(lone, Budget(100, "iterations"), 0, Event()), Parameters()
    search.construct(parameters.construction)
    search.start_from(search.timetable())
    with suppress(SearchEndedError):
        algorithm.improve(search, parameters)
