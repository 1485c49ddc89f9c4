"""The least cost of room capacity that a period's lectures allow, without giving them rooms.

Matching the largest class to the largest room, and so on down, is best. That leaves one student
standing for every size s and every class above s beyond the number of rooms above s. Sizes with the
same classes and rooms above them form a level.
"""

from typing import NamedTuple

import numpy as np

from cbctt.solver.anneal.chains import Chains, Drawn, link
from cbctt.solver.kernels.jit import Array, inline
from cbctt.solver.kernels.state import PERIOD, ROOM, State

_LANES = 32


class Seating(NamedTuple):
    widths: Array
    """The number of sizes in each level."""
    needs: Array
    """By course and level: 1 if the class is above the level."""
    excess: Array
    """By period and level: the classes above the level, less the rooms above it."""
    standing: Array
    """The cost of each period."""
    arrivals: Array
    """By chain and level: the classes that the move under consideration brings to its target."""


def make_seating(state: State) -> Seating:
    students, seats = state.rooms.students[:-1], state.rooms.seats
    sizes = np.unique(np.concatenate([students, seats]))
    needs = students[:, None] > sizes[:-1]
    rooms = (seats[:, None] > sizes[:-1]).sum(axis=0)
    # With no room above a level, its cost is the same in any period; with enough, it is 0.
    can_vary = (rooms > 0) & (rooms < np.minimum(needs.sum(axis=0), len(seats)))

    def kept(by_level: Array) -> Array:
        """Padded to whole vectors, which spares the loops over levels a remainder."""
        padding = [(0, 0)] * (by_level.ndim - 1) + [(0, -can_vary.sum() % _LANES)]
        return np.ascontiguousarray(np.pad(by_level[..., can_vary], padding), np.int32)

    widths, needs = kept(np.diff(sizes)), kept(needs)
    excess = np.tile(-kept(rooms), (len(state.week.day_of), 1))
    # Lecture by lecture, since a table of lectures by levels could take gigabytes.
    for period, course in zip(state.placements[:, PERIOD], state.course_of, strict=False):
        excess[period] += needs[course]
    standing = excess.clip(0).astype(np.int64) @ widths
    return Seating(widths, needs, excess, standing, np.zeros((2, len(widths)), np.int32))


def seated(state: State, placements: Array) -> Array:
    """The same periods, with rooms matched by size."""
    periods = placements[:, PERIOD]
    order = np.lexsort((-state.rooms.students[state.course_of[:-1]], periods))
    ranks = np.arange(len(order)) - np.searchsorted(periods[order], periods[order])
    matched = placements.copy()
    matched[order, ROOM] = np.argsort(-state.rooms.seats, kind="stable")[ranks]
    return matched


@inline
def most_relief(seating: Seating, chains: Chains, drawn: Drawn) -> int:
    """A limit on what the move can save."""
    _, source, target = link(chains, 0)
    _, last_source, last_target = link(chains, drawn.end - 1)
    standing = seating.standing
    second = (drawn.end > drawn.middle) * (standing[last_source] + standing[last_target])
    return int(standing[source] + standing[target] + second)


@inline
def seating_change(seating: Seating, chains: Chains, chain: int, first: int, end: int) -> int:
    arrivals = seating.arrivals
    _, source, target = link(chains, first)
    for level in range(len(seating.widths)):
        arrivals[chain, level] = 0
    for index in range(first, end):
        course, _, there = link(chains, index)
        step = np.int32(1 if there == target else -1)
        for level in range(len(seating.widths)):
            arrivals[chain, level] += step * seating.needs[course, level]
    after = _standing(seating, source, chain, -1) + _standing(seating, target, chain, 1)
    return int(after - seating.standing[source] - seating.standing[target])


@inline
def count_seating(seating: Seating, chains: Chains, chain: int, first: int) -> None:
    """Count a priced chain as made."""
    _, source, target = link(chains, first)
    seating.standing[source] = _standing(seating, source, chain, -1)
    seating.standing[target] = _standing(seating, target, chain, 1)
    for level in range(len(seating.widths)):
        seating.excess[source, level] -= seating.arrivals[chain, level]
    for level in range(len(seating.widths)):
        seating.excess[target, level] += seating.arrivals[chain, level]


@inline
def _standing(seating: Seating, period: int, chain: int, step: int) -> int:
    # A period's students number under 2³¹, and 32-bit sums fill twice the lanes.
    standing = np.int32(0)
    for level in range(len(seating.widths)):
        excess = np.int32(seating.excess[period, level] + step * seating.arrivals[chain, level])
        standing = np.int32(standing + seating.widths[level] * max(excess, np.int32(0)))
    return int(np.int64(standing))
