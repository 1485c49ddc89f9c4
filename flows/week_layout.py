"""Puts a validated timetable's lectures and violations into the grids where they belong."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cbctt.report.week import Entry, Grid, Mark, Week
from cbctt.solver.formats.timetable_file import format_timetable
from cbctt.solver.instance import Instance
from cbctt.solver.timetable import Locator
from cbctt.solver.validator import HARD_CONSTRAINTS, SOFT_CONSTRAINTS, Validation, Violation
from cbctt.solver.wording import amount

_DESCRIPTIONS_PER_MARK = 3


class _Placement(NamedTuple):
    course: int
    room: int
    period: int


def lay_out(instance: Instance, validation: Validation) -> Week:
    layout = _Layout(instance, validation)
    return Week(
        instance=instance.name,
        days=instance.days,
        periods_per_day=instance.periods_per_day,
        cost=validation.cost,
        totals=[
            Mark(name, validation.total(name), name in HARD_CONSTRAINTS, "")
            for name in HARD_CONSTRAINTS + SOFT_CONSTRAINTS
        ],
        hard_violations=[
            each.description
            for each in validation.violations
            if each.constraint in HARD_CONSTRAINTS
        ],
        warnings=validation.warnings,
        views={
            "Curricula": [
                layout.of_courses(name, courses, curriculum)
                for curriculum, (name, courses) in enumerate(instance.curricula)
            ],
            "Teachers": [layout.of_courses(*teacher) for teacher in instance.teachers.items()],
            "Rooms": [layout.of_room(room) for room in range(len(instance.rooms))],
        },
        lines=format_timetable(validation.lectures),
    )


class _Layout:
    def __init__(self, instance: Instance, validation: Validation) -> None:
        self.instance = instance
        self.course_placements: dict[int, list[_Placement]] = defaultdict(list)
        self.room_placements: dict[int, list[_Placement]] = defaultdict(list)
        for course, room, period in map(Locator(instance), validation.lectures):
            self.course_placements[course].append(_Placement(course, room, period))
            self.room_placements[room].append(_Placement(course, room, period))

        self.at_lecture: dict[tuple[int, int], list[Violation]] = defaultdict(list)
        self.at_course: dict[int, list[Violation]] = defaultdict(list)
        self.at_curriculum: dict[int, list[Violation]] = defaultdict(list)
        for violation in validation.violations:
            if violation.curriculum is not None:
                self.at_curriculum[violation.curriculum].append(violation)
            for course in violation.courses:
                if violation.period is None:
                    self.at_course[course].append(violation)
                else:
                    self.at_lecture[course, violation.period].append(violation)
        self.lecture_marks = {lecture: _marks(each) for lecture, each in self.at_lecture.items()}

    def of_courses(self, name: str, courses: Sequence[int], curriculum: int | None = None) -> Grid:
        placements = [each for course in courses for each in self.course_placements[course]]
        return self._grid(
            name,
            amount(len(courses), "course"),
            [(each, self.instance.rooms[each.room].name) for each in placements],
            footnotes=[each for course in courses for each in self.at_course[course]],
            own=[] if curriculum is None else self.at_curriculum[curriculum],
        )

    def of_room(self, room: int) -> Grid:
        name, seats, _ = self.instance.rooms[room]
        lectures = [
            (each, amount(self.instance.courses[each.course].students, "student"))
            for each in self.room_placements[room]
        ]
        return self._grid(name, amount(seats, "seat"), lectures, footnotes=[], own=[])

    def _grid(
        self,
        name: str,
        caption: str,
        lectures: Iterable[tuple[_Placement, str]],
        footnotes: Sequence[Violation],
        own: Sequence[Violation],
    ) -> Grid:
        # A set, because a conflict shows on two lectures and counts once.
        shown = {*footnotes, *own}
        numbers: dict[int, list[int]] = defaultdict(list)
        for number, footnote in enumerate(footnotes, 1):
            for course in footnote.courses:
                numbers[course].append(number)
        entries = defaultdict(list)
        for (course, _, period), detail in lectures:
            shown.update(self.at_lecture.get((course, period), ()))
            marks = self.lecture_marks.get((course, period), ())
            entries[period].append(
                Entry(self.instance.courses[course].name, detail, marks, numbers[course])
            )
        return Grid(
            name,
            caption,
            cost=sum(each.amount for each in shown if each.constraint in SOFT_CONSTRAINTS),
            hard_violations=sum(v.amount for v in shown if v.constraint in HARD_CONSTRAINTS),
            entries=entries,
            marks={each.period: (_mark(each),) for each in own if each.period is not None},
            footnotes=[_mark(each) for each in footnotes],
        )


def _mark(violation: Violation) -> Mark:
    constraint = violation.constraint
    return Mark(constraint, violation.amount, constraint in HARD_CONSTRAINTS, violation.description)


def _marks(violations: Iterable[Violation]) -> list[Mark]:
    """One mark for each constraint, so that a lecture with many conflicts stays small."""
    by_constraint = defaultdict(list)
    for violation in violations:
        by_constraint[violation.constraint].append(violation)
    marks = []
    for constraint, group in by_constraint.items():
        lines = [each.description for each in group[:_DESCRIPTIONS_PER_MARK]]
        if len(group) > len(lines):
            lines.append(f"and {len(group) - len(lines)} more")
        total = sum(each.amount for each in group)
        marks.append(Mark(constraint, total, constraint in HARD_CONSTRAINTS, "\n".join(lines)))
    return marks
