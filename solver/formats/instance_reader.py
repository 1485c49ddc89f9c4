"""Reads `.ctt` and `.ectt` files."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain
from os import PathLike, fsencode
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from cbctt.solver.errors import InputError, quoted, suggest
from cbctt.solver.formats.layout import Layout, read_layout
from cbctt.solver.formats.text import expect_fields, parse_lines, parse_number
from cbctt.solver.instance import (
    LIMITS,
    Course,
    Curriculum,
    Instance,
    Room,
    check_limit,
    checked_name,
)
from cbctt.solver.timetable import period_at

T = TypeVar("T")


def read_instance(path: str | PathLike[str]) -> Instance:
    """Read an instance in either format. Raises `InputError` with the line of the first fault."""
    return _Reader(read_layout(Path(path))).read()


def instance_name(path: Path) -> str:
    """The file's stem as text, the same under any locale and however a system stores accents."""
    return unicodedata.normalize("NFC", fsencode(path.stem).decode(errors="replace"))


class _Names:
    """The names listed under one section, by position."""

    def __init__(self, what: str) -> None:
        self._what = what
        self._positions: dict[str, int] = {}

    def add(self, name: str) -> None:
        if checked_name(name) in self._positions:
            raise InputError(f"{self._what} {quoted(name)} is listed twice")
        self._positions[name] = len(self._positions)

    def find(self, name: str, referrer: str) -> int:
        if name not in self._positions:
            raise InputError(
                f"{referrer} {self._what} {quoted(name)}, which is not under {self._what.upper()}S"
                + suggest(name, self._positions)
            )
        return self._positions[name]


class _Reader:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._is_extended = layout.is_extended
        [self._days] = layout.numbers("Days", least=1)
        [self._slots] = layout.numbers("Periods_per_day", least=1)
        self._courses = _Names("course")
        self._rooms = _Names("room")
        self._lectures = self._members = 0

    def read(self) -> Instance:
        layout = self._layout
        if (periods := self._days * self._slots) > LIMITS["periods"]:
            cause = f"the week has {periods:,} periods; the limit is {LIMITS['periods']:,}"
            raise InputError(cause, layout.path, layout.header["Periods_per_day"].number)
        bounds = layout.numbers("Min_Max_Daily_Lectures", 2) if self._is_extended else None
        courses = tuple(self._section("COURSES", self._course))
        rooms = tuple(self._section("ROOMS", self._room))
        curricula = tuple(self._section("CURRICULA", self._curriculum))
        unavailabilities = self._pairs("UNAVAILABILITY_CONSTRAINTS", self._unavailability)
        forbidden_rooms = self._pairs("ROOM_CONSTRAINTS", self._forbidden_room)
        try:
            return Instance(
                name=instance_name(layout.path),
                title=" ".join(layout.header["Name"].words),
                days=self._days,
                periods_per_day=self._slots,
                daily_lecture_bounds=(bounds[0], bounds[1]) if bounds else None,
                courses=courses,
                rooms=rooms,
                curricula=curricula,
                unavailabilities=unavailabilities,
                forbidden_rooms=forbidden_rooms,
            )
        except InputError as error:
            raise InputError(str(error), layout.path) from None

    def _section(self, title: str, parse: Callable[[list[str]], T]) -> Iterator[T]:
        return parse_lines(self._layout.path, self._layout.section(title), parse)

    def _pairs(
        self, title: str, parse: Callable[[list[str]], tuple[int, int]]
    ) -> NDArray[np.int64]:
        return np.fromiter(chain.from_iterable(self._section(title, parse)), np.int64).reshape(
            -1, 2
        )

    def _course(self, words: list[str]) -> Course:
        fields = ["course", "teacher", "lectures", "minimum days", "students"]
        fields += ["double lectures"] * self._is_extended
        name, teacher, lectures, min_days, students, *double = expect_fields(words, *fields)
        self._courses.add(name)
        course = Course(
            name,
            checked_name(teacher),
            parse_number(lectures, "lectures", LIMITS["lectures"]),
            parse_number(min_days, "minimum days", LIMITS["days"]),
            parse_number(students, "students", LIMITS["students"]),
            any(parse_number(flag, "double lectures", 1) for flag in double),
        )
        self._lectures += course.lectures
        if self._lectures > LIMITS["lectures"]:
            raise InputError(f"the courses pass the limit of {LIMITS['lectures']:,} lectures")
        return course

    def _room(self, words: list[str]) -> Room:
        fields = ["room", "seats"] + ["building"] * self._is_extended
        name, seats, *building = expect_fields(words, *fields)
        self._rooms.add(name)
        return Room(
            name,
            parse_number(seats, "seats", LIMITS["students"]),
            *(parse_number(word, "building") for word in building),
        )

    def _curriculum(self, words: list[str]) -> Curriculum:
        name, size = expect_fields(words[:2], "curriculum", "number of courses")
        members = words[2:]
        subject = f"curriculum {quoted(checked_name(name))}"
        if parse_number(size, "the number of courses") != len(members):
            raise InputError(f"{subject} says it has {size} courses, but lists {len(members)}")
        if len(set(members)) < len(members):
            [(repeated, _)] = Counter(members).most_common(1)
            raise InputError(f"{subject} lists course {quoted(repeated)} twice")
        self._members += len(members)
        check_limit("lectures summed over the curricula", self._members)
        return Curriculum(name, tuple(self._courses.find(c, f"{subject} lists") for c in members))

    def _unavailability(self, words: list[str]) -> tuple[int, int]:
        course, day, slot = expect_fields(words, "course", "day", "slot")
        period = period_at(
            parse_number(day, "day"), parse_number(slot, "slot"), self._days, self._slots
        )
        return self._courses.find(course, "this unavailability names"), period

    def _forbidden_room(self, words: list[str]) -> tuple[int, int]:
        course, room = expect_fields(words, "course", "room")
        referrer = "this room constraint names"
        return self._courses.find(course, referrer), self._rooms.find(room, referrer)
