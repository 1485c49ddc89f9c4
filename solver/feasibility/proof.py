"""A proof that an instance has no timetable, and the wording that proofs share."""

from collections.abc import Sequence
from typing import NamedTuple

from cbctt.solver.instance import Instance

MAX_NAMED = 20


class Proof(NamedTuple):
    method: str
    reason: str
    courses: Sequence[int]
    """Courses that have no timetable even when all others are left out."""


def name_courses(instance: Instance, courses: Sequence[int]) -> str:
    """For example "courses A, B and C". A long list is cut short."""
    names = sorted(instance.courses[course].name for course in courses)
    if len(names) == 1:
        return f"course {names[0]}"
    if len(names) > MAX_NAMED:
        names[MAX_NAMED - 1 :] = [f"{len(names) - MAX_NAMED + 1} others"]
    return f"courses {', '.join(names[:-1])} and {names[-1]}"
