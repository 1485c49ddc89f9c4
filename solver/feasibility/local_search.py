"""A weighted search over periods alone, through timetables that lack lectures but break no rule.

A step draws two missing lectures, makes both heavier, and places the one that outweighs by more
what it would displace. So the lectures that are hard to place come to keep their periods.
"""

from typing import NamedTuple

import numpy as np

from cbctt.solver.feasibility.effort import Effort
from cbctt.solver.feasibility.problem import Problem
from cbctt.solver.kernels.bits import NONE
from cbctt.solver.kernels.jit import Array, inline, kernel
from cbctt.solver.kernels.rng import Rng, below

_CHUNK = 1_000
_NEVER = 2**62
# A period holds at most 2,000 lectures, so their weights add up within 32 bits.
_MAX_WEIGHT = 2**20
_MISSING, _STEPS, _FEWEST = range(3)


class _State(NamedTuple):
    is_conflict: Array
    course_of: Array
    weight: Array
    """By lecture. It changes only while the lecture is missing."""
    blocking: Array
    """By period and course: the weight of the conflicting lectures there."""
    barred_until: Array
    """By course and period: the step from which the course may enter."""
    occupants: Array
    """By period: its first `load` entries are its lectures."""
    load: Array
    missing: Array
    counters: Array


class LocalSearch:
    """A search that can be resumed. The problem must have a room."""

    def __init__(self, problem: Problem, rng: Rng) -> None:
        courses, periods = problem.is_available.shape
        course_of = np.repeat(np.arange(courses), problem.lectures)
        lectures = len(course_of)
        self._problem = problem
        self._rng = rng
        self._step_seconds = (100 + 2 * periods + 0.22 * courses) * 1e-9
        self._state = _State(
            problem.is_conflict.view(np.uint8),
            course_of,
            np.ones(lectures, np.int32),
            np.zeros((periods, courses), np.int32),
            np.where(problem.is_available, 0, _NEVER),
            np.zeros((periods, min(problem.rooms, courses)), np.int64),
            np.zeros(periods, np.int64),
            np.arange(lectures),
            np.array([lectures, 0, lectures]),
        )

    @property
    def fewest_missing(self) -> int:
        return int(self._state.counters[_FEWEST])

    def run(self, effort: Effort) -> Array | None:
        """Search on. Returns whether each course is taught in each period, once all is placed."""
        while not effort.is_spent:
            effort.spend(_CHUNK * self._step_seconds)
            if _advance(self._state, self._rng, _CHUNK) == 0:
                is_barred: Array = self._state.barred_until == _NEVER
                return is_barred & self._problem.is_available
        return None

    def hardest_first(self) -> Array:
        """The problem's courses, by how often their lectures were missing."""
        weights = np.bincount(self._state.course_of, self._state.weight) / self._problem.lectures
        return np.argsort(-weights, kind="stable")


@kernel
def _advance(state: _State, rng: Rng, steps: int) -> int:
    counters = state.counters
    for _ in range(steps):
        if counters[_MISSING] == 0:
            break
        counters[_STEPS] += 1
        index, rival = below(rng, counters[_MISSING]), below(rng, counters[_MISSING])
        period, gain = _bid(state, rng, state.missing[index])
        if rival != index:
            rival_period, rival_gain = _bid(state, rng, state.missing[rival])
            if rival_gain > gain:
                index, period = rival, rival_period
        if period != NONE:
            _place(state, rng, index, period)
            counters[_FEWEST] = min(counters[_FEWEST], counters[_MISSING])
    return int(counters[_MISSING])


@inline
def _bid(state: _State, rng: Rng, lecture: int) -> tuple[int, int]:
    """Make a lecture heavier. Returns its best period, and its weight less what it displaces."""
    state.weight[lecture] = min(state.weight[lecture] + 1, _MAX_WEIGHT)
    period, price = _cheapest_period(state, rng, state.course_of[lecture])
    return period, state.weight[lecture] - price


@inline
def _place(state: _State, rng: Rng, index: int, period: int) -> None:
    lecture = state.missing[index]
    course = state.course_of[lecture]
    state.counters[_MISSING] -= 1
    state.missing[index] = state.missing[state.counters[_MISSING]]
    for place in range(state.load[period] - 1, -1, -1):
        if state.is_conflict[course, state.course_of[state.occupants[period, place]]]:
            _displace(state, rng, period, place)
    if state.load[period] == state.occupants.shape[1]:
        _displace(state, rng, period, _lightest(state, period))
    state.occupants[period, state.load[period]] = lecture
    state.load[period] += 1
    state.barred_until[course, period] = _NEVER
    _block(state, period, course, state.weight[lecture])


@inline
def _cheapest_period(state: _State, rng: Rng, course: int) -> tuple[int, int]:
    chosen, least, ties = NONE, _NEVER, 0
    for period in range(len(state.load)):
        price = state.blocking[period, course]
        if price > least or state.barred_until[course, period] > state.counters[_STEPS]:
            continue
        if price == 0 and state.load[period] == state.occupants.shape[1]:
            price = state.weight[state.occupants[period, _lightest(state, period)]]
        if price < least:
            least, ties = price, 0
        if price == least:
            ties += 1
            if below(rng, ties) == 0:
                chosen = period
    return chosen, least


@inline
def _lightest(state: _State, period: int) -> int:
    occupants, lightest = state.occupants, 0
    for place in range(1, state.load[period]):
        if state.weight[occupants[period, place]] < state.weight[occupants[period, lightest]]:
            lightest = place
    return lightest


@inline
def _displace(state: _State, rng: Rng, period: int, place: int) -> None:
    lecture = state.occupants[period, place]
    course = state.course_of[lecture]
    state.load[period] -= 1
    state.occupants[period, place] = state.occupants[period, state.load[period]]
    state.missing[state.counters[_MISSING]] = lecture
    state.counters[_MISSING] += 1
    state.barred_until[course, period] = state.counters[_STEPS] + 2 + below(rng, 2)
    _block(state, period, course, -state.weight[lecture])


@inline
def _block(state: _State, period: int, course: int, weight: int) -> None:
    blocking, is_conflict = state.blocking[period], state.is_conflict[course]
    for other in range(len(blocking)):
        blocking[other] += weight * is_conflict[other]
