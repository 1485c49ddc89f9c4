"""Scores a timetable from scratch, by the rules of ITC-2007 track 3."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from cbctt.solver.errors import InputError
from cbctt.solver.instance import Instance
from cbctt.solver.timetable import Lecture, Locator, Timetable, as_timetable

MIN_WORKING_DAYS_WEIGHT = 5
COMPACTNESS_WEIGHT = 2

MAX_VIOLATIONS = 2_500_000
"""More than any feasible timetable has, within the limits on instances."""

HARD_CONSTRAINTS = ("lecture", "conflict", "availability", "room_occupation")
SOFT_CONSTRAINTS = ("room_capacity", "min_working_days", "compactness", "room_stability")


class Violation(NamedTuple):
    """What is broken, and where. Courses and curricula are positions in the instance."""

    constraint: str
    amount: int
    """How many times a hard constraint is broken, or the weighted cost of a soft one."""
    description: str
    courses: tuple[int, ...] = ()
    period: int | None = None
    """With courses, it singles out their lectures. None if the fault lies with the whole course."""
    curriculum: int | None = None


@dataclass(frozen=True)
class Validation:
    violations: tuple[Violation, ...]
    warnings: tuple[str, ...]
    """Lines that repeat a course and period. The official validator skips them, as we do."""
    lectures: Timetable
    """The lines that count."""

    def total(self, *constraints: str) -> int:
        return sum(amount for name, amount in self._totals.items() if name in constraints)

    @cached_property
    def _totals(self) -> dict[str, int]:
        totals = dict.fromkeys(HARD_CONSTRAINTS + SOFT_CONSTRAINTS, 0)
        for each in self.violations:
            totals[each.constraint] += each.amount
        return totals

    @property
    def is_feasible(self) -> bool:
        return self.total(*HARD_CONSTRAINTS) == 0

    @property
    def cost(self) -> int:
        return self.total(*SOFT_CONSTRAINTS)

    @property
    def costs(self) -> dict[str, int]:
        """The weighted parts of the cost."""
        return {f"{name}_cost": self.total(name) for name in SOFT_CONSTRAINTS}

    @property
    def figures(self) -> dict[str, int]:
        """The official validator's eight figures."""
        return {f"{name}_violations": self.total(name) for name in HARD_CONSTRAINTS} | self.costs

    def __repr__(self) -> str:
        return f"<Validation is_feasible={self.is_feasible} cost={self.cost}>"


def validate(instance: Instance, timetable: Timetable) -> Validation:
    """Every violation of a hard or soft constraint, in the instance's own names."""
    week = _Week(instance, as_timetable(timetable))
    found = chain(
        week.lectures(),
        week.conflicts(),
        week.availability(),
        week.room_occupation(),
        week.room_capacity(),
        week.min_working_days(),
        week.compactness(),
        week.room_stability(),
    )
    violations = tuple(islice(found, MAX_VIOLATIONS + 1))
    if len(violations) > MAX_VIOLATIONS:
        raise InputError(f"the timetable passes the limit of {MAX_VIOLATIONS:,} violations")
    return Validation(violations, tuple(week.warnings), tuple(week.counted))


