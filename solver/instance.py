"""A timetabling problem: courses, rooms, curricula and the week."""

import hashlib
import json
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbctt.solver.errors import InputError

LIMITS = {
    "courses": 20_000,
    "lectures": 100_000,
    "rooms": 2_000,
    "curricula": 50_000,
    "days": 366,
    "periods per day": 288,
    "periods": 2_000,
    "students": 1_000_000,
}
"""The largest instance accepted. Each limit is over ten times any public instance's figure."""


class Course(NamedTuple):
    name: str
    teacher: str
    lectures: int
    min_days: int
    students: int
    has_double_lectures: bool = False


class Room(NamedTuple):
    name: str
    seats: int
    building: int = 0


class Curriculum(NamedTuple):
    name: str
    courses: tuple[int, ...]
    """Positions in `Instance.courses`."""


def _no_pairs() -> NDArray[np.int64]:
    return np.empty((0, 2), np.int64)


@dataclass(frozen=True, eq=False, repr=False)
class Instance:
    """An instance as its file states it, with the `.ectt` fields that do not count in the cost."""

    name: str
    """What users call it: the stem of its file."""
    days: int
    periods_per_day: int
    courses: tuple[Course, ...]
    rooms: tuple[Room, ...]
    curricula: tuple[Curriculum, ...]
    unavailabilities: NDArray[np.int64] = field(default_factory=_no_pairs)
    """Rows of (course, period), repeats included."""
    title: str = ""
    """The file's `Name:` line."""
    daily_lecture_bounds: tuple[int, int] | None = None
    forbidden_rooms: NDArray[np.int64] = field(default_factory=_no_pairs)
    """Rows of (course, room)."""

    def __post_init__(self) -> None:
        # The kernels index without bounds checks, so an instance built in Python is held to the
        # same rules as one read from a file.
        amounts = [
            ("days", 1, [self.days]),
            ("periods per day", 1, [self.periods_per_day]),
            ("periods", 1, [self.periods]),
            ("courses", 0, [len(self.courses)]),
            ("rooms", 0, [len(self.rooms)]),
            ("curricula", 0, [len(self.curricula)]),
            ("lectures", 0, [self.lectures, *(course.lectures for course in self.courses)]),
            ("days", 0, [course.min_days for course in self.courses]),
            ("students", 0, [course.students for course in self.courses]),
            ("students", 0, [room.seats for room in self.rooms]),
        ]
        for what, least, values in amounts:
            for value in values:
                if not least <= value <= LIMITS[what]:
                    raise InputError(
                        f"{self.name}: {what} must be from {least} to {LIMITS[what]:,}, not {value}"
                    )
        for what, items in (("courses", self.courses), ("rooms", self.rooms)):
            if len({item.name for item in items}) < len(items):
                raise InputError(f"{self.name}: two {what} have the same name")
        for name, members in self.curricula:
            if len({c for c in members if 0 <= c < len(self.courses)}) < len(members):
                raise InputError(f'{self.name}: "{name}" lists a course twice or an unknown one')
        for what, pairs, size in (
            ("unavailabilities", self.unavailabilities, self.periods),
            ("forbidden_rooms", self.forbidden_rooms, len(self.rooms)),
        ):
            if ((pairs < 0) | (pairs >= (len(self.courses), size))).any():
                raise InputError(f"{self.name}: a row of {what} is out of range")

    def __repr__(self) -> str:
        return (
            f"<Instance {self.name}: {self.lectures} lectures, {len(self.rooms)} rooms, "
            f"{self.periods} periods>"
        )

    @property
    def periods(self) -> int:
        return self.days * self.periods_per_day

    @cached_property
    def lectures(self) -> int:
        return sum(course.lectures for course in self.courses)

    @cached_property
    def is_available(self) -> NDArray[np.bool_]:
        """By course and period: whether the course may be taught then."""
        is_available = np.ones((len(self.courses), self.periods), np.bool_)
        is_available[self.unavailabilities[:, 0], self.unavailabilities[:, 1]] = False
        return is_available

    @cached_property
    def open_periods(self) -> tuple[int, ...]:
        """For each course, a bit for every period in which it may be taught."""
        rows = np.packbits(self.is_available, axis=1, bitorder="little")
        return tuple(int.from_bytes(row.tobytes(), "little") for row in rows)

    @cached_property
    def teachers(self) -> dict[str, tuple[int, ...]]:
        """Each teacher's courses."""
        teachers = defaultdict(list)
        for index, course in enumerate(self.courses):
            teachers[course.teacher].append(index)
        return {name: tuple(courses) for name, courses in teachers.items()}

    @cached_property
    def curricula_of(self) -> tuple[tuple[int, ...], ...]:
        """Each course's curricula."""
        curricula: list[list[int]] = [[] for _ in self.courses]
        for index, curriculum in enumerate(self.curricula):
            for course in curriculum.courses:
                curricula[course].append(index)
        return tuple(map(tuple, curricula))

    @cached_property
    def conflicts(self) -> tuple[int, ...]:
        """For each course, a bit for every other course that shares its teacher or a curriculum."""
        conflicts = [0] * len(self.courses)
        for group in (*self.teachers.values(), *(each.courses for each in self.curricula)):
            members = sum(1 << course for course in group)
            for course in group:
                conflicts[course] |= members
        return tuple(others & ~(1 << course) for course, others in enumerate(conflicts))

    @cached_property
    def canonical(self) -> "Instance":
        """Only what counts in the problem, in an order that does not depend on the file's."""
        order = sorted(range(len(self.courses)), key=lambda course: self.courses[course].name)
        position = {course: index for index, course in enumerate(order)}
        curricula = (
            Curriculum(name, tuple(sorted(position[course] for course in courses)))
            for name, courses in self.curricula
        )
        return Instance(
            name=self.name,
            days=self.days,
            periods_per_day=self.periods_per_day,
            courses=tuple(self.courses[c]._replace(has_double_lectures=False) for c in order),
            rooms=tuple(sorted(room._replace(building=0) for room in self.rooms)),
            curricula=tuple(sorted(curricula)),
            unavailabilities=np.argwhere(~self.is_available[order]),
        )

    @cached_property
    def instance_id(self) -> str:
        """A hash of the canonical form: twins share it, and any change that counts changes it."""
        form = self.canonical
        facts = [form.days, form.periods_per_day, form.courses, form.rooms, form.curricula]
        content = json.dumps(facts, default=int).encode() + form.is_available.tobytes()
        return hashlib.sha256(content).hexdigest()[:16]
