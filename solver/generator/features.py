"""The sixteen figures that an artificial instance is built to."""

from typing import NamedTuple

from cbctt.solver.counts import count
from cbctt.solver.instance import LIMITS, Instance


class Features(NamedTuple):
    lectures: int
    courses: int
    days: int
    periods_per_day: int
    rooms: int
    min_lectures_per_course: int
    max_lectures_per_course: int
    teachers: int
    min_courses_per_teacher: int
    max_courses_per_teacher: int
    curricula: int
    min_courses_per_curriculum: int
    max_courses_per_curriculum: int
    min_room_size: int
    max_room_size: int
    unavailabilities: int

    @classmethod
    def of(cls, instance: Instance) -> "Features":
        counts = count(instance)
        return cls(*(getattr(counts, name) for name in cls._fields))

    @property
    def periods(self) -> int:
        return self.days * self.periods_per_day

    @property
    def is_consistent(self) -> bool:
        """Whether some instance within the limits has exactly these features."""
        return (
            min(self) >= 0
            and 1 <= self.periods <= LIMITS["periods"]
            and self.days <= LIMITS["days"]
            and self.periods_per_day <= LIMITS["periods per day"]
            and self.courses <= LIMITS["courses"]
            and self.lectures <= LIMITS["lectures"]
            and self.rooms <= LIMITS["rooms"]
            and self.curricula <= LIMITS["curricula"]
            and self.max_room_size <= LIMITS["students"]
            and self.unavailabilities <= self.courses * self.periods
            and self.max_courses_per_curriculum <= self.courses
            and (self.min_courses_per_teacher >= 1 or self.teachers == 0)
            and _can_span(self.rooms, self.min_room_size, self.max_room_size)
            and _can_span(
                self.curricula, self.min_courses_per_curriculum, self.max_courses_per_curriculum
            )
            and _can_split(
                self.lectures,
                self.courses,
                self.min_lectures_per_course,
                self.max_lectures_per_course,
            )
            and _can_split(
                self.courses,
                self.teachers,
                self.min_courses_per_teacher,
                self.max_courses_per_teacher,
            )
        )

    @property
    def is_overfull(self) -> bool:
        """Whether the figures alone show that the lectures do not fit in the week."""
        return (
            self.lectures > self.rooms * self.periods or self.max_lectures_per_course > self.periods
        )


def _can_span(size: int, least: int, most: int) -> bool:
    """Whether `size` numbers can have this minimum and maximum. Both are 0 for no numbers."""
    if size == 0:
        return least == most == 0
    return least == most if size == 1 else least <= most


def _can_split(total: int, size: int, least: int, most: int) -> bool:
    others = size - 1
    return _can_span(size, least, most) and most + others * least <= total <= least + others * most
