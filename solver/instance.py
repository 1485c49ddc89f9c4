"""A timetabling problem: courses, rooms, curricula and the week."""

import hashlib
import json
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbctt.solver.arguments import items_of, of_type, record, whole_number
from cbctt.solver.errors import InputError, quoted

LIMITS = {
    "courses": 20_000,
    "lectures": 100_000,
    "rooms": 2_000,
    "curricula": 50_000,
    "days": 366,
    "periods per day": 288,
    "periods": 2_000,
    "students": 1_000_000,
    "characters in a name": 300,
    # The tables of a search grow with these, and the last two keep every cost within 32 bits.
    "pairs of conflicting courses": 20_000_000,
    "different class sizes": 5_000,
    "lectures summed over the curricula": 2_000_000,
    "students summed over the lectures": 1_000_000_000,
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
        for name, value in _plain_fields(self).items():
            object.__setattr__(self, name, value)
        _check_totals(self)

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
        content = json.dumps(facts).encode() + form.is_available.tobytes()
        return hashlib.sha256(content).hexdigest()[:16]


def check_limit(what: str, amount: int) -> None:
    if amount > LIMITS[what]:
        raise InputError(f"there are {amount:,} {what}; the limit is {LIMITS[what]:,}")


def checked_name(name: object) -> str:
    text = str(of_type(name, str, "a name"))
    check_limit("characters in a name", len(text))
    return text


def _plain_fields(given: Instance) -> dict[str, Any]:
    """Each field within its range, in Python's own types: NumPy's integers would overflow."""
    days = _amount(given.days, "days", least=1)
    slots = _amount(given.periods_per_day, "periods per day", least=1)
    courses = tuple(map(_course, _listed(given.courses, "courses")))
    rooms = tuple(map(_room, _listed(given.rooms, "rooms")))
    for what, items in (("courses", courses), ("rooms", rooms)):
        if len({item.name for item in items}) < len(items):
            raise InputError(f"two {what} have the same name")
    if (bounds := given.daily_lecture_bounds) is not None:
        bounds = _bounds(bounds)
    return {
        "name": of_type(given.name, str, "the name"),
        "title": of_type(given.title, str, "the title"),
        "days": days,
        "periods_per_day": slots,
        "courses": courses,
        "rooms": rooms,
        "curricula": _curricula(_listed(given.curricula, "curricula"), len(courses)),
        "daily_lecture_bounds": bounds,
        "unavailabilities": _pairs(
            given.unavailabilities, "unavailabilities", (len(courses), days * slots)
        ),
        "forbidden_rooms": _pairs(
            given.forbidden_rooms, "forbidden_rooms", (len(courses), len(rooms))
        ),
    }


def _amount(value: object, what: str, least: int = 0) -> int:
    return whole_number(value, what, least, LIMITS[what])


def _listed(value: object, what: str) -> tuple[Any, ...]:
    items = items_of(value, what)
    check_limit(what, len(items))
    return items


def _course(row: object) -> Course:
    course = record(row, Course)
    return Course(
        checked_name(course.name),
        checked_name(course.teacher),
        _amount(course.lectures, "lectures"),
        whole_number(course.min_days, "minimum days", 0, LIMITS["days"]),
        _amount(course.students, "students"),
        bool(course.has_double_lectures),
    )


def _room(row: object) -> Room:
    room = record(row, Room)
    seats = whole_number(room.seats, "seats", 0, LIMITS["students"])
    return Room(checked_name(room.name), seats, whole_number(room.building, "a building"))


def _curricula(rows: tuple[Any, ...], courses: int) -> tuple[Curriculum, ...]:
    curricula, known = [], set(range(courses))
    for row in rows:
        name, members = record(row, Curriculum)
        if type(members) is not tuple or not {int}.issuperset(map(type, members)):
            what = "a curriculum's course"
            members = tuple(whole_number(each, what) for each in items_of(members, f"{what}s"))
        curricula.append(Curriculum(checked_name(name), members))
        if len(known.intersection(members)) < len(members):
            raise InputError(f"{quoted(name)} lists a course twice or an unknown one")
    return tuple(curricula)


def _bounds(value: object) -> tuple[int, int]:
    what = "daily_lecture_bounds"
    if len(bounds := items_of(value, what)) != 2:
        raise InputError(f"{what} must be two numbers")
    return whole_number(bounds[0], what), whole_number(bounds[1], what)


def _pairs(value: Any, what: str, sizes: tuple[int, int]) -> NDArray[np.int64]:
    """A copy, so that the caller's later changes cannot undo the check."""
    fault = InputError(f"{what} must be rows of two whole numbers")
    try:
        pairs = np.asarray(value)
    except ValueError:
        raise fault from None
    if not pairs.size:
        return _no_pairs()
    if pairs.shape[1:] != (2,) or pairs.dtype.kind not in "iu":
        raise fault
    if ((pairs < 0) | (pairs >= sizes)).any():
        raise InputError(f"a row of {what} is out of range")
    return pairs.astype(np.int64)


def _check_totals(instance: Instance) -> None:
    courses, curricula = instance.courses, [each.courses for each in instance.curricula]
    check_limit("periods", instance.periods)
    check_limit("lectures", instance.lectures)
    check_limit("different class sizes", len({course.students for course in courses}))
    check_limit("students summed over the lectures", sum(c.lectures * c.students for c in courses))
    lectures = [max(1, course.lectures) for course in courses]
    in_curricula = sum(map(lectures.__getitem__, chain.from_iterable(curricula)))
    check_limit("lectures summed over the curricula", in_curricula)
    if len(courses) ** 2 // 2 > LIMITS["pairs of conflicting courses"]:
        pairs = sum(others.bit_count() for others in instance.conflicts) // 2
        check_limit("pairs of conflicting courses", pairs)
