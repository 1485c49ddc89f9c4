"""The proofs that need no search. This module loads no compiler and no solver."""

from collections.abc import Iterator, Sequence

from cbctt.solver.counts import demand
from cbctt.solver.feasibility.matching import find_overload, places
from cbctt.solver.feasibility.proof import Proof, name_courses
from cbctt.solver.instance import Instance
from cbctt.solver.wording import amount


def refute(instance: Instance) -> str | None:
    """Why the instance has no timetable, if counting or matching shows it."""
    proof = prove_by_counting(instance.canonical)
    return proof.reason if proof else None


def prove_by_counting(instance: Instance) -> Proof | None:
    """The simplest proof first, since it is the easiest to act on."""
    if not instance.lectures:
        return None
    return next(_count(instance), None) or next(_match(instance), None)


def groups(instance: Instance) -> Iterator[tuple[str, str, Sequence[int]]]:
    """Sets of courses that cannot share a period: kind, name and courses."""
    for name, courses in sorted(instance.teachers.items()):
        yield "teacher", name, courses
    for name, courses in instance.curricula:
        yield "curriculum", name, courses


def _count(instance: Instance) -> Iterator[Proof]:
    for index, course in enumerate(instance.courses):
        lectures, periods = demand(instance, [index])
        if lectures > periods:
            yield Proof(
                "counting", f"course {course.name} has {shortage(instance, [index])}", [index]
            )
    for kind, name, courses in groups(instance):
        lectures, periods = demand(instance, courses)
        if lectures > periods:
            whose = "their courses" if kind == "teacher" else "its courses"
            reason = f"{kind} {name} has {shortage(instance, courses, whose)}"
            yield Proof("counting", reason, courses)
    rooms = len(instance.rooms)
    if instance.lectures > rooms * instance.periods:
        reason = (
            f"the courses have {amount(instance.lectures, 'lecture')}, but {amount(rooms, 'room')} "
            f"over {amount(instance.periods, 'period')} can hold only {rooms * instance.periods}"
        )
        yield Proof("counting", reason, range(len(instance.courses)))


def _match(instance: Instance) -> Iterator[Proof]:
    for kind, name, courses in groups(instance):
        if overload := find_overload(instance, courses, 1):
            reason = f"{name_courses(instance, overload)} of {kind} {name} have " + shortage(
                instance, overload, "they"
            )
            yield Proof("matching", reason, overload)
    rooms = len(instance.rooms)
    if overload := find_overload(instance, range(len(instance.courses)), rooms):
        reason = (
            f"{name_courses(instance, overload)} have {demand(instance, overload)[0]} lectures, "
            f"but with {amount(rooms, 'room')} the periods open to them can hold only "
            f"{places(instance, overload, rooms)}"
        )
        yield Proof("matching", reason, overload)


def shortage(instance: Instance, courses: Sequence[int], subject: str = "it") -> str:
    """For example "31 lectures, but they can use only 28 periods"."""
    lectures, periods = demand(instance, courses)
    usable = f"only {amount(periods, 'period')}" if periods else "no period"
    return f"{amount(lectures, 'lecture')}, but {subject} can use {usable}"
