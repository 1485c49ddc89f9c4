"""Compiles a study's kernels on several cores. Within one process, numba compiles one at a time."""

from collections.abc import Callable
from functools import partial

from cbctt.flows.console import say
from cbctt.models.processes import map_in_processes
from cbctt.solver.construction import construct
from cbctt.solver.feasibility.check import check
from cbctt.solver.instance import Course, Instance, Room
from cbctt.solver.kernels.jit import announce_compiling
from cbctt.solver.search.solve import solve


def compile_side_by_side(workers: int) -> None:
    """Fill the cache of kernels, if the constructor's is not in it."""
    lone = Instance("lone", 1, 1, (Course("c", "t", 1, 1, 1),), (Room("r", 1),), ())
    is_cold = False

    def notice(message: str) -> None:
        nonlocal is_cold
        is_cold = True
        say(message)

    with announce_compiling(notice):
        construct(lone, 0, 1)
    if is_cold:
        searches = [partial(solve, lone, name, iterations=1) for name in ("anneal", "hls")]
        jobs: list[Callable[[], object]] = [*searches, partial(check, lone)]
        map_in_processes(lambda job: job(), jobs, min(workers, len(jobs)))
