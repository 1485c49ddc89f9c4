"""The second stage: anneal the true cost, with moves of rooms and of periods."""

from typing import NamedTuple

import numpy as np

from cbctt.solver.anneal.chains import (
    Chains,
    chains_change,
    draw_chains,
    link,
    make_chains_move,
)
from cbctt.solver.kernels import moves
from cbctt.solver.kernels.bits import NONE, has, natural, next_bit, toggle
from cbctt.solver.kernels.jit import Array, inline, kernel
from cbctt.solver.kernels.rng import Rng, below, exponential, uniform
from cbctt.solver.kernels.rooms import count_occupant, room_change, shift_load
from cbctt.solver.kernels.state import ROOM, State, course_of, period_of, room_of
from cbctt.solver.kernels.trail import COST, UNLIMITED, Trail, note_move

_SMALLER_ROOMS = 2
_LECTURE, _ROOM = range(2)


class Reseating(NamedTuple):
    chain_share: float
    by_size: Array
    """The rooms, largest first."""
    choices: Array
    """For each course, how many of them are worth trying: those that fit it, and a few more."""
    changes: Array
    """The move under consideration: a lecture and its new room in each row."""
    is_listed: Array
    """By lecture. All false between moves."""


def make_reseating(state: State, chains: Chains, chain_share: float) -> Reseating:
    seats = state.rooms.seats
    fitting = len(seats) - np.searchsorted(np.sort(seats), state.rooms.students)
    return Reseating(
        float(chain_share),
        np.argsort(-seats, kind="stable"),
        np.minimum(fitting + _SMALLER_ROOMS, len(seats)),
        np.zeros((max(2 * len(state.week.periods), len(chains.links)), 2), np.int64),
        np.zeros(len(state.placements), np.bool_),
    )


@kernel
def anneal_rooms(
    state: State, chains: Chains, reseating: Reseating, trail: Trail, temperature: float, tries: int
) -> int:
    """Try some moves, or fewer if the cost reaches 0, and return how many."""
    for tried in range(tries):
        if trail.tally[COST] == 0:
            return tried
        most = temperature * exponential(trail.rng)
        if uniform(trail.rng) < reseating.chain_share:
            _try_periods(state, chains, reseating, trail, most)
        else:
            _try_rooms(state, reseating, trail, most)
    return tries


@inline
def _try_periods(
    state: State, chains: Chains, reseating: Reseating, trail: Trail, most: float
) -> None:
    """Kempe chains of periods, whose lectures keep their rooms where they can."""
    drawn = draw_chains(state, chains, trail.rng)
    if drawn.end == 0:
        return
    change = chains_change(state, chains, drawn)
    # Rooms seldom win back more than one for each lecture, and finding them is the dear part.
    if change - drawn.end > most:
        return
    _find_rooms(state, chains, reseating, trail.rng, drawn.end)
    change += _reseating_change(state, reseating, drawn.end)
    if change <= most:
        note_move(state, trail, change, 0)
        _count(state, reseating, drawn.end, -1)
        make_chains_move(state, chains, drawn)
        _count(state, reseating, drawn.end, 1)


@inline
def _find_rooms(state: State, chains: Chains, reseating: Reseating, rng: Rng, count: int) -> None:
    """List each link's lecture with its own room if that is free, or else the cheapest free one."""
    free, changes = state.rooms.free_rooms, reseating.changes
    for index in range(count):
        course, source, _ = link(chains, index)
        lecture = changes[index, _LECTURE] = natural(chains.lecture_at[course, source])
        toggle(free, source, room_of(state, lecture))
    for index in range(count):
        room, target = room_of(state, changes[index, _LECTURE]), link(chains, index)[2]
        changes[index, _ROOM] = NONE
        if has(free, target, room):
            changes[index, _ROOM] = room
            toggle(free, target, room)
    for index in range(count):
        if changes[index, _ROOM] == NONE:
            course, _, target = link(chains, index)
            room = _cheapest_room(
                state, rng, course, target, room_of(state, changes[index, _LECTURE])
            )
            changes[index, _ROOM] = room
            toggle(free, target, room)
    for index in range(count):
        _, source, target = link(chains, index)
        toggle(free, source, room_of(state, changes[index, _LECTURE]))
        toggle(free, target, changes[index, _ROOM])


