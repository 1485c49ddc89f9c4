"""A brief look for a proof before a search spends its whole budget on an impossible instance."""

import time
from functools import cache, lru_cache

from cbctt.solver.construction import construct
from cbctt.solver.feasibility.counting import refute
from cbctt.solver.instance import Instance

_STEPS_PER_LECTURE = 10
_CONSTRUCTOR_SECONDS = 1.0
_SECONDS = 0.5


# A study makes many runs of one instance in a row.
@lru_cache(maxsize=32)
def screen(instance: Instance) -> str | None:
    """Why the instance has no timetable, if that is quick to prove."""
    if reason := refute(instance):
        return reason
    # The clock starts after the first round, which may have to compile.
    started = cache(time.thread_time)

    def is_over() -> bool:
        return started() + _CONSTRUCTOR_SECONDS < time.thread_time()

    if construct(instance, 0, _STEPS_PER_LECTURE * instance.lectures, is_over) is not None:
        return None
    # Most instances are settled by now, and need not wait for these kernels to load.
    from cbctt.solver.feasibility.check import check

    verdict = check(instance, _SECONDS)
    return verdict.reason if verdict.verdict == "infeasible" else None
