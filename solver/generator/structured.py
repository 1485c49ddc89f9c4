"""Builds faculties: departments with overlapping curricula, their teachers and their rooms."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cbctt.solver.errors import InputError
from cbctt.solver.generator.calendars import draw_availability
from cbctt.solver.generator.curricula import grow_faculty
from cbctt.solver.generator.drawing import Dice
from cbctt.solver.generator.planting import plant_timetable
from cbctt.solver.generator.profile import Department, Profile, Rates, learn_profile
from cbctt.solver.generator.sizes import draw_sizes
from cbctt.solver.generator.staffing import draw_teachers, draw_teachings
from cbctt.solver.generator.uniform import numbered
from cbctt.solver.instance import LIMITS, Course, Curriculum, Instance, Room
from cbctt.solver.realism.copies import NEAR_COPY, likeness, sign

_DRAWS = 8
_NEIGHBOURS = 3
_MAX_BLEND = 0.5
_FACULTY_SPREAD = 0.12
_DEPARTMENT_SPREAD = 0.2


class StructuredModel:
    def __init__(self, reference: Sequence[Instance]) -> None:
        self._profiles = [learn_profile(each) for each in reference if each.lectures]
        if not self._profiles:
            raise InputError("the structured generator needs a reference instance with a lecture")
        self._neighbours = _find_neighbours(self._profiles)
        self._signatures = [sign(each) for each in reference]

    def __len__(self) -> int:
        return len(self._profiles)

    def build(self, index: int, rng: np.random.Generator, name: str) -> Instance:
        """An instance from a profile between the one at `index` and a neighbour.

        A small or very regular faculty can come out like a real one by chance. It is drawn again.
        """
        dice = Dice(rng)
        draws = []
        for _ in range(_DRAWS):
            instance = self._draw(index, dice, name)
            own = sign(instance)
            draws.append((max(likeness(own, other) for other in self._signatures), instance))
            if draws[-1][0] < NEAR_COPY:
                break
        return min(draws, key=lambda draw: draw[0])[1]

    def _draw(self, index: int, dice: Dice, name: str) -> Instance:
        base, neighbour = self._profiles[index], self._profiles[dice.pick(self._neighbours[index])]
        blend = _MAX_BLEND * dice.uniform()
        profile = base._replace(rates=_blend(base.rates, neighbour.rates, blend))
        return _build(profile, _plan_departments(profile, neighbour, blend, dice), dice, name)


def _find_neighbours(profiles: Sequence[Profile]) -> list[list[int]]:
    """For each profile, the nearest others. A lone profile is its own neighbour."""
    points = np.log(
        [
            (
                each.rates.courses,
                each.periods,
                each.rates.room_occupancy,
                len(each.students) / each.rates.courses,
                len(each.teachers) / each.rates.courses,
                (1 + sum(len(own.steps) for own in each.departments)) / each.rates.courses,
            )
            for each in profiles
        ]
    )
    points /= np.maximum(points.std(axis=0), 0.01)
    neighbours = []
    for index, point in enumerate(points):
        # Rounding keeps a tie a tie, whatever a machine's logarithm does in the last digit.
        order = np.argsort(np.abs(points - point).sum(axis=1).round(6), kind="stable")
        neighbours.append(order[order != index][:_NEIGHBOURS].tolist() or [index])
    return neighbours


def _blend(base: Rates, neighbour: Rates, share: float) -> Rates:
    mixed = Rates(*(a + share * (b - a) for a, b in zip(base, neighbour, strict=True)))
    return mixed._replace(courses=base.courses * (neighbour.courses / base.courses) ** share)


def _plan_departments(
    profile: Profile, neighbour: Profile, blend: float, dice: Dice
) -> list[tuple[Department, float]]:
    """The departments to draw from, and how many times its model's size each is to have."""
    own = profile.departments
    courses = profile.rates.courses * dice.factor(_FACULTY_SPREAD)
    growth = courses / sum(len(each.teachings) for each in own)
    by_size = sorted(range(len(own)), key=lambda index: len(own[index].teachings))
    count = max(dice.round(len(own) * growth), 1)
    models = [own[index] for index in sorted([*dice.spaced(by_size, count)[:-1], by_size[-1]])]
    # Lectures and unavailabilities mean something else in a week of another shape.
    if neighbour[:2] == profile[:2]:
        models = [
            _counterpart(each, neighbour, dice) if dice.uniform() < blend else each
            for each in models
        ]
    scale = courses / sum(len(each.teachings) for each in models)
    return [(each, scale * dice.factor(_DEPARTMENT_SPREAD)) for each in models]


