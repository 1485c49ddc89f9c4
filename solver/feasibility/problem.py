"""The part of an instance that decides feasibility, as arrays.

Any room can hold any lecture, so the task is to give each course its number of open periods,
with conflicting courses apart and no more lectures in a period than there are rooms.
"""

from typing import NamedTuple

import numpy as np

from cbctt.solver.instance import Instance
from cbctt.solver.kernels.jit import Array
from cbctt.solver.timetable import Lecture, Timetable


class Problem(NamedTuple):
    courses: Array
    """Each course's position in the instance. Courses with no lectures are left out."""
    lectures: Array
    is_available: Array
    """By course and period."""
    is_conflict: Array
    """By course and course."""
    rooms: int

    def restrict(self, kept: Array | list[int]) -> "Problem":
        """The problem of some courses alone. If it has no timetable, the whole has none."""
        return Problem(
            self.courses[kept],
            self.lectures[kept],
            self.is_available[kept],
            subgraph(self.is_conflict, kept),
            self.rooms,
        )

    def densest(self, size: int) -> "Problem":
        """At most `size` courses: those with the most rival lectures for each open period."""
        problem = self
        while len(problem.courses) > size:
            rivals = np.einsum("ij,j", problem.is_conflict, problem.lectures) + problem.lectures
            crowding = rivals / problem.is_available.sum(axis=1).clip(min=1)
            kept = max(size, min(4 * size, int(0.85 * len(crowding))))
            problem = problem.restrict(np.argsort(-crowding, kind="stable")[:kept])
        return problem


class Answer(NamedTuple):
    """What is known of a problem. By default, nothing."""

    is_taught: Array | None = None
    """By course and period, if a timetable was found."""
    is_impossible: bool = False


def subgraph(is_edge: Array, vertices: Array | list[int]) -> Array:
    # `take` is several times quicker than indexing, and gives the row order that kernels expect.
    return is_edge.take(vertices, axis=0).take(vertices, axis=1)


def make_problem(instance: Instance) -> Problem:
    size = len(instance.courses)
    width = size // 8 + 1
    packed = b"".join(bits.to_bytes(width, "little") for bits in instance.conflicts)
    rows = np.frombuffer(packed, np.uint8).reshape(size, width)
    is_conflict = np.unpackbits(rows, axis=1, count=size, bitorder="little").view(np.bool_)
    lectures = np.array([course.lectures for course in instance.courses], np.int64)
    whole = Problem(
        np.arange(size), lectures, instance.is_available, is_conflict, len(instance.rooms)
    )
    return whole if lectures.all() else whole.restrict(np.flatnonzero(lectures))


def assign_rooms(instance: Instance, problem: Problem, is_taught: Array) -> Timetable:
    """The timetable for a table of courses by periods, with larger courses in larger rooms."""
    rooms = sorted(instance.rooms, key=lambda room: -room.seats)
    lectures = []
    for period, column in enumerate(is_taught.T):
        courses = [instance.courses[course] for course in problem.courses[column].tolist()]
        courses.sort(key=lambda course: -course.students)
        day, slot = divmod(period, instance.periods_per_day)
        for course, room in zip(courses, rooms, strict=False):
            lectures.append(Lecture(course.name, room.name, day, slot))
    return tuple(sorted(lectures))
