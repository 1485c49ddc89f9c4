"""Universities of any size, each built around a feasible timetable.

Courses belong to departments. A curriculum draws mostly on one department, and on its popular
courses most of all, as at Erlangen.
"""

from typing import NamedTuple

import numpy as np

from cbctt.solver.instance import Course, Curriculum, Instance, Room
from cbctt.solver.timetable import Lecture, Timetable

DEPARTMENT_COURSES = 85
OUTSIDE_SHARE = 0.05
COURSES_PER_CURRICULUM, COURSES_PER_TEACHER = 4.3, 2.4


class Shape(NamedTuple):
    courses: int
    lectures: int
    rooms: int
    curricula: int
    days: int
    periods_per_day: int
    unavailabilities: int
    forbidden_rooms: int


TINY = Shape(4, 16, 3, 2, 5, 4, 8, 3)
USUAL = Shape(131, 434, 22, 77, 5, 5, 667, 308)
"""About comp07."""


def largest(scale: int) -> Shape:
    """EA14's week, with so many times the larger of its and erlangen2012_2's other counts."""
    counts = (scale * count for count in (850, 3_827, 132, 3_691))
    return Shape(*counts, 6, 24, scale * 7_780, scale * 78_628)


def make_university(name: str, shape: Shape, seed: int) -> tuple[Instance, Timetable]:
    rng = np.random.default_rng(seed)
    periods = shape.days * shape.periods_per_day
    seats = np.sort(rng.lognormal(4, 0.8, shape.rooms)).astype(int) + 10
    rooms = tuple(Room(f"r{index}", size) for index, size in enumerate(seats.tolist()))
    extra = rng.multinomial(shape.lectures - shape.courses, rng.dirichlet([4] * shape.courses))
    places = _plant(np.minimum(1 + extra, periods // 2).tolist(), periods, shape.rooms, rng)
    busy = [sum(1 << period for period in own) for own in places]

    teachers = [""] * shape.courses
    for first in range(shape.courses):
        near = range(first, min(first + DEPARTMENT_COURSES, shape.courses))
        if not teachers[first]:
            untaught = [course for course in near if not teachers[course]]
            for course in _apart(untaught, busy, rng.geometric(1 / COURSES_PER_TEACHER)):
                teachers[course] = f"t{first}"
    courses = tuple(
        Course(
            f"c{index}",
            teacher,
            len(own),
            int(rng.integers(1, min(len(own), shape.days - 1) + 1)),
            int(seats[min(own.values())] * rng.uniform(0.5, 1.05)),
        )
        for index, (teacher, own) in enumerate(zip(teachers, places, strict=True))
    )

    is_free = np.ones((shape.courses, periods), np.bool_)
    for course, own in enumerate(places):
        is_free[course, list(own)] = False
    barred = np.sort(rng.choice(np.flatnonzero(is_free), shape.unavailabilities, replace=False))
    forbidden = rng.choice(shape.courses * shape.rooms, shape.forbidden_rooms, replace=False)
    instance = Instance(
        name,
        shape.days,
        shape.periods_per_day,
        courses,
        rooms,
        _curricula(shape.curricula, busy, rng),
        np.column_stack(np.divmod(barred, periods)),
        daily_lecture_bounds=(2, shape.periods_per_day),
        forbidden_rooms=np.column_stack(np.divmod(np.sort(forbidden), shape.rooms)),
    )
    return instance, tuple(
        Lecture(course.name, rooms[room].name, *divmod(period, shape.periods_per_day))
        for course, own in zip(courses, places, strict=True)
        for period, room in sorted(own.items())
    )


def _plant(
    lectures: list[int], periods: int, rooms: int, rng: np.random.Generator
) -> list[dict[int, int]]:
    """Each course's room by period. It keeps to the rooms nearest in size to one of them."""
    is_free = np.ones((rooms, periods), np.bool_)
    places = []
    for count in lectures:
        own: dict[int, int] = {}
        for room in np.argsort(abs(np.arange(rooms) - rng.integers(rooms)), kind="stable"):
            free = [p for p in rng.permutation(np.flatnonzero(is_free[room])) if p not in own]
            for period in free[: count - len(own)]:
                own[int(period)], is_free[room, period] = int(room), False
            if len(own) == count:
                break
        places.append(own)
    return places


def _curricula(count: int, busy: list[int], rng: np.random.Generator) -> tuple[Curriculum, ...]:
    departments = np.array_split(np.arange(len(busy)), max(1, len(busy) // DEPARTMENT_COURSES))
    popularity = rng.lognormal(0, 1.5 if count > len(busy) else 0.5, len(busy))
    curricula = []
    for index in range(count):
        own = departments[index % len(departments)]
        candidates = own[np.argsort(rng.exponential(1 / popularity[own]))].tolist()
        if rng.random() < OUTSIDE_SHARE * COURSES_PER_CURRICULUM:
            candidates.insert(1, int(rng.integers(len(busy))))
        size = 1 + rng.geometric(1 / (COURSES_PER_CURRICULUM - 1))
        curricula.append(Curriculum(f"q{index}", _apart(candidates, busy, size)))
    return tuple(curricula)


def _apart(candidates: list[int], busy: list[int], most: int) -> tuple[int, ...]:
    """The first courses that never meet at once in the planted timetable."""
    chosen, taken = [], 0
    for course in candidates:
        if not busy[course] & taken:
            chosen.append(course)
            taken |= busy[course]
            if len(chosen) == most:
                break
    return tuple(chosen)
