"""The cost of minimum working days."""

from typing import NamedTuple

import numpy as np

from cbctt.solver.instance import Instance
from cbctt.solver.kernels.bits import assign, pack
from cbctt.solver.kernels.jit import Array, inline
from cbctt.solver.kernels.week import Week
from cbctt.solver.validator import MIN_WORKING_DAYS_WEIGHT


class WorkingDays(NamedTuple):
    load: Array
    """Lectures by course and day."""
    missing: Array
    """Each course's minimum days less its working days; negative when it has days to spare."""
    short_courses: Array
    """One bitset: the courses with days missing."""
    idle_periods: Array
    """For each course, the bitset of periods on the days that it does not use."""


def make_working_days(instance: Instance, week: Week) -> WorkingDays:
    courses = len(instance.courses)
    missing = np.array([course.min_days for course in instance.courses], np.int64)
    return WorkingDays(
        np.zeros((courses, week.days), np.int16),
        missing,
        pack(missing[None] > 0),
        np.tile(np.bitwise_or.reduce(week.by_day), (courses, 1)),
    )


@inline
def working_days_change(days: WorkingDays, course: int, old_day: int, new_day: int) -> int:
    """The change in cost if one of the course's lectures goes from one day to another."""
    lost = (days.load[course, old_day] == 1) & (old_day != new_day)
    gained = days.load[course, new_day] == 0
    missing = days.missing[course]
    return int(MIN_WORKING_DAYS_WEIGHT * (max(0, missing + lost - gained) - max(0, missing)))


@inline
def count_day_load(days: WorkingDays, course: int, day: int, step: int) -> bool:
    """Update only what pricing reads. True if the course starts or stops using the day."""
    before = days.load[course, day]
    days.load[course, day] = before + step
    flip = (before == 0) | (before + step == 0)
    days.missing[course] -= step * flip
    return bool(flip)


@inline
def count_working_day(days: WorkingDays, week: Week, course: int, day: int, step: int) -> None:
    """Add a lecture to a day (`step` 1) or take it out (−1)."""
    flip = count_day_load(days, course, day, step)
    assign(days.short_courses, 0, course, days.missing[course] > 0)
    for word in range(week.by_day.shape[1]):
        days.idle_periods[course, word] ^= week.by_day[day, word] * flip
