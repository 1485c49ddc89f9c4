"""Finds a small set of courses that cannot be placed together, and has CP-SAT prove it."""

from cbctt.solver.feasibility.effort import Effort
from cbctt.solver.feasibility.local_search import LocalSearch
from cbctt.solver.feasibility.problem import Answer, Problem
from cbctt.solver.feasibility.proof import Proof, name_courses
from cbctt.solver.instance import Instance
from cbctt.solver.kernels.jit import Array
from cbctt.solver.kernels.rng import make_rng
from cbctt.solver.wording import amount

_FIRST_SIZE = 4
_GROWTH = 1.3
_SEARCH_SECONDS_PER_COURSE = 2e-4


def settle_core(
    instance: Instance, problem: Problem, hardest_first: Array, seed: int, effort: Effort
) -> Proof | Array | None:
    """Take ever more of the hardest courses, until they are impossible or are all placed.

    Returns a proof, whether each course is taught in each period, or None.
    """
    size = _FIRST_SIZE
    while size < len(hardest_first):
        core = hardest_first[:size]
        answer = _settle(instance, problem.restrict(core), seed, effort.part(0.8))
        if answer.is_taught is None:
            break
        size = int(size * _GROWTH)
    else:
        core = hardest_first
        answer = _solve_exactly(instance, problem, seed, effort.part(0.8))
    if not answer.is_impossible:
        return answer.is_taught
    # The verdict is in, so other methods no longer need their share.
    rest = effort.root.part(0.8)
    small = problem.restrict(_minimise(instance, problem, core.tolist(), seed, rest.part(0.8)))
    courses = small.courses.tolist()
    reason = f"{name_courses(instance, courses)} cannot all be placed in the periods open to them"
    if len(courses) > problem.rooms:
        roomy = small._replace(rooms=len(courses))
        if not _settle(instance, roomy, seed, rest).is_impossible:
            reason += f", with {amount(problem.rooms, 'room')}"
    return Proof("cp-sat", reason, courses)


def _minimise(
    instance: Instance, problem: Problem, core: list[int], seed: int, effort: Effort
) -> list[int]:
    """Drop ever shorter runs of courses, easiest first, if the rest are proved impossible."""
    run = len(core)
    while run > 1:
        run //= 2
        for end in range(len(core), 0, -run):
            if effort.is_spent:
                return core
            rest = core[: max(0, end - run)] + core[end:]
            part = effort.part(0.3)
            if rest and _settle(instance, problem.restrict(rest), seed, part).is_impossible:
                core = rest
    return core


def _settle(instance: Instance, problem: Problem, seed: int, effort: Effort) -> Answer:
    """The local search goes first, being far quicker wherever there is a timetable."""
    brief = effort.part(0.3, at_most=_SEARCH_SECONDS_PER_COURSE * len(problem.courses))
    is_taught = LocalSearch(problem, make_rng(seed)).run(brief)
    if is_taught is not None:
        return Answer(is_taught)
    return _solve_exactly(instance, problem, seed, effort)


def _solve_exactly(instance: Instance, problem: Problem, seed: int, effort: Effort) -> Answer:
    if effort.is_spent:
        return Answer()
    with effort.clock.paused():
        from cbctt.solver.feasibility.cp_sat import solve_exactly
    return solve_exactly(instance, problem, seed, effort)
