"""A timetable under search, with the tables that price a move without making it.

Every update adds or toggles, so the two halves of a swap may be made in either order.
"""

from typing import NamedTuple

import numpy as np

from cbctt.solver.instance import Instance
from cbctt.solver.kernels.bits import NONE, natural
from cbctt.solver.kernels.clashes import Clashes, count_clashes, make_clashes
from cbctt.solver.kernels.compactness import (
    Compactness,
    compactness_change,
    count_taught,
    make_compactness,
)
from cbctt.solver.kernels.jit import Array, inline, kernel
from cbctt.solver.kernels.rooms import Rooms, count_occupant, make_rooms, room_change
from cbctt.solver.kernels.week import Week, make_week
from cbctt.solver.kernels.working_days import (
    WorkingDays,
    count_working_day,
    make_working_days,
    working_days_change,
)
from cbctt.solver.timetable import Lecture, Locator, Timetable

PERIOD, ROOM = range(2)


class State(NamedTuple):
    week: Week
    clashes: Clashes
    days: WorkingDays
    compactness: Compactness
    rooms: Rooms
    first_lecture: Array
    """A course's lectures are numbered from its entry up to the next one."""
    course_of: Array
    """By lecture, and a last entry that stands for no course."""
    placements: Array
    """Each lecture's PERIOD and ROOM."""
    candidates: Array
    """Three bitsets of periods for a move to work in."""
    untried: Array
    """For each lecture, the periods that the compactness move has not yet tried in its scan."""
    is_untried_set: Array
    """By lecture: whether its row of `untried` belongs to the present scan."""


def make_state(instance: Instance) -> State:
    """The state with no lecture placed."""
    week = make_week(instance)
    lectures = [course.lectures for course in instance.courses]
    return State(
        week,
        make_clashes(instance, week),
        make_working_days(instance, week),
        make_compactness(instance, week),
        make_rooms(instance, week),
        np.cumsum([0, *lectures]),
        np.repeat(np.arange(len(lectures) + 1), [*lectures, 1]),
        np.zeros((instance.lectures, 2), np.int64),
        np.zeros((3, week.by_day.shape[1]), np.int64),
        np.zeros((instance.lectures, week.by_day.shape[1]), np.int64),
        np.zeros(instance.lectures, np.bool_),
    )


def to_timetable(instance: Instance, state: State, placements: Array) -> Timetable:
    periods = placements[:, PERIOD]
    rows = np.column_stack(
        [
            state.course_of[:-1],
            state.week.day_of[periods],
            state.week.slot_of[periods],
            placements[:, ROOM],
        ]
    )
    return tuple(
        Lecture(instance.courses[course].name, instance.rooms[room].name, day, slot)
        for course, day, slot, room in sorted(rows.tolist())
    )


def to_placements(instance: Instance, week: Week, timetable: Timetable) -> Array:
    """The inverse of `to_timetable`, for a timetable with no lecture missing or repeated."""
    rows = np.array(sorted(map(Locator(instance), timetable)), np.int64).reshape(-1, 3)
    return np.column_stack([week.periods[rows[:, 2]], rows[:, 1]])


@kernel
def place_all(state: State) -> None:
    """Count the placements, which must be feasible, into tables that are still empty."""
    for lecture in range(len(state.placements)):
        count_lecture(state, lecture, 1)


@inline
def course_of(state: State, lecture: int) -> int:
    return natural(state.course_of[lecture])


@inline
def period_of(state: State, lecture: int) -> int:
    return natural(state.placements[lecture, PERIOD])


@inline
def room_of(state: State, lecture: int) -> int:
    return natural(state.placements[lecture, ROOM])


@inline
def period_change(state: State, course: int, old_period: int, new_period: int, partner: int) -> int:
    """The change in the costs that depend on periods alone."""
    day_of = state.week.day_of
    return working_days_change(
        state.days, course, day_of[old_period], day_of[new_period]
    ) + compactness_change(state.compactness, course, old_period, new_period, partner)


@inline
def relocation_change(state: State, lecture: int, period: int, room: int) -> int:
    """The change in cost if a lecture goes to another period, swapping with any occupant."""
    course = course_of(state, lecture)
    old_period, old_room = period_of(state, lecture), room_of(state, lecture)
    occupant = state.rooms.occupant[period, room]
    partner = course_of(state, occupant)
    change = period_change(state, course, old_period, period, partner)
    change += room_change(state.rooms, course, old_room, room)
    if occupant != NONE:
        change += period_change(state, partner, period, old_period, course)
        change += room_change(state.rooms, partner, room, old_room)
    return change


@inline
def count_period(state: State, lecture: int, period: int, step: int) -> None:
    """Add a lecture to a period (`step` 1) or take it out (−1), leaving rooms aside."""
    course = course_of(state, lecture)
    count_clashes(state.clashes, lecture, course, period, step)
    count_working_day(state.days, state.week, course, state.week.day_of[period], step)
    count_taught(state.compactness, lecture, course, period, step)


@inline
def count_lecture(state: State, lecture: int, step: int) -> None:
    """Add a lecture at its placement (`step` 1) or take it out (−1)."""
    period, room = period_of(state, lecture), room_of(state, lecture)
    count_period(state, lecture, period, step)
    count_occupant(state.rooms, lecture, course_of(state, lecture), period, room, step)


@inline
def relocate(state: State, lecture: int, period: int, room: int) -> None:
    """Move a lecture. Any occupant of its new place takes its old one."""
    occupant = int(np.int64(state.rooms.occupant[period, room]))
    while lecture != NONE:
        course = course_of(state, lecture)
        old_period, old_room = period_of(state, lecture), room_of(state, lecture)
        count_occupant(state.rooms, lecture, course, old_period, old_room, -1)
        count_occupant(state.rooms, lecture, course, period, room, 1)
        if period != old_period:
            count_period(state, lecture, old_period, -1)
            count_period(state, lecture, period, 1)
        state.placements[lecture, PERIOD], state.placements[lecture, ROOM] = period, room
        lecture, occupant, period, room = occupant, NONE, old_period, old_room
