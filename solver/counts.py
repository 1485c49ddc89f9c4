"""The figures of an instance that cannot be derived from each other. SQL derives the rest."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cbctt.solver.instance import Instance


class Counts(NamedTuple):
    lectures: int
    courses: int
    teachers: int
    curricula: int
    rooms: int
    days: int
    periods_per_day: int
    unavailabilities: int
    min_lectures_per_course: int
    max_lectures_per_course: int
    min_courses_per_teacher: int
    max_courses_per_teacher: int
    min_courses_per_curriculum: int
    max_courses_per_curriculum: int
    min_room_size: int
    max_room_size: int
    conflicting_pairs: int
    max_course_load: float
    max_teacher_load: float
    max_curriculum_load: float


def count(instance: Instance) -> Counts:
    teachers = list(instance.teachers.values())
    curricula = [curriculum.courses for curriculum in instance.curricula]
    return Counts(
        instance.lectures,
        len(instance.courses),
        len(teachers),
        len(curricula),
        len(instance.rooms),
        instance.days,
        instance.periods_per_day,
        int((~instance.is_available).sum()),
        *_span([course.lectures for course in instance.courses]),
        *_span([len(courses) for courses in teachers]),
        *_span([len(courses) for courses in curricula]),
        *_span([room.seats for room in instance.rooms]),
        sum(others.bit_count() for others in instance.conflicts) // 2,
        _max_load(instance, ((course,) for course in range(len(instance.courses)))),
        _max_load(instance, teachers),
        _max_load(instance, curricula),
    )


def demand(instance: Instance, courses: Iterable[int]) -> tuple[int, int]:
    """The lectures of some courses, and the number of periods open to any of those lectures."""
    lectures = periods = 0
    for course in courses:
        if instance.courses[course].lectures:
            lectures += instance.courses[course].lectures
            periods |= instance.open_periods[course]
    return lectures, periods.bit_count()


def _span(values: Sequence[int]) -> tuple[int, int]:
    return min(values, default=0), max(values, default=0)


def _max_load(instance: Instance, groups: Iterable[Sequence[int]]) -> float:
    demands = (demand(instance, courses) for courses in groups)
    return max((lectures / max(1, periods) for lectures, periods in demands), default=0.0)
