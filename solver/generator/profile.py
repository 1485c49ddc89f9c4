"""What the structured generator learns from one reference instance: counts and distributions."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np

from cbctt.solver.generator.departments import Step, find_departments
from cbctt.solver.instance import Instance

Week: TypeAlias = tuple[int, ...]
"""For each day, a bit for every period that is unavailable."""


class Teaching(NamedTuple):
    """What a course asks of the week."""

    lectures: int
    min_days: int


class Absence(NamedTuple):
    week: Week
    is_common: bool
    """Whether several teachers have this week, as they do when it is a rule of the faculty."""


class Department(NamedTuple):
    """The lists on courses run from those in the fewest curricula to those in the most."""

    steps: tuple[Step, ...]
    teachings: tuple[Teaching, ...]
    absences: tuple[Absence, ...]
    size_ranks: tuple[float, ...]
    """The share of the instance's courses that have fewer students."""

    @property
    def is_linked(self) -> bool:
        """Whether it shares courses with earlier departments. A run of such is a school."""
        return bool(self.steps and self.steps[0].kept)


class Rates(NamedTuple):
    """The figures that are blended between instances."""

    courses: float
    room_occupancy: float
    max_curriculum_load: float
    max_teacher_load: float
    same_curriculum: float
    """The chance that two courses of a teacher share a curriculum."""
    same_department: float
    """The chance that they share a department, if they share no curriculum."""
    same_school: float
    """The chance that they share a school, if they share no department."""
    same_week: float
    """The chance that they have the same unavailabilities."""


class Profile(NamedTuple):
    """It holds no names, and nothing on which course is in which curriculum."""

    days: int
    periods_per_day: int
    rates: Rates
    departments: tuple[Department, ...]
    teachers: tuple[tuple[int, int], ...]
    """The courses and the lectures of each."""
    seats: tuple[int, ...]
    students: tuple[int, ...]
    """One value for each lecture. These three are sorted."""

    @property
    def periods(self) -> int:
        return self.days * self.periods_per_day


def learn_profile(instance: Instance) -> Profile:
    """The instance must have a lecture."""
    form = instance.canonical
    teachings = [Teaching(course.lectures, course.min_days) for course in form.courses]
    absences = _absences(form)
    students = [course.students for course in form.courses]
    ranks = (np.searchsorted(np.sort(students), students) / len(students)).tolist()
    departments, homes, school = [], {}, 0
    for index, (steps, courses) in enumerate(find_departments(form)):
        by_use = sorted(courses, key=lambda course: len(form.curricula_of[course]))
        departments.append(
            Department(
                tuple(steps),
                tuple(teachings[course] for course in by_use),
                tuple(absences[course] for course in by_use),
                tuple(ranks[course] for course in by_use),
            )
        )
        school += not departments[-1].is_linked
        homes.update(dict.fromkeys(courses, (index, school)))
    return Profile(
        form.days,
        form.periods_per_day,
        _rates(form, homes),
        tuple(departments),
        tuple(sorted((len(own), _lectures(form, own)) for own in form.teachers.values())),
        tuple(sorted(room.seats for room in form.rooms)),
        tuple(sorted(each.students for each in form.courses for _ in range(each.lectures))),
    )


def _absences(instance: Instance) -> list[Absence]:
    whole_day = (1 << instance.periods_per_day) - 1
    starts = range(0, instance.periods, instance.periods_per_day)
    weeks = [tuple(~own >> start & whole_day for start in starts) for own in instance.open_periods]
    teachers = Counter(
        week for own in instance.teachers.values() for week in {weeks[course] for course in own}
    )
    return [Absence(week, teachers[week] > 1) for week in weeks]


def _lectures(instance: Instance, courses: tuple[int, ...]) -> int:
    return sum(instance.courses[course].lectures for course in courses)


def _rates(instance: Instance, homes: dict[int, tuple[int, int]]) -> Rates:
    """`homes` has each course's department and school."""

    def max_load(groups: list[tuple[int, ...]]) -> float:
        loads = (_lectures(instance, group) for group in groups)
        return min(max(loads, default=instance.periods) / instance.periods, 1)

    def chance(outcomes: list[bool]) -> float:
        return sum(outcomes) / max(len(outcomes), 1)

    pairs = [pair for own in instance.teachers.values() for pair in pairwise(own)]
    curricula_of, weeks = instance.curricula_of, instance.open_periods
    apart = [(a, b) for a, b in pairs if set(curricula_of[a]).isdisjoint(curricula_of[b])]
    return Rates(
        courses=len(instance.courses),
        room_occupancy=min(instance.lectures / max(len(instance.rooms), 1) / instance.periods, 1),
        max_curriculum_load=max_load([each.courses for each in instance.curricula]),
        max_teacher_load=max_load(list(instance.teachers.values())),
        same_curriculum=(len(pairs) - len(apart)) / max(len(pairs), 1),
        same_department=chance([homes[a] == homes[b] for a, b in apart]),
        same_school=chance([homes[a][1] == homes[b][1] for a, b in apart if homes[a] != homes[b]]),
        same_week=chance([weeks[a] == weeks[b] for a, b in pairs]),
    )
