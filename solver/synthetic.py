"""The demo's small instances. They are made up, and each is built around a feasible timetable."""

from dataclasses import replace

import numpy as np

from cbctt.solver.instance import Course, Curriculum, Instance, Room

_FEASIBLE, _IMPOSSIBLE = 20, 4
_DAYS, _SLOTS = 5, 5
_PERIODS = _DAYS * _SLOTS


def make_synthetic_instances() -> list[Instance]:
    """Feasible instances of varied size and tightness, the same on every call."""
    return [_make(number) for number in range(1, _FEASIBLE + 1)]


def make_impossible_instances() -> list[Instance]:
    """More like them, but with most periods barred, which is more than their curricula can bear."""
    instances = []
    for number in range(1, _IMPOSSIBLE + 1):
        instance = _make(_FEASIBLE + number)
        chances = np.random.RandomState(number).random_sample(instance.is_available.shape)
        barred = np.argwhere(~instance.is_available | (chances < 0.7))
        name = f"synthetic-impossible-{number}"
        instances.append(replace(instance, name=name, unavailabilities=barred))
    return instances


def _make(number: int) -> Instance:
    # The legacy generator is the one whose stream NumPy promises never to change.
    rng = np.random.RandomState(number)
    rooms = [Room(f"r{index}", 30 + 20 * index) for index in range(rng.randint(4, 9))]
    courses: list[Course] = []
    periods_of: list[set[int]] = []
    for room in rooms:
        free = rng.permutation(_PERIODS).tolist()
        while len(free) > 6:
            lectures = rng.randint(2, 5)
            periods_of.append({free.pop() for _ in range(lectures)})
            students = room.seats - rng.randint(25)
            min_days = lectures - rng.randint(2)
            courses.append(Course(f"c{len(courses):02}", "", lectures, min_days, students))

    def compatible(candidates: list[int], most: int) -> tuple[int, ...]:
        """Courses that never meet at once in the planted timetable."""
        chosen: list[int] = []
        for course in rng.permutation(candidates).tolist():
            if len(chosen) < most and not any(periods_of[course] & periods_of[c] for c in chosen):
                chosen.append(course)
        return tuple(sorted(chosen))

    while untaught := [index for index, course in enumerate(courses) if not course.teacher]:
        taught = compatible(untaught, rng.randint(1, 3))
        for index in taught:
            courses[index] = courses[index]._replace(teacher=f"t{taught[0]:02}")
    curricula = [
        Curriculum(f"q{index:02}", compatible(list(range(len(courses))), rng.randint(3, 7)))
        for index in range(rng.randint(12, 60))
    ]
    is_barred = rng.random_sample((len(courses), _PERIODS)) < rng.uniform(0.1, 0.6)
    for course, periods in enumerate(periods_of):
        is_barred[course, list(periods)] = False
    name = f"synthetic-{number:02}"
    return Instance(
        name, _DAYS, _SLOTS, tuple(courses), tuple(rooms), tuple(curricula), np.argwhere(is_barred)
    )
