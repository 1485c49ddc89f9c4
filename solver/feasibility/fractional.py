"""Proof by fractional colouring.

Give each course a price per lecture. In a timetable, each period holds courses that are open then
and do not conflict. So if all lectures are worth more than the dearest such set of every period
put together, there is no timetable. Prices are guessed; the dearest sets are bounded exactly.
"""

import numpy as np

from cbctt.solver.feasibility.effort import Effort
from cbctt.solver.feasibility.heavy_clique import find_heaviest
from cbctt.solver.feasibility.prices import Precision, Pricing, fit_prices
from cbctt.solver.feasibility.problem import Problem, subgraph
from cbctt.solver.feasibility.proof import Proof, name_courses
from cbctt.solver.instance import Instance
from cbctt.solver.kernels.rng import Rng
from cbctt.solver.wording import amount

_MAX_COURSES = 600
_ROUGH, _FINE = Precision(rounds=60, moves=40), Precision(rounds=200, moves=400)
# Rough prices overstate the load by up to 4%, and fine ones can raise it by 1%.
_HOPELESS_LOAD, _SAFE_LOAD = 0.99, 1.04


def prove_by_prices(instance: Instance, problem: Problem, rng: Rng, effort: Effort) -> Proof | None:
    if effort.is_spent:
        return None
    core = problem.densest(_MAX_COURSES)
    pricings = _candidates(core, rng, effort)
    if pricings and 0.8 < core.is_available.mean() < 1:
        # With all periods alike the bound is weaker, but one search serves for all of them.
        always_open = core._replace(is_available=np.ones_like(core.is_available))
        pricings += _candidates(always_open, rng, effort.part(0.3))
    for pricing in sorted(pricings, key=_difficulty):
        if effort.is_spent:
            break
        if pricing.load < _SAFE_LOAD:
            pricing = fit_prices(pricing.problem, pricing.prices, _FINE, rng, effort.part(0.6))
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
    """Try to show that the lectures are worth more than the periods can hold.

    None means that it takes too long. The takings only guide the search: True holds whatever they
    are.
    """
    problem, prices, takings = pricing
    kinds, kind_of, repeats = np.unique(
        problem.is_available.T, axis=0, return_inverse=True, return_counts=True
    )
    guesses = np.zeros(len(kinds), np.int64)
    np.maximum.at(guesses, kind_of.ravel(), takings)
    allowed, overruns = pricing.worth - 1, 0
    for kind, is_open in enumerate(kinds):
        # Showing that no set passes a ceiling is quicker the higher it is, so the periods share
        # out all the slack.
        slack = allowed - int(guesses[kind:] @ repeats[kind:])
        if slack < 0 or overruns > 2 + kind // 2:
            return False
        ceiling = int(guesses[kind] + slack // repeats[kind:].sum())
        is_compatible = ~subgraph(problem.is_conflict, np.flatnonzero(is_open))
        share = effort.part(3 / (len(kinds) - kind))
        dearest = find_heaviest(is_compatible, prices[is_open], ceiling, share)
        if not dearest.is_proved:
            return None
        overruns += dearest.weight > ceiling
        allowed -= dearest.weight * int(repeats[kind])
    return allowed >= 0


def _candidates(problem: Problem, rng: Rng, effort: Effort) -> list[Pricing]:
    """Drop the cheapest courses for as long as the rest seem impossible.

    The cost of `verify` grows exponentially with the courses, and fewer make a better reason.
    """
    pricings: list[Pricing] = []
    prices = np.ones(len(problem.courses), np.int64)
    while len(prices) and not effort.is_spent:
        pricing = fit_prices(problem, prices, _ROUGH, rng, effort)
        if pricing.load < _HOPELESS_LOAD:
            break
        pricings.append(pricing)
        size = int(len(prices) * (0.7 if pricing.load > 1.25 else 0.85))
        kept = np.argsort(-pricing.prices, kind="stable")[:size]
        problem, prices = problem.restrict(kept), pricing.prices[kept]
    highest = max((pricing.load for pricing in pricings), default=0)
    return [each for each in pricings if each.load >= min(_SAFE_LOAD, highest - 0.005)]


def _difficulty(pricing: Pricing) -> float:
    """A rough rank for the cost of `verify`, fitted to its growth on 100 to 400 courses."""
    kinds = np.unique(pricing.problem.is_available.T, axis=0)
    return float((kinds.sum(axis=1, dtype=np.float64) ** 6).sum())
