"""A timetable as a table for a spreadsheet: a header, then one row per lecture."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

from cbctt.solver.errors import InputError
from cbctt.solver.formats.spreadsheet import BYTE_ORDER_MARK, guard, unguard
from cbctt.solver.formats.text import Line
from cbctt.solver.instance import Instance
from cbctt.solver.timetable import Lecture, Locator, Timetable


def format_csv(timetable: Timetable, instance: Instance | None) -> str:
    header = list(Lecture._fields)
    rows: list[list[str | int]] = [list(lecture) for lecture in timetable]
    if instance is not None:
        header += ["teacher", "students", "seats", "curricula"]
        for row, (index, room, _) in zip(rows, map(Locator(instance), timetable), strict=True):
            course = instance.courses[index]
            curricula = " ".join(instance.curricula[q].name for q in instance.curricula_of[index])
            row += [course.teacher, course.students, instance.rooms[room].seats, curricula]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(header)
    writer.writerows([guard(v) if isinstance(v, str) else v for v in row] for row in rows)
    return BYTE_ORDER_MARK + text.getvalue()


def find_delimiter(text: str) -> str | None:
    """The delimiter, if the text begins with a header. Excel's depends on the user's country."""
    header = text.lstrip().partition("\n")[0]
    for delimiter in ",;":
        names = {name.strip().strip('"').casefold() for name in header.split(delimiter)}
        if len(names.intersection(Lecture._fields)) > 1:
            return delimiter
    return None


def read_rows(path: Path, text: str, delimiter: str) -> Iterator[Line]:
    """Each row's course, room, day and slot, wherever those columns are."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    rows = ([cell.strip() for cell in row] for row in reader if "".join(row).strip())
    try:
        header = [name.casefold() for name in next(rows)]
        for field in Lecture._fields:
            if header.count(field) != 1:
                raise InputError(f'the header needs one column "{field}"', path, reader.line_num)
        for row in rows:
            cells = dict(zip(header, row, strict=False))
            yield Line(reader.line_num, [unguard(cells.get(f, "")) for f in Lecture._fields])
    except csv.Error as error:
        raise InputError(f"this is not valid CSV: {error}", path, reader.line_num) from None
