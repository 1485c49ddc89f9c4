"""Draws when teachers are away: whole days, and blocks of periods on the others."""

from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray

from cbctt.solver.generator.curricula import Faculty
from cbctt.solver.generator.drawing import Dice
from cbctt.solver.generator.profile import Absence, Profile, Teaching, Week

_PEERS = 3
_TRIES = 12


def draw_availability(
    faculty: Faculty,
    teachings: list[Teaching],
    teachers: list[list[int]],
    profile: Profile,
    dice: Dice,
) -> NDArray[np.bool_]:
    """By course and period: whether the course may be taught then."""
    absences = faculty.deal(lambda model: model.absences, dice)
    for _, courses in faculty.departments:
        _match(absences, teachings, courses, profile.periods_per_day, dice)
    calendar = _Calendar(absences, profile, dice)
    weeks: dict[int, Week] = {}
    for own in teachers:
        # The course that needs the most days sets the week, so that it suits the others too.
        first, *others = sorted(own, key=lambda course: -teachings[course].min_days)
        weeks[first] = week = calendar.draw(absences[first])
        for course in others:
            if dice.uniform() >= profile.rates.same_week:
                week = calendar.draw_other(absences[course], week)
            weeks[course] = week
    slots = range(profile.periods_per_day)
    rows = {
        week: np.array([not day >> slot & 1 for day in week for slot in slots])
        for week in set(weeks.values())
    }
    return np.array([rows[weeks[course]] for course in range(len(teachings))])


def _match(
    absences: list[Absence],
    teachings: list[Teaching],
    courses: range,
    periods_per_day: int,
    dice: Dice,
) -> None:
    """Exchange the absences that leave a course too little of the week for others that do not."""

    def suits(course: int, other: int) -> bool:
        free = [periods_per_day - day.bit_count() for day in absences[other].week]
        lectures, min_days = teachings[course]
        return sum(free) >= lectures and sum(map(bool, free)) >= min_days

    for course in courses:
        for _ in range(_TRIES):
            if suits(course, course):
                break
            other = dice.pick(courses)
            if suits(course, other) and suits(other, course):
                absences[course], absences[other] = absences[other], absences[course]


class _Calendar:
    def __init__(self, absences: list[Absence], profile: Profile, dice: Dice) -> None:
        self._dice = dice
        self._whole_day = (1 << profile.periods_per_day) - 1
        self._weeks = sorted({each.week for each in absences}, key=self._order)
        self._common: dict[Week, Week] = {}
        # Half a course on every day keeps a day that nobody takes off possible.
        self._takers = [
            0.5 + sum(each.week[day] == self._whole_day for each in absences)
            for day in range(profile.days)
        ]

    def draw(self, absence: Absence) -> Week:
        if not absence.is_common:
            return self._vary(absence.week)
        if absence.week not in self._common:
            self._common[absence.week] = self._vary(absence.week)
        return self._common[absence.week]

    def draw_other(self, absence: Absence, taken: Week) -> Week:
        """A week for a teacher's next course that is not the one `taken`, if any will do."""
        week = self.draw(absence)
        return self._vary(self._peer(absence.week)) if week == taken else week

    def _peer(self, week: Week) -> Week:
        """A week with about as many days and periods unavailable."""
        place = bisect_left(self._weeks, self._order(week), key=self._order)
        return self._dice.pick(self._weeks[max(place - _PEERS, 0) : place + _PEERS + 1])

    def _order(self, week: Week) -> tuple[int, int, Week]:
        return week.count(self._whole_day), sum(map(int.bit_count, week)), week

    def _vary(self, model: Week) -> Week:
        """As many days away as `model` has. The others are like its own, or like a peer's."""
        if not any(model):
            return model
        dice, whole_day = self._dice, self._whole_day
        days = range(len(model))
        by_absence = sorted(days, key=lambda day: dice.uniform() / self._takers[day])
        away = by_absence[: model.count(whole_day)]
        peer = self._peer(model)
        week = []
        for day in days:
            if day in away:
                week.append(whole_day)
                continue
            blocks = dice.pick((model, peer))[day]
            if blocks == whole_day:
                blocks = dice.pick([each for each in model if each != whole_day])
            week.append(blocks)
        return tuple(week)
