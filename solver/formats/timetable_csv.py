"""A timetable as a table for a spreadsheet: a header, then one row per lecture."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

from cbctt.solver.errors import InputError
from cbctt.solver.formats.spreadsheet import BYTE_ORDER_MARK, guard, unguard
from cbctt.solver.formats.table import Table, column_name
from cbctt.solver.formats.text import Line
from cbctt.solver.instance import Instance
from cbctt.solver.timetable import Lecture, Locator, Timetable

_ZERO_DECIMALS = re.compile(r"[.,]0+$")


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


def read_rows(path: Path, table: Table) -> Iterator[Line]:
    """Each row's course, room, day and slot, wherever those columns are."""
    rows = _rows(path, table)
    header = [column_name(cell) for cell in next(rows).words]
    for field in Lecture._fields:
        if header.count(field) != 1:
            raise InputError(f'the header needs one column "{field}"', path, table.line)
    for number, row in rows:
        if any(row[len(header) :]):
            cause = f"this row has {len(row)} cells, but the header has {len(header)}"
            raise InputError(cause, path, number)
        cells = dict(zip(header, row, strict=False))
        course, room, *time = (cells.get(field, "") for field in Lecture._fields)
        day, slot = (_ZERO_DECIMALS.sub("", cell) for cell in time)
        yield Line(number, [unguard(course), unguard(room), day, slot])


def _rows(path: Path, table: Table) -> Iterator[Line]:
    # Unless it is strict, the reader takes all rows after a stray quotation mark for one cell.
    reader = csv.reader(
        io.StringIO(table.text), delimiter=table.delimiter, skipinitialspace=True, strict=True
    )
    number = table.line
    try:
        for row in reader:
            if "".join(row).strip():
                yield Line(number, [cell.strip() for cell in row])
            number = table.line + reader.line_num
    except csv.Error as error:
        cause = f"this is not valid CSV: {error}; is a quotation mark out of place?"
        raise InputError(cause, path, number) from None
