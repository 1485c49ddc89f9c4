"""Matches lectures to periods, to find courses that need more periods than they can reach."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from cbctt.solver.instance import Instance


def find_overload(instance: Instance, courses: Iterable[int], capacity: int) -> list[int]:
    """Those of the courses that cannot fit if a period holds `capacity` lectures; empty if all do.

    By Hall's theorem they have more lectures than `places` gives for them.
    """
    open_periods = instance.open_periods
    order = sorted(courses, key=lambda course: open_periods[course].bit_count())
    placed = 0
    for course in order:
        lectures = instance.courses[course].lectures
        if open_periods[course].bit_count() - placed // capacity < lectures:
            break
        placed += lectures
    else:
        # However the earlier courses are placed, they fill too few periods to shut out a later one.
        return []
    matching = _Matching(instance, capacity)
    for course in order:
        for _ in range(instance.courses[course].lectures):
            if overload := matching.add_lecture(course):
                return sorted(overload)
    return []


def places(instance: Instance, courses: list[int], capacity: int) -> int:
    """How many lectures of these courses the week can hold, at `capacity` a period."""
    return int(instance.is_available[courses].sum(axis=0).clip(max=capacity).sum())


class _Matching:
    """Lectures in periods. Sets of periods are bits."""

    def __init__(self, instance: Instance, capacity: int) -> None:
        self._open_periods = instance.open_periods
        self._capacity = capacity
        self._periods_of: dict[int, int] = defaultdict(int)
        self._courses_in: dict[int, list[int]] = defaultdict(list)
        self._full = 0

    def add_lecture(self, course: int) -> list[int]:
        """Place a lecture along an augmenting path, or return the courses that block every path."""
        displaced_by: dict[int, tuple[int, int] | None] = {course: None}
        queue, seen = [course], 0
        for mover in queue:
            reach = self._open_periods[mover] & ~self._periods_of[mover] & ~seen
            if spare := reach & ~self._full:
                self._toggle(mover, next(_bits(spare)))
                while step := displaced_by[mover]:
                    previous, period = step
                    self._toggle(mover, period)
                    self._toggle(previous, period)
                    mover = previous
                return []
            seen |= reach
            for period in _bits(reach):
                for other in self._courses_in[period]:
                    if other not in displaced_by:
                        displaced_by[other] = mover, period
                        queue.append(other)
        return queue

    def _toggle(self, course: int, period: int) -> None:
        courses = self._courses_in[period]
        self._periods_of[course] ^= period
        if self._periods_of[course] & period:
            courses.append(course)
        else:
            courses.remove(course)
        self._full = self._full | period if len(courses) == self._capacity else self._full & ~period


def _bits(bits: int) -> Iterator[int]:
    while bits:
        yield bits & -bits
        bits &= bits - 1
