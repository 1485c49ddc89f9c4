"""Looks for prices on lectures at which they are worth more than the periods can hold.

The best prices solve the dual of fractional colouring. They are approached by multiplicative
weights: each period in turn takes the dearest courses that can share it, which makes those
cheaper. Nothing here is exact, and nothing here is trusted.
"""

from typing import NamedTuple

import numpy as np

from cbctt.solver.feasibility.effort import Effort
from cbctt.solver.feasibility.problem import Problem
from cbctt.solver.kernels.jit import Array, inline, kernel
from cbctt.solver.kernels.rng import Rng, below

TOP_PRICE = 10_000
_APPRAISING_MOVES = 400
_NEVER = 2**30


class Precision(NamedTuple):
    rounds: int
    """How often each period chooses. More rounds take smaller steps."""
    moves: int
    """The length of each choice's search."""


class Pricing(NamedTuple):
    problem: Problem
    prices: Array
    """For a lecture of each course: whole numbers up to TOP_PRICE."""
    takings: Array
    """For each period, the worth of the dearest set of courses found that can share it."""

    @property
    def worth(self) -> int:
        return int(self.prices @ self.problem.lectures)

    @property
    def load(self) -> float:
        """Above 1 there is no timetable, unless the takings are too low."""
        return self.worth / max(1, int(self.takings.sum()))


class _Market(NamedTuple):
    lectures: Array
    is_available: Array
    """By period and course."""
    is_conflict: Array
    prices: Array
    shares: Array
    """The prices before rounding, scaled so that all lectures together are worth 1."""
    is_chosen: Array
    """By period and course: the dearest set last found, from which the next search starts."""
    gain: Array
    """A course's price less those of the members that it conflicts with."""
    barred_until: Array
    members: Array


def fit_prices(
    problem: Problem, start: Array, precision: Precision, rng: Rng, effort: Effort
) -> Pricing:
    """Improve on the prices `start`."""
    rounds, moves = precision
    size, periods = problem.is_available.shape
    market = _Market(
        problem.lectures,
        np.ascontiguousarray(problem.is_available.T),
        problem.is_conflict.view(np.uint8),
        np.zeros(size, np.int32),
        start + TOP_PRICE / 100,
        np.zeros((periods, size), np.bool_),
        np.zeros(size, np.int32),
        np.zeros(size, np.int32),
        np.zeros(size, np.int64),
    )
    move_seconds = periods * (35 + 0.35 * size) * 1e-9
    sums = np.zeros(size)
    for number in range(rounds):
        if number == rounds // 3:
            sums[:] = 0
        _trade(market, rng, 1.2 / rounds**0.5, moves, sums)
        effort.spend(moves * move_seconds)
        if effort.is_spent:
            break
    market.prices[:] = sums / sums.max() * TOP_PRICE
    takings = np.zeros(periods, np.int64)
    _appraise(market, rng, takings)
    effort.spend(_APPRAISING_MOVES * move_seconds)
    return Pricing(problem, market.prices.astype(np.int64), takings)


@kernel
def _trade(market: _Market, rng: Rng, rate: float, moves: int, sums: Array) -> None:
    """Let each period choose once, and add the shares that it saw to `sums`."""
    shares = market.shares
    for period in range(len(market.is_available)):
        total, highest = 0.0, 0.0
        for course in range(len(shares)):
            total += shares[course] * market.lectures[course]
            highest = max(highest, shares[course])
        for course in range(len(shares)):
            market.prices[course] = int(shares[course] * (TOP_PRICE / highest))
            # The floor lets a course that is long out of demand come back.
            shares[course] = max(shares[course], 1e-6 * highest) / total
            sums[course] += shares[course]
        _choose(market, rng, period, moves)
        for course in range(len(shares)):
            if market.is_chosen[period, course]:
                shares[course] /= 1 + rate / market.lectures[course]


@kernel
def _appraise(market: _Market, rng: Rng, takings: Array) -> None:
    for period in range(len(takings)):
        takings[period] = _choose(market, rng, period, _APPRAISING_MOVES)


@inline
def _choose(market: _Market, rng: Rng, period: int, moves: int) -> int:
    """Tabu search for dear courses that can share a period. Each move lets one course in."""
    gain, barred_until, members = market.gain, market.barred_until, market.members
    size, worth = 0, 0
    for course in range(len(gain)):
        gain[course] = market.prices[course]
        barred_until[course] = 0 if market.is_available[period, course] else _NEVER
    for course in range(len(gain)):
        if market.is_chosen[period, course]:
            members[size] = course
            size += 1
            barred_until[course] = _NEVER
            worth += market.prices[course]
            _charge(market, course, -market.prices[course])
    best = worth
    for move in range(moves):
        # Finding the gain first and its course second, in 32 bits, lets this loop vectorise.
        most = np.int32(-_NEVER)
        for course in range(len(gain)):
            is_free = barred_until[course] <= np.int32(move)
            most = max(most, gain[course] if is_free else np.int32(-_NEVER))
        if most == -_NEVER:
            continue
        newcomer = 0
        while gain[newcomer] != most or barred_until[newcomer] > move:
            newcomer += 1
        if most <= 0 and below(rng, 3) == 0:
            # Without random moves the search only ever swaps one cheap course for another.
            other = below(rng, len(gain))
            if barred_until[other] <= move:
                newcomer, most = other, gain[other]
        for place in range(size - 1, -1, -1):
            course = members[place]
            if market.is_conflict[newcomer, course]:
                size -= 1
                members[place] = members[size]
                barred_until[course] = move + 5 + below(rng, 10)
                _charge(market, course, market.prices[course])
        members[size] = newcomer
        size += 1
        barred_until[newcomer] = _NEVER
        _charge(market, newcomer, -market.prices[newcomer])
        worth += int(most)
        if worth > best:
            best = worth
            for course in range(len(gain)):
                market.is_chosen[period, course] = False
            for course in members[:size]:
                market.is_chosen[period, course] = True
    return int(best)


@inline
def _charge(market: _Market, course: int, amount: int) -> None:
    gain, is_conflict = market.gain, market.is_conflict[course]
    for other in range(len(gain)):
        gain[other] += amount * is_conflict[other]
