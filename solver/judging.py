"""Turns the files that somebody else's solver wrote into a result."""

import re
from dataclasses import replace
from pathlib import Path

from cbctt.solver.errors import InputError
from cbctt.solver.formats.text import read_text, split_lines
from cbctt.solver.formats.timetable_file import read_timetable
from cbctt.solver.instance import Instance
from cbctt.solver.result import Progress, Result
from cbctt.solver.validator import HARD_CONSTRAINTS, validate
from cbctt.solver.wording import amount

_POINT = re.compile(
    r"(\d{1,9}(?:\.\d*)?(?:e(?:-\d+|\+?0*\d))?)(?: ?[,;] ?| )(\d{1,10})(?:\.0*)?", re.IGNORECASE
)
_HEADER = re.compile(r"(?!\W*cost)\D.*", re.IGNORECASE)
_MAX_COST = 2**31 - 1


def judge(result: Result, instance: Instance, path: Path) -> Result:
    """`result` with the timetable at `path` if that is feasible, and otherwise with the reason."""
    try:
        timetable = read_timetable(path, instance) if path.exists() else ()
        validation = validate(instance, timetable)
    except InputError as error:
        return replace(result, failure="unreadable", reason=str(error))
    if validation.is_feasible:
        # Of the lines that repeat a course and period, the first counts.
        counted = {(each.course, each.day, each.slot): each for each in reversed(timetable)}
        return replace(result, timetable=tuple(reversed(counted.values())), validation=validation)
    if not timetable:
        return replace(result, reason="it wrote no timetable")
    first = next(each for each in validation.violations if each.constraint in HARD_CONSTRAINTS)
    count = validation.total(*HARD_CONSTRAINTS)
    reason = (
        f"its timetable has {amount(count, 'hard violation')}, the first that {first.description}"
    )
    return replace(result, failure="infeasible", reason=reason)


def add_progress(result: Result, path: Path) -> Result:
    """`result` with the improvements in a file of `seconds,cost` lines, up to its own cost."""
    if result.cost is None or not path.exists():
        return result
    points: list[Progress] = []
    try:
        for index, (number, words) in enumerate(split_lines(read_text(path))):
            line = " ".join(words).replace('"', "").rstrip(",; ")
            if point := _POINT.fullmatch(line):
                if result.cost <= int(point[2]) < (points[-1].cost if points else _MAX_COST):
                    points.append(Progress(None, float(point[1]), int(point[2])))
            elif line and (index > 0 or not _HEADER.fullmatch(line)):
                raise InputError('expected "seconds,cost"', Path(path.name), number)
    except InputError as error:
        return replace(result, reason=f"its cost over time is left out: {error}")
    end = max([result.cpu_seconds or 0, *(point.cpu_seconds for point in points)])
    return replace(result, progress=(*points, Progress(None, end, result.cost)))