class _Week:
    """A timetable laid out by course and by period, with one method for each constraint."""

    def __init__(self, instance: Instance, timetable: Timetable) -> None:
        locate = Locator(instance)
        self.instance = instance
        self.rooms_of: list[dict[int, int]] = [{} for _ in instance.courses]
        self.courses_in: list[list[int]] = [[] for _ in range(instance.periods)]
        self.warnings: list[str] = []
        self.counted: list[Lecture] = []
        for lecture in timetable:
            course, room, period = locate(lecture)
            if period in self.rooms_of[course]:
                self.warnings.append(
                    f"course {self._name(course)} is listed again {self._when(period)}; "
                    "only the first line counts"
                )
            else:
                self.rooms_of[course][period] = room
                self.courses_in[period].append(course)
                self.counted.append(lecture)

    def lectures(self) -> Iterator[Violation]:
        for index, course in enumerate(self.instance.courses):
            rooms = self.rooms_of[index]
            if gap := abs(len(rooms) - course.lectures):
                text = f"course {course.name} needs {course.lectures} lectures and has {len(rooms)}"
                yield Violation("lecture", gap, text, (index,))

    def conflicts(self) -> Iterator[Violation]:
        conflicts = self.instance.conflicts
        for period, courses in enumerate(self.courses_in):
            present = sum(1 << course for course in courses)
            for first in sorted(courses):
                present ^= 1 << first
                rivals = conflicts[first] & present
                while rivals:
                    second = (rivals & -rivals).bit_length() - 1
                    rivals ^= 1 << second
                    text = (
                        f"courses {self._name(first)} and {self._name(second)} share "
                        f"{self._shared(first, second)} and both meet {self._when(period)}"
                    )
                    yield Violation("conflict", 1, text, (first, second), period)

    def availability(self) -> Iterator[Violation]:
        for course, period, _ in self._placements():
            if not self.instance.is_available[course, period]:
                text = f"course {self._name(course)} is not available {self._when(period)}"
                yield Violation("availability", 1, text, (course,), period)

    def room_occupation(self) -> Iterator[Violation]:
        occupants = defaultdict(list)
        for course, period, room in self._placements():
            occupants[period, room].append(course)
        for (period, room), courses in occupants.items():
            if len(courses) > 1:
                names = " and ".join(map(self._name, courses))
                text = f"room {self.instance.rooms[room].name} holds {names} {self._when(period)}"
                yield Violation("room_occupation", len(courses) - 1, text, tuple(courses), period)

    def room_capacity(self) -> Iterator[Violation]:
        for course_index, period, room_index in self._placements():
            course, room = self.instance.courses[course_index], self.instance.rooms[room_index]
            if course.students > room.seats:
                text = (
                    f"room {room.name} seats {room.seats} of the {course.students} students of "
                    f"course {course.name} {self._when(period)}"
                )
                cost = course.students - room.seats
                yield Violation("room_capacity", cost, text, (course_index,), period)

    def min_working_days(self) -> Iterator[Violation]:
        for index, course in enumerate(self.instance.courses):
            days = len({period // self.instance.periods_per_day for period in self.rooms_of[index]})
            if days < course.min_days:
                text = f"course {course.name} should meet on {course.min_days} days, not {days}"
                cost = MIN_WORKING_DAYS_WEIGHT * (course.min_days - days)
                yield Violation("min_working_days", cost, text, (index,))

    def compactness(self) -> Iterator[Violation]:
        slots = self.instance.periods_per_day
        when = [self._when(period) for period in range(self.instance.periods)]
        for curriculum, (name, courses) in enumerate(self.instance.curricula):
            load = Counter(chain.from_iterable(self.rooms_of[course] for course in courses))
            for period in sorted(load):
                has_before = period % slots > 0 and period - 1 in load
                has_after = period % slots < slots - 1 and period + 1 in load
                if not has_before and not has_after:
                    text = f"curriculum {name} has an isolated lecture {when[period]}"
                    cost = COMPACTNESS_WEIGHT * load[period]
                    yield Violation("compactness", cost, text, (), period, curriculum)

    def room_stability(self) -> Iterator[Violation]:
        for course, rooms in enumerate(self.rooms_of):
            names = sorted({self.instance.rooms[room].name for room in rooms.values()})
            if len(names) > 1:
                text = f"course {self._name(course)} uses {len(names)} rooms: {', '.join(names)}"
                yield Violation("room_stability", len(names) - 1, text, (course,))

    def _placements(self) -> Iterator[tuple[int, int, int]]:
        for course, rooms in enumerate(self.rooms_of):
            for period, room in sorted(rooms.items()):
                yield course, period, room

    def _shared(self, first: int, second: int) -> str:
        instance = self.instance
        if instance.courses[first].teacher == instance.courses[second].teacher:
            return f"teacher {instance.courses[first].teacher}"
        shared = set(instance.curricula_of[first]).intersection(instance.curricula_of[second])
        return f"curriculum {instance.curricula[min(shared)].name}"

    def _name(self, course: int) -> str:
        return self.instance.courses[course].name

    def _when(self, period: int) -> str:
        day, slot = divmod(period, self.instance.periods_per_day)
        return f"on day {day}, slot {slot}"
