"""Müller's constructor: iterative forward search with conflict-based statistics."""

from typing import NamedTuple

import numpy as np

from cbctt.solver.instance import Instance
from cbctt.solver.kernels.bits import NONE, next_bit, pack, popcount, toggle
from cbctt.solver.kernels.clashes import is_open
from cbctt.solver.kernels.jit import Array, inline, kernel
from cbctt.solver.kernels.rng import Rng, below
from cbctt.solver.kernels.state import PERIOD, ROOM, State, count_lecture, course_of
from cbctt.solver.kernels.week import spread

_NEVER = 2**60


class Agenda(NamedTuple):
    order: Array
    """The lectures, hardest first."""
    rank_of: Array
    unplaced: Array
    """One bitset, over ranks."""
    is_available: Array
    """By course and period."""
    displacements: Array
    """How often a course displaced another from a period. A hash table: collisions only blur it."""
    is_neighbour: Array
    """Marks the courses that conflict with the one being placed."""


def make_agenda(instance: Instance, state: State) -> Agenda:
    curricula = np.array([len(each) for each in instance.curricula_of])
    rooms = len(instance.rooms)
    placements_per_constraint = instance.is_available.sum(axis=1) * rooms / (rooms + 1 + curricula)
    courses = state.course_of[:-1]
    order = np.lexsort((placements_per_constraint[courses], -curricula[courses]))
    keys = min(len(state.clashes.neighbours.items) * instance.periods, 2**21)
    return Agenda(
        order,
        np.argsort(order),
        pack(np.ones((1, instance.lectures), np.bool_)),
        spread(state.week, instance.is_available),
        np.zeros(2 ** max(12, keys.bit_length()), np.int32),
        np.zeros(len(instance.courses) + 1, np.bool_),
    )


@kernel
def search_forward(state: State, agenda: Agenda, rng: Rng, steps: int) -> int:
    """Place up to `steps` lectures, unplacing what they collide with.

    Returns how many are left unplaced, or NONE if one of them has nowhere to go at all.
    """
    for _ in range(steps):
        rank = next_bit(agenda.unplaced, 0, 0)
        if rank < 0:
            break
        lecture = agenda.order[rank]
        course = course_of(state, lecture)
        period, room = _free_placement(state, rng, course)
        if period < 0:
            period, room = _clear_placement(state, agenda, rng, course)
        if period < 0:
            return NONE
        state.placements[lecture, PERIOD], state.placements[lecture, ROOM] = period, room
        _count(state, agenda, lecture, 1)
    return _size(agenda.unplaced, 0)


@inline
def _free_placement(state: State, rng: Rng, course: int) -> tuple[int, int]:
    """One of the placements that displace nothing, all equally likely."""
    free_rooms = state.rooms.free_rooms
    chosen, total = NONE, 0
    for period in state.week.periods:
        if is_open(state.clashes, course, period):
            rooms = _size(free_rooms, period)
            total += rooms
            if below(rng, total) < rooms:
                chosen = period
    room = NONE
    if chosen >= 0:
        for _ in range(1 + below(rng, _size(free_rooms, chosen))):
            room = next_bit(free_rooms, chosen, room + 1)
    return chosen, room


@inline
def _clear_placement(state: State, agenda: Agenda, rng: Rng, course: int) -> tuple[int, int]:
    """Choose the placement that displaces least, and unplace the lectures in its way."""
    occupants = state.rooms.occupant
    start, neighbours = state.clashes.neighbours
    for index in range(start[course], start[course + 1]):
        agenda.is_neighbour[neighbours[index]] = True
    least, ties, chosen_period, chosen_room = _NEVER, 0, NONE, NONE
    for period in state.week.periods:
        if not agenda.is_available[course, period]:
            continue
        conflicts = _conflict_weight(state, agenda, course, period)
        if conflicts > least or conflicts == _NEVER:
            continue
        for room in range(occupants.shape[1]):
            weight, other = conflicts, course_of(state, occupants[period, room])
            if occupants[period, room] >= 0 and not agenda.is_neighbour[other]:
                weight += 1 + agenda.displacements[_key(agenda, course, other, period)]
            if weight < least:
                least, ties = weight, 0
            if weight == least:
                ties += 1
                if below(rng, ties) == 0:
                    chosen_period, chosen_room = period, room
    for room in range(occupants.shape[1] if ties else 0):
        occupant = int(np.int64(occupants[chosen_period, room]))
        other = course_of(state, occupant)
        if occupant >= 0 and (room == chosen_room or agenda.is_neighbour[other]):
            agenda.displacements[_key(agenda, course, other, chosen_period)] += 1
            _count(state, agenda, occupant, -1)
    for index in range(start[course], start[course + 1]):
        agenda.is_neighbour[neighbours[index]] = False
    return chosen_period, chosen_room


@inline
def _conflict_weight(state: State, agenda: Agenda, course: int, period: int) -> int:
    """One for each conflicting lecture in a period, and one for each time it was displaced so."""
    weight = 0
    for room in range(state.rooms.occupant.shape[1]):
        other = course_of(state, state.rooms.occupant[period, room])
        if other == course:
            return _NEVER
        if agenda.is_neighbour[other]:
            weight += 1 + agenda.displacements[_key(agenda, course, other, period)]
    return weight


@inline
def _key(agenda: Agenda, course: int, other: int, period: int) -> int:
    mixed = np.uint64(course << 32 | other << 16 | period) * np.uint64(0x9E3779B97F4A7C15)
    return int(np.int64(mixed >> np.uint64(40)) & len(agenda.displacements) - 1)


@inline
def _count(state: State, agenda: Agenda, lecture: int, step: int) -> None:
    count_lecture(state, lecture, step)
    toggle(agenda.unplaced, 0, agenda.rank_of[lecture])


@inline
def _size(sets: Array, row: int) -> int:
    size = 0
    for word in range(sets.shape[1]):
        size += popcount(sets[row, word])
    return size
