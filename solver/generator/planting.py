"""Makes an instance feasible, by finding it a timetable and giving way where none is found."""

from collections import deque
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cbctt.solver.generator.drawing import Dice

_EVICTIONS_PER_LECTURE = 3
_SHUT = 1e9


def plant_timetable(
    lectures: Sequence[int],
    groups: Sequence[Sequence[int]],
    is_available: NDArray[np.bool_],
    rooms: int,
    dice: Dice,
) -> NDArray[np.bool_]:
    """By course and period: whether it is taught then. No two courses of a group clash.

    A lecture that the search cannot place takes an unavailable period, or else is left out.
    """
    week = _Week(groups, is_available.shape, rooms, dice)
    pressure = [
        (own + sum(lectures[other] for other in week.rivals[course].tolist())) / max(free, 1)
        for course, (own, free) in enumerate(
            zip(lectures, is_available.sum(axis=1).tolist(), strict=True)
        )
    ]
    order = sorted(range(len(lectures)), key=lambda course: -pressure[course])
    waiting = deque(course for course in order for _ in range(lectures[course]))
    barred = np.where(is_available, 0, _SHUT)
    evictions = np.zeros(len(lectures), np.int64)
    unplaced = []
    while waiting:
        course = waiting.popleft()
        period, price = week.cheapest(course, barred[course])
        is_spent = evictions[course] >= _EVICTIONS_PER_LECTURE * lectures[course]
        if price >= _SHUT or (is_spent and not week.is_free(course, period)):
            unplaced.append(course)
            continue
        if evicted := week.make_way(course, period):
            evictions[course] += 1
            # A period that had to be fought for is a worse choice the next time.
            barred[course, period] += 1
            waiting.extendleft(evicted)
        week.move(course, period, 1)
    for course in unplaced:
        period, price = week.cheapest(course, np.where(is_available[course], 0, 0.5))
        if price < _SHUT and week.is_free(course, period):
            week.move(course, period, 1)
    return week.is_taught


class _Week:
    def __init__(
        self, groups: Sequence[Sequence[int]], shape: tuple[int, ...], rooms: int, dice: Dice
    ) -> None:
        met: list[set[int]] = [set() for _ in range(shape[0])]
        for group in groups:
            for course in group:
                met[course].update(group)
        self.rivals = [np.array(sorted(own - {c}), np.int64) for c, own in enumerate(met)]
        self.is_taught = np.zeros(shape, np.bool_)
        self._clashes = np.zeros(shape, np.int32)
        self._spare_rooms = np.full(shape[1], rooms)
        self._dice = dice

    def cheapest(self, course: int, prices: NDArray[np.float64]) -> tuple[int, float]:
        """The period with the fewest lectures in the way, with `prices` breaking ties."""
        in_the_way = np.maximum(self._clashes[course], self._spare_rooms == 0)
        prices = prices + 2 * in_the_way + _SHUT * self.is_taught[course]
        period = int((prices + self._dice.rng.random(len(prices)) / 2).argmin())
        return period, float(prices[period])

    def is_free(self, course: int, period: int) -> bool:
        return bool(self._spare_rooms[period] and not self._clashes[course, period])

    def make_way(self, course: int, period: int) -> list[int]:
        """Take out the lectures that keep a course from a period, and return their courses."""
        if self.is_free(course, period):
            return []
        rivals = self.rivals[course]
        evicted: list[int] = rivals[self.is_taught[rivals, period]].tolist()
        evicted = evicted or [self._dice.pick(np.flatnonzero(self.is_taught[:, period]).tolist())]
        for other in evicted:
            self.move(other, period, -1)
        return evicted

    def move(self, course: int, period: int, change: int) -> None:
        """Put a lecture in (1) or take it out (-1)."""
        self.is_taught[course, period] = change > 0
        self._clashes[:, period][self.rivals[course]] += change
        self._spare_rooms[period] -= change
