"""Kempe chains between two periods, one or two at a time.

A lecture goes to another period, what it collides with there comes the other way, and so on. The
result has no conflict. Making a chain keeps up only the tables that price it, so the state's
tables for Müller's scans are left stale.
"""

from typing import NamedTuple

import numpy as np

from cbctt.solver.instance import Instance
from cbctt.solver.kernels.bits import NONE, has, lowest_bit, natural, next_bit, pack, toggle
from cbctt.solver.kernels.compactness import shift_change
from cbctt.solver.kernels.jit import Array, inline
from cbctt.solver.kernels.lists import Lists, join
from cbctt.solver.kernels.rng import Rng, below, uniform
from cbctt.solver.kernels.state import PERIOD, State, course_of, period_of
from cbctt.solver.kernels.week import spread
from cbctt.solver.kernels.working_days import count_day_load, working_days_change

COURSE, SOURCE, TARGET = range(3)
_LINKED, _CANDIDATES = range(2)


class Chains(NamedTuple):
    pair_share: float
    max_links: int
    conflicts: Array
    """For each course, the bitset of itself and the courses that it conflicts with."""
    open_periods: Lists
    barred: Array
    """For each period, the bitset of courses that are not available then."""
    present: Array
    """For each period, the bitset of courses taught then."""
    free_rooms: Array
    """Their number in each period."""
    lecture_at: Array
    """By course and period, where the course is present."""
    links: Array
    """The move under consideration: a COURSE, SOURCE and TARGET period for each lecture."""
    linked: Array
    """Two bitsets of courses to work in."""
    crossing: Array
    """For each chain of the move, the bitset of curricula that change period."""


class Drawn(NamedTuple):
    """The first chain is the links up to `middle`, and any second one those from there to `end`."""

    middle: int
    end: int


def make_chains(instance: Instance, state: State, pair_share: float, max_links: int) -> Chains:
    courses, periods = state.course_of[:-1], state.placements[:, PERIOD]
    is_open = spread(state.week, instance.is_available)
    lecture_at = np.full(is_open.shape, NONE, np.int32)
    lecture_at[courses, periods] = np.arange(len(courses))
    barred = pack(~is_open.T)
    conflicts = b"".join(
        (others | 1 << course).to_bytes(barred[0].nbytes, "little")
        for course, others in enumerate(instance.conflicts)
    )
    return Chains(
        float(pair_share),
        int(max_links),
        np.frombuffer(conflicts, "<i8").reshape(len(is_open), -1).copy(),
        join([np.flatnonzero(row) for row in is_open]),
        barred,
        pack(lecture_at.T != NONE),
        len(instance.rooms) - np.bincount(periods, minlength=len(barred)),
        lecture_at,
        np.zeros((2 * max_links, 3), np.int64),
        np.zeros((2, barred.shape[1]), np.int64),
        np.zeros((2, state.compactness.taught.shape[1]), np.int64),
    )


@inline
def link(chains: Chains, index: int) -> tuple[int, int, int]:
    links = chains.links
    return (
        natural(links[index, COURSE]),
        natural(links[index, SOURCE]),
        natural(links[index, TARGET]),
    )


@inline
def draw_chains(state: State, chains: Chains, rng: Rng) -> Drawn:
    """A feasible move, or one with no links.

    Compactness binds lectures in pairs, which a single chain has to break. So at times a lecture
    next to the first one follows it, with a chain of its own.
    """
    lecture = below(rng, len(state.placements))
    course, source = course_of(state, lecture), period_of(state, lecture)
    start, periods = chains.open_periods
    target = natural(periods[start[course] + below(rng, start[course + 1] - start[course])])
    partner, side, other_side = NONE, 0, 0
    if uniform(rng) < chains.pair_share:
        side, other_side = 2 * below(rng, 2) - 1, 2 * below(rng, 2) - 1
        partner = _neighbour(chains, rng, course, source + side)
        if partner < 0:
            side = -side
            partner = _neighbour(chains, rng, course, source + side)
    if partner >= 0:
        if has(chains.barred, target + other_side, partner):
            other_side = -other_side
        # The two chains must lie in four different periods.
        is_apart = (target != source + side) & (target + other_side != source)
        if not is_apart or has(chains.barred, target + other_side, partner):
            return Drawn(0, 0)
    middle = _grow(chains, rng, 0, course, source, target)
    if middle == 0 or partner < 0:
        return Drawn(middle, middle)
    return Drawn(middle, _grow(chains, rng, middle, partner, source + side, target + other_side))


