"""The hard constraints on periods: conflicts, availability and one lecture of a course a period."""

from typing import NamedTuple

import numpy as np

from cbctt.solver.instance import Instance
from cbctt.solver.kernels.bits import assign, natural, pack
from cbctt.solver.kernels.jit import Array, inline
from cbctt.solver.kernels.lists import Lists, join
from cbctt.solver.kernels.week import Week, spread


class Clashes(NamedTuple):
    """What keeps each course out of each period.

    A conflicting lecture adds `unit` plus its own number to `obstacles`. An unavailability, or a
    lecture of the course itself, adds two units. So 0 means open, and a value under two units
    names the only lecture in the way.
    """

    unit: int
    obstacles: Array
    open_periods: Array
    """For each course, the bitset of periods with no obstacle."""
    neighbours: Lists
    """The courses that each course conflicts with."""


def make_clashes(instance: Instance, week: Week) -> Clashes:
    unit = int(instance.lectures) + 1
    is_open = spread(week, instance.is_available)
    size = len(instance.courses) // 8 + 1
    rows = (np.frombuffer(bits.to_bytes(size, "little"), np.uint8) for bits in instance.conflicts)
    # NumPy scans booleans ten times as fast as bytes.
    flags = (np.unpackbits(row, bitorder="little").view(np.bool_) for row in rows)
    neighbours = join([np.flatnonzero(row) for row in flags])
    return Clashes(unit, np.where(is_open, 0, 2 * unit).astype(np.int32), pack(is_open), neighbours)


@inline
def is_open(clashes: Clashes, course: int, period: int) -> bool:
    return bool(clashes.obstacles[course, period] == 0)


@inline
def is_nearly_open(clashes: Clashes, course: int, period: int) -> bool:
    """Whether at most one lecture, of another course, is in the way."""
    return bool(clashes.obstacles[course, period] < 2 * clashes.unit)


@inline
def only_obstacle(clashes: Clashes, course: int, period: int) -> int:
    """In a nearly open period, the lecture in the way; negative if there is none."""
    return int(clashes.obstacles[course, period] - clashes.unit)


@inline
def count_clashes(clashes: Clashes, lecture: int, course: int, period: int, step: int) -> None:
    """Add a lecture to a period (`step` 1) or take it out (−1)."""
    _obstruct(clashes, course, period, step * 2 * clashes.unit)
    start, neighbours = clashes.neighbours
    for index in range(start[course], start[course + 1]):
        _obstruct(clashes, natural(neighbours[index]), period, step * (clashes.unit + lecture))


@inline
def _obstruct(clashes: Clashes, course: int, period: int, amount: int) -> None:
    obstacles = clashes.obstacles[course, period] + amount
    clashes.obstacles[course, period] = obstacles
    assign(clashes.open_periods, course, period, obstacles == 0)
