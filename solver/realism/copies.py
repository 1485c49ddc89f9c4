"""Whether one instance is a near copy of another, whatever their names and order."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cbctt.solver.instance import Course, Curriculum, Instance

NEAR_COPY = 0.6
"""The least likeness of a near copy."""

_EDITED = 0.05


class Signatures(NamedTuple):
    """Colours of one round of Weisfeiler-Lehman refinement, and how often each occurs."""

    courses: Counter[Hashable]
    """Lectures, minimum days, number of curricula, and unavailable periods with the days sorted."""
    curricula: Counter[Hashable]
    """The lectures and the number of curricula of each of its courses."""


def sign(instance: Instance) -> Signatures:
    """Students are left out, so that a copy with rescaled class sizes is still a copy."""
    colours = [
        (course.lectures, len(own))
        for course, own in zip(instance.courses, instance.curricula_of, strict=True)
    ]
    weeks = instance.is_available.reshape(len(colours), instance.days, instance.periods_per_day)
    return Signatures(
        Counter(
            (colour, course.min_days, *sorted(day.tobytes() for day in week))
            for colour, course, week in zip(colours, instance.courses, weeks, strict=True)
        ),
        Counter(
            tuple(sorted(colours[course] for course in each.courses)) for each in instance.curricula
        ),
    )


def likeness(first: Signatures, second: Signatures) -> float:
    """From 0 to 1: the mean overlap of the courses and of the curricula, where there are any."""
    overlaps = [_overlap(a, b) for a, b in zip(first, second, strict=True) if a or b]
    return sum(overlaps) / len(overlaps) if overlaps else 1.0


def _overlap(first: Counter[Hashable], second: Counter[Hashable]) -> float:
    """The share of all items that have a partner of their colour on the other side (Dice)."""
    shared = sum(min(first[colour], second[colour]) for colour in first.keys() & second.keys())
    return 2 * shared / (first.total() + second.total())


def disguise(instance: Instance, rng: np.random.Generator) -> Instance:
    """A near copy, with new names in a new order.

    5% of the courses take another's teacher, figures and unavailabilities, and 5% of the curricula
    exchange a course for another.
    """

    def some(size: int) -> list[int]:
        return [int(each) for each in rng.permutation(size)[: round(_EDITED * size)]]

    size = len(instance.courses)
    order = rng.permutation(size)
    position = np.argsort(order).tolist()
    order[some(size)] = some(size)
    groups = [[position[course] for course in each.courses] for each in instance.curricula]
    for members in (groups[index] for index in some(len(groups))):
        if 0 < len(members) < size:
            members[rng.integers(len(members))] = int(rng.choice(np.delete(range(size), members)))
    shuffled = (tuple(groups[index]) for index in rng.permutation(len(groups)))
    return replace(
        instance,
        courses=tuple(
            Course(f"c{index}", *instance.courses[course][1:]) for index, course in enumerate(order)
        ),
        curricula=tuple(Curriculum(f"q{index}", own) for index, own in enumerate(shuffled)),
        unavailabilities=np.argwhere(~instance.is_available[order]),
        forbidden_rooms=instance.forbidden_rooms[:0],
    )