@inline
def _neighbour(chains: Chains, rng: Rng, course: int, period: int) -> int:
    """A course in a period that conflicts with this one, or NONE."""
    for word in range(chains.linked.shape[1]):
        chains.linked[_CANDIDATES, word] = (
            chains.present[period, word] & chains.conflicts[course, word]
        )
    return next_bit(chains.linked, _CANDIDATES, below(rng, len(chains.conflicts)))


@inline
def _grow(chains: Chains, rng: Rng, first: int, course: int, source: int, target: int) -> int:
    """Write a chain's links from `first` on. Returns their end, or 0 if it is not feasible.

    If the chain would overfill a period, a random lecture of that period joins it.
    """
    links, linked, words = chains.links, chains.linked, chains.linked.shape[1]
    for word in range(words):
        linked[_LINKED, word] = 0
    index = end = first
    here, there, arrivals = source, target, 0
    while True:
        if has(chains.present, there, course) or has(chains.barred, there, course):
            return 0
        toggle(linked, _LINKED, course)
        links[end, COURSE], links[end, SOURCE], links[end, TARGET] = course, here, there
        end += 1
        while index < end:
            course, here, there = link(chains, index)
            arrivals += 1 if there == target else -1
            for word in range(words):
                hit = chains.conflicts[course, word] & chains.present[there, word]
                hit &= ~linked[_LINKED, word]
                if hit & chains.barred[here, word]:
                    return 0
                linked[_LINKED, word] |= hit
                while hit:
                    if end - first == chains.max_links:
                        return 0
                    links[end, COURSE] = word * 64 + lowest_bit(hit)
                    links[end, SOURCE], links[end, TARGET] = there, here
                    end += 1
                    hit &= hit - 1
            index += 1
        if -chains.free_rooms[source] <= arrivals <= chains.free_rooms[target]:
            return end
        here, there = (target, source) if arrivals > 0 else (source, target)
        for word in range(words):
            linked[_CANDIDATES, word] = chains.present[here, word] & ~linked[_LINKED, word]
        course = next_bit(linked, _CANDIDATES, below(rng, len(chains.conflicts)))
        if course < 0 or end - first == chains.max_links:
            return 0


@inline
def chains_change(state: State, chains: Chains, drawn: Drawn) -> int:
    """The change in the costs of working days and compactness."""
    change = _chain_change(state, chains, 0, 0, drawn.middle)
    if drawn.end > drawn.middle:
        _shift(state, chains, 0, 0, drawn.middle, 1)
        change += _chain_change(state, chains, 1, drawn.middle, drawn.end)
        _shift(state, chains, 0, 0, drawn.middle, -1)
    return change


@inline
def _chain_change(state: State, chains: Chains, chain: int, first: int, end: int) -> int:
    day_of, taught, crossing = state.week.day_of, state.compactness.taught, chains.crossing
    start, words = state.compactness.words
    change = 0
    for word in range(crossing.shape[1]):
        crossing[chain, word] = 0
    for index in range(first, end):
        course, source, target = link(chains, index)
        change += working_days_change(state.days, course, day_of[source], day_of[target])
        # A curriculum with a lecture going each way cancels out.
        for entry in range(start[course], start[course + 1]):
            crossing[chain, words[entry]] ^= state.compactness.members[course, words[entry]]
    _, source, target = link(chains, first)
    for word in range(crossing.shape[1]):
        moved = crossing[chain, word]
        change += shift_change(taught, word, moved & taught[source, word], source, target)
        change += shift_change(taught, word, moved & taught[target, word], target, source)
    return change


@inline
def _shift(state: State, chains: Chains, chain: int, first: int, end: int, step: int) -> None:
    """Count a priced chain in the cost tables (`step` 1), or take that back (−1)."""
    for index in range(first, end):
        course, source, target = link(chains, index)
        count_day_load(state.days, course, state.week.day_of[source], -step)
        count_day_load(state.days, course, state.week.day_of[target], step)
    _, source, target = link(chains, first)
    for word in range(chains.crossing.shape[1]):
        state.compactness.taught[source, word] ^= chains.crossing[chain, word]
        state.compactness.taught[target, word] ^= chains.crossing[chain, word]


@inline
def make_chains_move(state: State, chains: Chains, drawn: Drawn) -> None:
    """Move the lectures of a priced move to their new periods, leaving rooms aside."""
    _shift(state, chains, 0, 0, drawn.middle, 1)
    if drawn.end > drawn.middle:
        _shift(state, chains, 1, drawn.middle, drawn.end, 1)
    for index in range(drawn.end):
        course, source, target = link(chains, index)
        lecture = chains.lecture_at[course, target] = chains.lecture_at[course, source]
        state.placements[natural(lecture), PERIOD] = target
        toggle(chains.present, source, course)
        toggle(chains.present, target, course)
        chains.free_rooms[source] += 1
        chains.free_rooms[target] -= 1
