"""Reads and writes timetable files: one `course room day slot` line per lecture."""

from os import PathLike
from pathlib import Path

from cbctt.solver.formats.text import (
    expect_fields,
    parse_lines,
    parse_number,
    read_lines,
    write_text,
)
from cbctt.solver.instance import Instance
from cbctt.solver.timetable import Lecture, Locator, Timetable


def read_timetable(path: str | PathLike[str], instance: Instance) -> Timetable:
    """Read a timetable, which may break constraints but must name only what the instance has."""
    locate = Locator(instance)

    def parse(words: list[str]) -> Lecture:
        course, room, day, slot = expect_fields(words, *Lecture._fields)
        lecture = Lecture(course, room, parse_number(day, "day"), parse_number(slot, "slot"))
        locate(lecture)
        return lecture

    return tuple(parse_lines(Path(path), read_lines(Path(path)), parse))


def write_timetable(timetable: Timetable, path: str | PathLike[str]) -> None:
    write_text(Path(path), format_timetable(timetable))


def format_timetable(timetable: Timetable) -> str:
    return "".join(f"{course} {room} {day} {slot}\n" for course, room, day, slot in timetable)
