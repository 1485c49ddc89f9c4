"""Builds an instance with given features, making every other choice uniformly."""

import numpy as np
from numpy.typing import NDArray

from cbctt.solver.errors import InputError
from cbctt.solver.generator.features import Features
from cbctt.solver.instance import Course, Curriculum, Instance, Room


def build_uniform(features: Features, rng: np.random.Generator, name: str) -> Instance:
    if not features.is_consistent:
        raise InputError(f"no instance has {features}")
    cells = rng.choice(
        features.courses * features.periods, features.unavailabilities, replace=False
    )
    seats = _span(rng, features.rooms, features.min_room_size, features.max_room_size)
    return Instance(
        name=name,
        title=name,
        days=features.days,
        periods_per_day=features.periods_per_day,
        courses=_courses(features, rng),
        rooms=tuple(map(Room, numbered("r", features.rooms), seats.tolist())),
        curricula=_curricula(features, rng),
        unavailabilities=np.column_stack(np.divmod(np.sort(cells), features.periods)),
    )


def _courses(features: Features, rng: np.random.Generator) -> tuple[Course, ...]:
    lectures = _split(
        rng,
        features.lectures,
        features.courses,
        features.min_lectures_per_course,
        features.max_lectures_per_course,
    )
    courses_per_teacher = _split(
        rng,
        features.courses,
        features.teachers,
        features.min_courses_per_teacher,
        features.max_courses_per_teacher,
    )
    teachers = rng.permutation(np.repeat(numbered("t", features.teachers), courses_per_teacher))
    min_days = rng.integers(
        np.minimum(lectures, 1), np.minimum(lectures, features.days), endpoint=True
    )
    students = rng.integers(
        features.min_room_size, features.max_room_size, features.courses, endpoint=True
    )
    columns = (column.tolist() for column in (teachers, lectures, min_days, students))
    return tuple(map(Course, numbered("c", features.courses), *columns))


def _curricula(features: Features, rng: np.random.Generator) -> tuple[Curriculum, ...]:
    most = features.max_courses_per_curriculum
    sizes = _span(rng, features.curricula, features.min_courses_per_curriculum, most)
    # Floyd's sampling without replacement, one step for all curricula at once. The places that a
    # small curriculum does not use hold a number that sorts last.
    members = np.full((features.curricula, most), features.courses)
    for step in range(most):
        rows = np.flatnonzero(sizes > step)
        highest = features.courses - sizes[rows] + step
        drawn = rng.integers(highest, endpoint=True)
        is_taken = (members[rows, :step] == drawn[:, None]).any(axis=1)
        members[rows, step] = np.where(is_taken, highest, drawn)
    members.sort(axis=1)
    courses = (
        tuple(row[:size]) for row, size in zip(members.tolist(), sizes.tolist(), strict=True)
    )
    return tuple(map(Curriculum, numbered("q", features.curricula), courses))


def _span(rng: np.random.Generator, size: int, least: int, most: int) -> NDArray[np.int64]:
    """Uniform numbers whose minimum and maximum are exactly these."""
    values = rng.integers(least, most, size, endpoint=True)
    values[:2] = (least, most)[:size]
    return rng.permutation(values)


def _split(
    rng: np.random.Generator, total: int, size: int, least: int, most: int
) -> NDArray[np.int64]:
    """Numbers with this sum, minimum and maximum. Each spare unit takes a free place at random."""
    values = np.full(size, least, np.int64)
    values[:1] = most
    if size > 2:
        places = np.full(size - 2, most - least)
        values[2:] += rng.multivariate_hypergeometric(places, total - int(values.sum()))
    return rng.permutation(values)


def numbered(prefix: str, size: int) -> list[str]:
    width = len(str(size))
    return [f"{prefix}{number:0{width}}" for number in range(size)]
