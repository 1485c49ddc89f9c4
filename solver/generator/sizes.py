"""Draws the rooms' sizes, and class sizes that follow them."""

import numpy as np

from cbctt.solver.generator.curricula import Faculty
from cbctt.solver.generator.drawing import Dice
from cbctt.solver.generator.profile import Profile
from cbctt.solver.instance import LIMITS

_BUILDING_SPREAD = 0.15
_ROOM_SPREAD = 0.05


def draw_sizes(
    faculty: Faculty, lectures: list[int], rooms: int, profile: Profile, dice: Dice
) -> tuple[list[int], list[int]]:
    """Each room's seats and each course's students.

    The lectures fill the rooms as the profile's do, rank for rank. So there are about as many
    large classes for each large room, and no more students must stand.
    """
    old = np.array(profile.seats or profile.students[-1:])
    seats = old[::-1][(4 * np.arange(rooms) + 1) * len(old) // (4 * rooms)]
    seats[0] = old[-1]
    keys = [
        (rank, dice.uniform())
        for rank in faculty.deal(lambda model: model.size_ranks, dice, stray_share=0)
    ]
    order = sorted(range(len(keys)), key=keys.__getitem__, reverse=True)
    counts = np.array(lectures)[order]
    middles = (np.cumsum(counts) - counts / 2) / max(counts.sum(), 1)
    places = np.minimum(middles * len(profile.students), len(profile.students) - 1).astype(int)
    students = np.zeros(len(order), np.int64)
    students[order] = np.array(profile.students)[::-1][places]

    # One rising map resizes rooms and classes, so a class fits the rooms that it fitted before.
    steps = np.unique([0, *old, max(old[-1], profile.students[-1])])
    factors = [dice.factor(_ROOM_SPREAD) for _ in steps]
    resized = np.sort(steps * np.array(factors) * dice.factor(_BUILDING_SPREAD))
    new_seats, new_students = (
        np.rint(np.interp(each, steps, resized)).clip(max=LIMITS["students"]).astype(int).tolist()
        for each in (seats, students)
    )
    return dice.shuffled(new_seats), new_students
