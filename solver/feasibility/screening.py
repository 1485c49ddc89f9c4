"""A brief look for a proof before a search spends its whole budget on an impossible instance."""

from functools import lru_cache

from cbctt.solver.construction import construct
from cbctt.solver.feasibility.counting import refute
from cbctt.solver.instance import Instance

_STEPS_PER_LECTURE = 10
_SECONDS = 0.5


# A study makes many runs of one instance in a row.
@lru_cache(maxsize=32)
def screen(instance: Instance) -> str | None:
    """Why the instance has no timetable, if that is quick to prove."""
    if reason := refute(instance):
        return reason
    if construct(instance, 0, _STEPS_PER_LECTURE * instance.lectures) is not None:
        return None
    # Most instances are settled by now, and need not wait for these kernels to load.
    from cbctt.solver.feasibility.check import check

    verdict = check(instance, _SECONDS)
    return verdict.reason if verdict.verdict == "infeasible" else None
