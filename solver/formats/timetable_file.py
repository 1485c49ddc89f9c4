"""Reads and writes timetable files: one `course room day slot` line per lecture, or CSV."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from cbctt.solver.errors import InputError
from cbctt.solver.formats import timetable_csv
from cbctt.solver.formats.text import (
    Line,
    expect_fields,
    parse_lines,
    parse_number,
    read_lines,
    read_text,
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

    return tuple(parse_lines(Path(path), _lecture_lines(Path(path)), parse))


def write_timetable(
    timetable: Timetable, path: str | PathLike[str], instance: Instance | None = None
) -> None:
    """A name that ends in .csv gives a table, to which the instance adds teachers and curricula."""
    if Path(path).suffix.lower() == ".csv":
        write_text(Path(path), timetable_csv.format_csv(timetable, instance))
    else:
        write_text(Path(path), format_timetable(timetable))


def format_timetable(timetable: Timetable) -> str:
    return "".join(f"{course} {room} {day} {slot}\n" for course, room, day, slot in timetable)


def _lecture_lines(path: Path) -> Iterator[Line]:
    text = read_text(path)
    if text[:14].casefold() == "<!doctype html":
        raise InputError(
            "this is a web page, which cannot be read back; "
            "add a second -o to `solve` to keep a .sol or .csv file too",
            path,
        )
    if delimiter := timetable_csv.find_delimiter(text):
        return timetable_csv.read_rows(path, text, delimiter)
    return read_lines(path)