@inline
def _cheapest_room(state: State, rng: Rng, course: int, period: int, old_room: int) -> int:
    rooms = state.rooms
    room = first = cheapest = next_bit(rooms.free_rooms, period, below(rng, len(rooms.seats)))
    least = UNLIMITED
    while True:
        change = room_change(rooms, course, old_room, natural(room))
        if change < least:
            least, cheapest = change, room
        room = next_bit(rooms.free_rooms, period, room + 1)
        if room == first:
            return natural(cheapest)


@inline
def _try_rooms(state: State, reseating: Reseating, trail: Trail, most: float) -> None:
    """A lecture, its course, or a Kempe chain of courses to another room."""
    rng = trail.rng
    lecture = below(rng, len(state.placements))
    course = course_of(state, lecture)
    first = state.first_lecture[course]
    room = room_of(state, first + below(rng, state.first_lecture[course + 1] - first))
    if room == room_of(state, lecture):
        room = natural(reseating.by_size[below(rng, reseating.choices[course])])
    if room == room_of(state, lecture):
        return
    kind = below(rng, 5)
    if kind == 0:
        move = moves.course_to_room(state, course, room)
        if move.change <= most:
            note_move(state, trail, move.change, 0)
            moves.make(state, move)
        return
    count = _list_exchange(state, reseating, lecture, room, kind == 1)
    change = _reseating_change(state, reseating, count)
    if change <= most:
        note_move(state, trail, change, 0)
        _count(state, reseating, count, -1)
        _count(state, reseating, count, 1)


@inline
def _list_exchange(
    state: State, reseating: Reseating, lecture: int, room: int, is_by_course: bool
) -> int:
    """List a lecture for a room, and for its old room whoever it displaces, and so on.

    By course, a lecture takes along its course's others in its room, so no course is split further.
    """
    changes, both = reseating.changes, room + room_of(state, lecture)
    count = index = 0
    while True:
        if lecture != NONE and not reseating.is_listed[lecture]:
            course, here = course_of(state, lecture), room_of(state, lecture)
            first = state.first_lecture[course] if is_by_course else lecture
            end = state.first_lecture[course + 1] if is_by_course else lecture + 1
            for other in range(first, end):
                if room_of(state, other) == here:
                    changes[count, _LECTURE], changes[count, _ROOM] = other, both - here
                    reseating.is_listed[other] = True
                    count += 1
        if index == count:
            break
        period = period_of(state, changes[index, _LECTURE])
        lecture = int(np.int64(state.rooms.occupant[period, changes[index, _ROOM]]))
        index += 1
    for index in range(count):
        reseating.is_listed[changes[index, _LECTURE]] = False
    return count


@inline
def _reseating_change(state: State, reseating: Reseating, count: int) -> int:
    """A course may be listed more than once, so the changes are counted in turn and then undone."""
    change = 0
    for index in range(count):
        lecture, room = _listed(reseating, index)
        change += room_change(state.rooms, course_of(state, lecture), room_of(state, lecture), room)
        shift_load(state.rooms, course_of(state, lecture), room_of(state, lecture), room)
    for index in range(count):
        lecture, room = _listed(reseating, index)
        shift_load(state.rooms, course_of(state, lecture), room, room_of(state, lecture))
    return change


@inline
def _count(state: State, reseating: Reseating, count: int, step: int) -> None:
    """Take the listed lectures out of their rooms (`step` −1), or into their new ones (1)."""
    for index in range(count):
        lecture, room = _listed(reseating, index)
        if step > 0:
            state.placements[lecture, ROOM] = room
        period, room = period_of(state, lecture), room_of(state, lecture)
        count_occupant(state.rooms, lecture, course_of(state, lecture), period, room, step)


@inline
def _listed(reseating: Reseating, index: int) -> tuple[int, int]:
    return natural(reseating.changes[index, _LECTURE]), natural(reseating.changes[index, _ROOM])
