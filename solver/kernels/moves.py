"""Müller's six moves. Each finds a feasible change and prices it, but does not make it.

A scan starts at a random offset and ends at the first placement whose change is at most `most`.
"""

from typing import NamedTuple

from cbctt.solver.kernels.bits import NONE, beside, following, natural, next_bit, toggle
from cbctt.solver.kernels.clashes import is_nearly_open, is_open, only_obstacle
from cbctt.solver.kernels.compactness import compactness_change
from cbctt.solver.kernels.jit import inline
from cbctt.solver.kernels.rng import Rng, below
from cbctt.solver.kernels.rooms import room_change, shift_load
from cbctt.solver.kernels.state import (
    State,
    course_of,
    period_change,
    period_of,
    relocate,
    relocation_change,
    room_of,
)
from cbctt.solver.kernels.week import period_at, take_period
from cbctt.solver.kernels.working_days import working_days_change

WHOLE_COURSE = -2
"""In place of a period: every lecture of the course changes room and keeps its period."""

_TARGETS, _ISOLATED, _COMPANY = range(3)


class Move(NamedTuple):
    lecture: int
    period: int
    room: int
    change: int


NO_MOVE = Move(NONE, NONE, NONE, 2**62)


@inline
def find(state: State, rng: Rng, kind: int, most: int) -> Move:
    """The kinds are numbered in the order of their weights in `parameters.Phase`."""
    if kind == 0:
        return time_move(state, rng, most)
    if kind == 1:
        return room_move(state, rng, most)
    if kind == 2:
        return lecture_move(state, rng, most)
    if kind == 3:
        return room_stability_move(state, rng)
    if kind == 4:
        return working_days_move(state, rng, most)
    return compactness_move(state, rng, most)


@inline
def make(state: State, move: Move) -> None:
    first, end = move.lecture, move.lecture + 1
    if move.period == WHOLE_COURSE:
        end = state.first_lecture[course_of(state, first) + 1]
    for lecture in range(first, end):
        period = period_of(state, lecture) if move.period == WHOLE_COURSE else move.period
        relocate(state, lecture, period, move.room)


@inline
def time_move(state: State, rng: Rng, most: int) -> Move:
    """A lecture to another period, in the same room."""
    week, targets = state.week, state.candidates
    lecture = below(rng, len(state.placements))
    course = course_of(state, lecture)
    here, room = period_of(state, lecture), room_of(state, lecture)
    for word in range(targets.shape[1]):
        targets[_TARGETS, word] = (
            state.clashes.open_periods[course, word] & state.rooms.free_periods[room, word]
        )
    day, slot = below(rng, week.days), below(rng, week.slots)
    while True:
        period = take_period(week, targets, _TARGETS, day, slot)
        if period < 0:
            break
        change = period_change(state, course, here, period, NONE)
        if change <= most:
            return Move(lecture, period, room, change)
    return NO_MOVE


@inline
def room_move(state: State, rng: Rng, most: int) -> Move:
    """A lecture to a free room, in the same period."""
    lecture = below(rng, len(state.placements))
    stay = Move(lecture, period_of(state, lecture), room_of(state, lecture), 0)
    return _in_free_room(state, rng, stay, most, 0)


@inline
def lecture_move(state: State, rng: Rng, most: int) -> Move:
    """A lecture to another period and any room. The first feasible swap ends the scan."""
    week, clashes, rooms = state.week, state.clashes, len(state.rooms.seats)
    lecture = below(rng, len(state.placements))
    course, here = course_of(state, lecture), period_of(state, lecture)
    day, slot, first_room = below(rng, week.days), below(rng, week.slots), below(rng, rooms)
    for _ in range(week.days):
        for _ in range(week.slots):
            period = period_at(week, day, slot)
            slot = following(slot, week.slots)
            if not is_nearly_open(clashes, course, period):
                continue
            room, tries = first_room, rooms
            obstacle = only_obstacle(clashes, course, period)
            if obstacle >= 0:
                # The one obstacle that it meets in the other period is the lecture itself.
                if not is_nearly_open(clashes, course_of(state, obstacle), here):
                    continue
                room, tries = room_of(state, obstacle), 1
            for _ in range(tries):
                occupant = state.rooms.occupant[period, room]
                if (
                    occupant < 0
                    or obstacle >= 0
                    or is_open(clashes, course_of(state, occupant), here)
                ):
                    change = relocation_change(state, lecture, period, room)
                    if (occupant >= 0) | (change <= most):
                        return Move(lecture, period, room, change)
                room = following(room, rooms)
        day = following(day, week.days)
    return NO_MOVE


@inline
def room_stability_move(state: State, rng: Rng) -> Move:
    course = below(rng, len(state.days.missing))
    return course_to_room(state, course, below(rng, len(state.rooms.seats)))


