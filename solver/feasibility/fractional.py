"""Proof by fractional colouring.

Give each course a price per lecture. In a timetable, each period holds courses that are open then
and do not conflict. So if all lectures are worth more than the dearest such set of every period
put together, there is no timetable. Prices are guessed; the dearest sets are bounded exactly.
"""

from collections.abc import Iterator

import numpy as np

from cbctt.solver.feasibility.effort import Effort
from cbctt.solver.feasibility.heavy_clique import find_heaviest
from cbctt.solver.feasibility.prices import Pricing, fit_prices
from cbctt.solver.feasibility.problem import Problem
from cbctt.solver.feasibility.proof import Proof, amount, name_courses
from cbctt.solver.instance import Instance
from cbctt.solver.kernels.jit import Array
from cbctt.solver.kernels.rng import Rng

_MAX_COURSES = 600
_SHRINK = 0.85
_PRECISIONS = ((60, 0.95), (400, 0.985), (2_500, 1.0))
"""Rounds of pricing, and the load from which it is worth going on to more rounds."""


def prove_by_prices(instance: Instance, problem: Problem, rng: Rng, effort: Effort) -> Proof | None:
    core = _densest(problem)
    pricings = list(_shrink(core, rng, effort.part(0.4)))
    if pricings and 0.8 < core.is_available.mean() < 1:
        # With all periods alike the bound is weaker, but one search serves for all of them.
        always_open = core._replace(is_available=np.ones_like(core.is_available))
        pricings += _shrink(always_open, rng, effort.part(0.3))
    for pricing in sorted(pricings, key=_difficulty):
        is_proved = verify(pricing, effort)
        if is_proved:
            courses = pricing.problem.courses[pricing.prices > 0].tolist()
            reason = (
                f"{name_courses(instance, courses)} conflict too much for "
                f"{amount(instance.periods, 'period')}, even if lectures could be split between "
                "the periods open to them"
            )
            return Proof("fractional colouring", reason, courses)
        if is_proved is None:
            break
    return None


def verify(pricing: Pricing, effort: Effort) -> bool | None:
    """Whether the lectures are worth more than the periods can hold; None if that takes too long.

    The takings only guide the search: the answer holds whatever they are.
    """
    problem, prices, takings = pricing
    kinds, kind_of, repeats = np.unique(
        problem.is_available.T, axis=0, return_inverse=True, return_counts=True
    )
    guesses = np.zeros(len(kinds), np.int64)
    np.maximum.at(guesses, kind_of.ravel(), takings)
    allowed = pricing.worth - 1
    for kind, is_open in enumerate(kinds):
        # Showing that no set passes a ceiling is quicker the higher it is, so the periods share
        # out all the slack.
        slack = allowed - int(guesses[kind:] @ repeats[kind:])
        if slack < 0:
            return False
        ceiling = int(guesses[kind] + slack // repeats[kind:].sum())
        is_compatible = ~problem.is_conflict[is_open][:, is_open]
        share = effort.part(3 / (len(kinds) - kind))
        dearest = find_heaviest(is_compatible, prices[is_open], ceiling, share)
        if not dearest.is_proved:
            return None
        allowed -= dearest.weight * int(repeats[kind])
    return allowed >= 0


def _densest(problem: Problem) -> Problem:
    while len(problem.courses) > _MAX_COURSES:
        rivals = np.einsum("ij,j", problem.is_conflict, problem.lectures) + problem.lectures
        problem = problem.restrict(_highest(rivals / problem.is_available.sum(axis=1).clip(min=1)))
    return problem


def _shrink(problem: Problem, rng: Rng, effort: Effort) -> Iterator[Pricing]:
    """Drop the cheapest courses for as long as the rest seem impossible.

    The cost of `verify` grows exponentially with the courses, and fewer make a better reason.
    """
    prices = np.ones(len(problem.courses), np.int64)
    while len(prices) and not effort.is_spent:
        for rounds, promising in _PRECISIONS:
            pricing = fit_prices(problem, prices, rounds, rng, effort)
            prices = pricing.prices
            if not promising < pricing.load <= 1.005 or effort.is_spent:
                break
        if pricing.load <= 1:
            return
        yield pricing
        kept = _highest(prices)
        problem, prices = problem.restrict(kept), prices[kept]


def _highest(values: Array) -> Array:
    return np.argsort(-values, kind="stable")[: int(_SHRINK * len(values))]


def _difficulty(pricing: Pricing) -> float:
    """A rough rank for the cost of `verify`, fitted to its growth on 100 to 400 courses."""
    kinds = np.unique(pricing.problem.is_available.T, axis=0)
    return float((kinds.sum(axis=1, dtype=np.float64) ** 6).sum())
