"""Proof by a clique: courses that all conflict, with more lectures than periods open to them."""

from cbctt.solver.feasibility.counting import shortage
from cbctt.solver.feasibility.effort import Effort
from cbctt.solver.feasibility.heavy_clique import find_heaviest
from cbctt.solver.feasibility.matching import find_overload
from cbctt.solver.feasibility.problem import Problem
from cbctt.solver.feasibility.proof import Proof, name_courses
from cbctt.solver.instance import Instance

_MAX_COURSES = 1_500


def prove_by_clique(instance: Instance, problem: Problem, effort: Effort) -> Proof | None:
    """Match the clique with the most lectures, then the one with the highest loads."""
    problem = problem.densest(_MAX_COURSES)
    loads = 1_000 * problem.lectures // problem.is_available.sum(axis=1).clip(min=1)
    for weights, share in ((problem.lectures, 0.7), (loads, 1)):
        clique = find_heaviest(problem.is_conflict, weights, 0, effort.part(share)).vertices
        if overload := find_overload(instance, problem.courses[clique].tolist(), 1):
            reason = (
                f"any two of {name_courses(instance, overload)} share a teacher or a curriculum; "
                f"together they have {shortage(instance, overload, 'they')}"
            )
            return Proof("clique", reason, overload)
    return None