@inline
def course_to_room(state: State, course: int, room: int) -> Move:
    """All lectures of a course to one room, swapping with its occupants."""
    rooms = state.rooms
    first, end = natural(state.first_lecture[course]), state.first_lecture[course + 1]
    if rooms.load[course, room] == end - first:
        return NO_MOVE
    # A course may be displaced more than once, so the swaps are counted in turn and then undone.
    change = 0
    for lecture in range(first, end):
        old_room = room_of(state, lecture)
        displaced = course_of(state, rooms.occupant[period_of(state, lecture), room])
        change += room_change(rooms, course, old_room, room)
        shift_load(rooms, course, old_room, room)
        change += room_change(rooms, displaced, room, old_room)
        shift_load(rooms, displaced, room, old_room)
    for lecture in range(first, end):
        old_room = room_of(state, lecture)
        displaced = course_of(state, rooms.occupant[period_of(state, lecture), room])
        shift_load(rooms, course, room, old_room)
        shift_load(rooms, displaced, old_room, room)
    return Move(first, WHOLE_COURSE, room, change)


@inline
def working_days_move(state: State, rng: Rng, most: int) -> Move:
    """A lecture of a course short of days, from a shared day to the same slot of a new day."""
    week, days, targets = state.week, state.days, state.candidates
    course = next_bit(days.short_courses, 0, below(rng, len(days.missing)))
    if course < 0:
        return NO_MOVE
    first = state.first_lecture[course]
    lectures = state.first_lecture[course + 1] - first
    offset = below(rng, lectures)
    for _ in range(lectures):
        lecture = natural(first + offset)
        offset = following(offset, lectures)
        here = period_of(state, lecture)
        is_spare = days.load[course, week.day_of[here]] > 1
        for word in range(targets.shape[1]):
            targets[_TARGETS, word] = is_spare * (
                state.clashes.open_periods[course, word]
                & days.idle_periods[course, word]
                & week.by_slot[week.slot_of[here], word]
            )
        start = period_at(week, below(rng, week.days), 0)
        while True:
            period = next_bit(targets, _TARGETS, start)
            if period < 0:
                break
            toggle(targets, _TARGETS, period)
            change = period_change(state, course, here, period, NONE)
            move = _in_fitting_room(state, rng, lecture, period, change, most)
            if move.lecture >= 0:
                return move
    return NO_MOVE


@inline
def compactness_move(state: State, rng: Rng, most: int) -> Move:
    """An isolated lecture to a period where it lowers the cost of compactness."""
    busy, sets = state.compactness.busy, state.candidates
    curriculum = below(rng, len(busy))
    for lecture in range(len(state.is_untried_set)):
        state.is_untried_set[lecture] = False
    for _ in range(len(busy)):
        for word in range(sets.shape[1]):
            sets[_ISOLATED, word] = busy[curriculum, word] & ~beside(busy, curriculum, word)
        start = below(rng, len(state.week.day_of))
        while True:
            here = next_bit(sets, _ISOLATED, start)
            if here < 0:
                break
            toggle(sets, _ISOLATED, here)
            move = _into_company(state, rng, curriculum, here, most)
            if move.lecture >= 0:
                return move
        curriculum = following(curriculum, len(busy))
    return NO_MOVE


@inline
def _into_company(state: State, rng: Rng, curriculum: int, here: int, most: int) -> Move:
    """A curriculum's lecture to a period next to another of its lectures."""
    week, sets = state.week, state.candidates
    lecture = natural(state.compactness.lecture_at[curriculum, here])
    course = course_of(state, lecture)
    for word in range(sets.shape[1]):
        sets[_COMPANY, word] = state.compactness.busy[curriculum, word]
    toggle(sets, _COMPANY, here)
    for word in range(sets.shape[1]):
        untried = (
            state.untried[lecture, word]
            if state.is_untried_set[lecture]
            else state.clashes.open_periods[course, word]
        )
        sets[_TARGETS, word] = untried & beside(sets, _COMPANY, word)
        state.untried[lecture, word] = untried ^ sets[_TARGETS, word]
    state.is_untried_set[lecture] = True
    day, slot = below(rng, week.days), below(rng, week.slots)
    while True:
        period = take_period(week, sets, _TARGETS, day, slot)
        if period < 0:
            break
        change = compactness_change(state.compactness, course, here, period, NONE)
        if change < 0:
            change += working_days_change(
                state.days, course, week.day_of[here], week.day_of[period]
            )
            move = _in_fitting_room(state, rng, lecture, period, change, most)
            if move.lecture >= 0:
                return move
    return NO_MOVE


@inline
def _in_fitting_room(
    state: State, rng: Rng, lecture: int, period: int, change: int, most: int
) -> Move:
    """Complete a change of period with the lecture's own room, or a free one with enough seats."""
    move = Move(lecture, period, room_of(state, lecture), change)
    if state.rooms.occupant[period, move.room] < 0 and change <= most:
        return move
    return _in_free_room(state, rng, move, most, state.rooms.students[course_of(state, lecture)])


@inline
def _in_free_room(state: State, rng: Rng, move: Move, most: int, least_seats: int) -> Move:
    """The same move, but to a free room in place of the lecture's own."""
    rooms, course = state.rooms, course_of(state, move.lecture)
    room = first = next_bit(rooms.free_rooms, move.period, below(rng, len(rooms.seats)))
    while room >= 0:
        change = move.change + room_change(rooms, course, move.room, room)
        if (change <= most) & (rooms.seats[room] >= least_seats):
            return Move(move.lecture, move.period, room, change)
        room = next_bit(rooms.free_rooms, move.period, room + 1)
        if room == first:
            break
    return NO_MOVE
