"""Tiny instances, and an exhaustive search to judge the proofs by."""

import math
from itertools import combinations
from threading import Event

import numpy as np
from hypothesis import strategies as st

from cbctt.solver.feasibility.effort import Clock, Effort
from cbctt.solver.instance import Course, Curriculum, Instance, Room


def make(lectures, periods, curricula=(), rooms=9, teachers=None, open_periods=None):
    """Courses c0, c1, ... on one day. `open_periods` restricts those that it names."""
    teachers = teachers or range(len(lectures))
    barred = [
        (course, period)
        for course, allowed in (open_periods or {}).items()
        for period in range(periods)
        if period not in allowed
    ]
    return Instance(
        name="tiny",
        days=1,
        periods_per_day=periods,
        courses=tuple(Course(f"c{c}", f"t{teachers[c]}", n, 1, 10) for c, n in enumerate(lectures)),
        rooms=tuple(Room(f"r{room}", 10) for room in range(rooms)),
        curricula=tuple(Curriculum(f"q{q}", tuple(each)) for q, each in enumerate(curricula)),
        unavailabilities=np.array(barred, np.int64).reshape(-1, 2),
    )


def ring(size):
    return [(course, (course + 1) % size) for course in range(size)]


def mycielski(colours):
    """A graph with no triangle that needs this many colours: its size and its edges."""
    size, edges = 2, [(0, 1)]
    for _ in range(colours - 2):
        shadows = [pair for a, b in edges for pair in ((a, size + b), (b, size + a))]
        edges += shadows + [(size + vertex, 2 * size) for vertex in range(size)]
        size = 2 * size + 1
    return size, edges


def plenty(seconds=5):
    return Effort(seconds, Clock(math.inf, Event()))


def has_timetable(instance, courses=None):
    """Try every choice of periods for the courses, from the instance's raw fields alone."""
    courses = range(len(instance.courses)) if courses is None else courses
    barred = set(map(tuple, instance.unavailabilities.tolist()))

    def conflict(first, second):
        return instance.courses[first].teacher == instance.courses[second].teacher or any(
            first in each.courses and second in each.courses for each in instance.curricula
        )

    def extend(week, rest):
        if not rest:
            return True
        course = rest[0]
        free = [
            period
            for period, others in enumerate(week)
            if (course, period) not in barred
            and len(others) < len(instance.rooms)
            and not any(conflict(course, other) for other in others)
        ]
        return any(
            extend(
                [[*each, course] if p in chosen else each for p, each in enumerate(week)], rest[1:]
            )
            for chosen in combinations(free, instance.courses[course].lectures)
        )

    return extend([[] for _ in range(instance.periods)], list(courses))


def random_instance(seed):
    """Near the edge of feasibility, and mostly past the reach of counting."""
    rng = np.random.default_rng(seed)
    size, periods = int(rng.integers(5, 9)), int(rng.integers(3, 6))
    density, openness = rng.uniform(0.2, 0.6), rng.uniform(0.65, 1)
    lectures = rng.choice(3, size, p=[0.05, 0.6, 0.35]).tolist()
    return make(
        lectures,
        periods,
        [pair for pair in combinations(range(size), 2) if rng.random() < density],
        math.ceil(sum(lectures) / periods) + int(rng.integers(2)),
        rng.integers(3 * size, size=size).tolist(),
        {course: np.flatnonzero(rng.random(periods) < openness) for course in range(size)},
    )


@st.composite
def odd_instances(draw):
    """Anything goes: no courses, lectures, rooms, curricula or open periods."""
    lectures = draw(st.lists(st.integers(0, 3), max_size=5))
    size, periods = len(lectures), draw(st.integers(1, 4))
    courses = st.sets(st.sampled_from(range(size))) if size else st.just(set())
    return make(
        lectures,
        periods,
        draw(st.lists(courses, max_size=3)),
        draw(st.integers(0, 3)),
        draw(st.lists(st.integers(0, 6), min_size=size, max_size=size)),
        {course: draw(st.sets(st.integers(0, periods - 1))) for course in draw(courses)},
    )


instances = odd_instances() | st.integers(0, 2**32).map(random_instance)
