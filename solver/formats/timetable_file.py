"""Reads and writes timetable files: one `course room day slot` line per lecture, or CSV."""

import html
import itertools
import re
from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from cbctt.solver.errors import InputError
from cbctt.solver.formats import timetable_csv
from cbctt.solver.formats.table import find_table
from cbctt.solver.formats.text import (
    Line,
    check_words,
    expect_fields,
    parse_lines,
    parse_number,
    read_text,
    split_lines,
    write_text,
)
from cbctt.solver.instance import LIMITS, Instance
from cbctt.solver.timetable import Lecture, Locator, Timetable, as_timetable

_MAX_LINES = 2 * LIMITS["lectures"]
_IN_PAGE = '<template id="timetable">'
"""Where a page of weekly grids keeps its lines."""


def read_timetable(path: str | PathLike[str], instance: Instance) -> Timetable:
    """Read a timetable, which may break constraints but must name only what the instance has."""
    locate, count = Locator(instance), itertools.count(1)

    def parse(words: list[str]) -> Lecture:
        if next(count) > _MAX_LINES:
            raise InputError(f"the timetable passes the limit of {_MAX_LINES:,} lectures")
        if (
            len(words) < len(Lecture._fields)
            and len(re.split("[,;]", "".join(words), maxsplit=2)) > 2
        ):
            raise InputError('a table must begin with a header, such as "course,room,day,slot"')
        course, room, day, slot = expect_fields(words, *Lecture._fields)
        lecture = Lecture(course, room, parse_number(day, "day"), parse_number(slot, "slot"))
        locate(lecture)
        return lecture

    return tuple(parse_lines(Path(path), _lecture_lines(Path(path)), parse))


def write_timetable(
    timetable: Timetable, path: str | PathLike[str], instance: Instance | None = None
) -> None:
    """A name that ends in .csv gives a table, to which the instance adds teachers and curricula."""
    timetable = as_timetable(timetable)
    if Path(path).suffix.lower() == ".csv":
        write_text(Path(path), timetable_csv.format_csv(timetable, instance))
    else:
        write_text(Path(path), format_timetable(timetable))


def format_timetable(timetable: Timetable) -> str:
    check_words({name for lecture in timetable for name in lecture[:2]})
    return "".join(f"{course} {room} {day} {slot}\n" for course, room, day, slot in timetable)


def _lecture_lines(path: Path) -> Iterator[Line]:
    text = read_text(path)
    if text[:14].casefold() == "<!doctype html":
        page, marker, rest = text.rpartition(_IN_PAGE)
        if not marker:
            raise InputError("this web page holds no timetable", path)
        # The blank lines keep the page's own line numbers.
        return split_lines("\n" * page.count("\n") + html.unescape(rest.partition("<")[0]))
    if table := find_table(path, text, Lecture._fields):
        return timetable_csv.read_rows(path, table)
    return itertools.dropwhile(_is_header, split_lines(text))


def _is_header(line: Line) -> bool:
    return tuple(map(str.casefold, line.words)) == Lecture._fields
