"""A timetable: where and when each lecture is given."""

from typing import NamedTuple, TypeAlias

from cbctt.solver.arguments import items_of, of_type, record, whole_number
from cbctt.solver.errors import InputError, quoted, suggest
from cbctt.solver.instance import LIMITS, Instance


class Lecture(NamedTuple):
    course: str
    room: str
    day: int
    slot: int


Timetable: TypeAlias = tuple[Lecture, ...]


def as_timetable(rows: object) -> Timetable:
    """A timetable from any rows of course, room, day and slot that a caller has."""
    return tuple(map(_lecture, items_of(rows, "a timetable")))


def _lecture(row: object) -> Lecture:
    course, room, day, slot = lecture = record(row, Lecture)
    is_plain = type(course) is type(room) is str and type(day) is type(slot) is int
    if is_plain and abs(day) + abs(slot) <= LIMITS["periods"]:
        return lecture
    return Lecture(
        str(of_type(course, str, "a lecture's course")),
        str(of_type(room, str, "a lecture's room")),
        whole_number(day, "a lecture's day", 0, LIMITS["days"]),
        whole_number(slot, "a lecture's slot", 0, LIMITS["periods per day"]),
    )


class Locator:
    """Finds a lecture's course, room and period in an instance."""

    def __init__(self, instance: Instance) -> None:
        self._instance = of_type(instance, Instance, "the instance")
        self._courses = {course.name: index for index, course in enumerate(instance.courses)}
        self._rooms = {room.name: index for index, room in enumerate(instance.rooms)}

    def __call__(self, lecture: Lecture) -> tuple[int, int, int]:
        instance = self._instance
        course, room, day, slot = lecture
        for what, name, known in (("course", course, self._courses), ("room", room, self._rooms)):
            if name not in known:
                hint = suggest(name, known)
                raise InputError(f"{instance.name} has no {what} {quoted(name)}{hint}")
        period = period_at(day, slot, instance.days, instance.periods_per_day)
        return self._courses[course], self._rooms[room], period


def period_at(day: int, slot: int, days: int, periods_per_day: int) -> int:
    """The period of a day and slot, which must lie within the week."""
    if not 0 <= day < days:
        raise InputError(f"there is no day {day}: days run from 0 to {days - 1}")
    if not 0 <= slot < periods_per_day:
        raise InputError(f"there is no slot {slot}: slots run from 0 to {periods_per_day - 1}")
    return day * periods_per_day + slot
