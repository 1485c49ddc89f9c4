"""Room occupation, and the costs of room capacity and room stability."""

from typing import NamedTuple

import numpy as np

from cbctt.solver.instance import Instance
from cbctt.solver.kernels.bits import NONE, pack, toggle
from cbctt.solver.kernels.jit import Array, inline
from cbctt.solver.kernels.week import Week, spread


class Rooms(NamedTuple):
    seats: Array
    students: Array
    """By course, and a last 0 for no course."""
    load: Array
    """Lectures by course and room. A last row, for no course, is too full ever to cost anything."""
    occupant: Array
    """The lecture in each period and room, or NONE."""
    free_rooms: Array
    """A bitset for each period."""
    free_periods: Array
    """A bitset for each room."""


def make_rooms(instance: Instance, week: Week) -> Rooms:
    is_free = spread(week, np.ones((len(instance.rooms), instance.periods), np.bool_))
    load = np.zeros((len(instance.courses) + 1, len(instance.rooms)), np.int16)
    load[NONE] = instance.periods + 2
    return Rooms(
        np.array([room.seats for room in instance.rooms], np.int64),
        np.array([*(course.students for course in instance.courses), 0], np.int64),
        load,
        np.full(is_free.T.shape, NONE, np.int32),
        pack(is_free.T),
        pack(is_free),
    )


@inline
def room_change(rooms: Rooms, course: int, old_room: int, new_room: int) -> int:
    """The change in cost if one of the course's lectures goes from one room to another."""
    students = rooms.students[course]
    capacity = max(0, students - rooms.seats[new_room]) - max(0, students - rooms.seats[old_room])
    left = (rooms.load[course, old_room] == 1) & (old_room != new_room)
    return int(capacity + (rooms.load[course, new_room] == 0) - left)


@inline
def shift_load(rooms: Rooms, course: int, old_room: int, new_room: int) -> None:
    """Count one of the course's lectures in another room, to price a move of several."""
    rooms.load[course, old_room] -= 1
    rooms.load[course, new_room] += 1


@inline
def count_occupant(
    rooms: Rooms, lecture: int, course: int, period: int, room: int, step: int
) -> None:
    """Add a lecture to a room (`step` 1) or take it out (−1)."""
    rooms.load[course, room] += step
    rooms.occupant[period, room] += step * (lecture - NONE)
    toggle(rooms.free_rooms, period, room)
    toggle(rooms.free_periods, room, period)