def _counterpart(department: Department, profile: Profile, dice: Dice) -> Department:
    """A department of `profile` that has about as many courses, and is as linked to others."""

    def difference(other: Department) -> tuple[bool, int]:
        sizes = len(other.teachings), len(department.teachings)
        return other.is_linked != department.is_linked, max(sizes) - min(sizes)

    return min((dice.pick(profile.departments) for _ in range(16)), key=difference)


def _build(
    profile: Profile, plan: Sequence[tuple[Department, float]], dice: Dice, name: str
) -> Instance:
    faculty = grow_faculty(plan, dice)
    teachings = draw_teachings(faculty, profile, dice)
    wanted = [min(each.lectures, profile.periods) for each in teachings]
    if (total := sum(wanted)) > LIMITS["lectures"]:
        wanted = [each * LIMITS["lectures"] // total for each in wanted]
    teachers = draw_teachers(faculty, wanted, profile, dice)
    is_available = draw_availability(faculty, teachings, teachers, profile, dice)
    full_rooms = sum(wanted) / profile.periods
    rooms = max(round(full_rooms / profile.rates.room_occupancy), math.ceil(full_rooms), 1)
    rooms = min(rooms, LIMITS["rooms"])
    curricula = faculty.catalogue.curricula
    is_taught = plant_timetable(wanted, [*teachers, *curricula], is_available, rooms, dice)
    is_available = _reopen(is_available, is_taught, profile.days)
    lectures = is_taught.sum(axis=1).tolist()
    seats, students = draw_sizes(faculty, lectures, rooms, profile, dice)
    open_days = is_available.reshape(len(lectures), profile.days, -1).any(axis=2).sum(axis=1)
    min_days = np.minimum([each.min_days for each in teachings], np.minimum(lectures, open_days))

    # A course that lost all its lectures goes. The shuffle hides the order of growth.
    order = dice.shuffled([c for c in range(faculty.courses) if lectures[c] or not wanted[c]])
    position = {course: index for index, course in enumerate(order)}
    staff = zip(numbered("t", len(teachers)), dice.shuffled(teachers), strict=True)
    teacher_of = {course: teacher for teacher, own in staff for course in own}
    members = [tuple(sorted(position[c] for c in own if c in position)) for own in curricula]
    members = [own for own in members if own]
    return Instance(
        name=name,
        title=name,
        days=profile.days,
        periods_per_day=profile.periods_per_day,
        courses=tuple(
            Course(label, teacher_of[c], lectures[c], int(min_days[c]), students[c])
            for label, c in zip(numbered("c", len(order)), order, strict=True)
        ),
        rooms=tuple(map(Room, numbered("r", rooms), seats)),
        curricula=tuple(map(Curriculum, numbered("q", len(members)), members)),
        unavailabilities=np.argwhere(~is_available[order]),
    )


def _reopen(
    is_available: NDArray[np.bool_], is_taught: NDArray[np.bool_], days: int
) -> NDArray[np.bool_]:
    """Open the whole of each day on which a course is taught in an unavailable period."""
    is_needed = (is_taught & ~is_available).reshape(len(is_taught), days, -1).any(axis=2)
    return is_available | np.repeat(is_needed, is_taught.shape[1] // days, axis=1)
