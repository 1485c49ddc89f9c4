"""Grows curricula department by department: each varies an earlier one."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from cbctt.solver.generator.departments import Catalogue, Loan, Step
from cbctt.solver.generator.drawing import Dice
from cbctt.solver.generator.profile import Department
from cbctt.solver.instance import LIMITS

T = TypeVar("T")

_REACH = 0.12
_FRESH_SPREAD = 0.2
_CANDIDATES = 8
_RECENT = 4
_TRIES = 3


class Faculty(NamedTuple):
    catalogue: Catalogue
    departments: list[tuple[Department, range]]
    """What each was drawn from, and its courses."""

    @property
    def courses(self) -> int:
        return self.departments[-1][1].stop

    def deal(
        self, values: Callable[[Department], Sequence[T]], dice: Dice, stray_share: float = 0.15
    ) -> list[T]:
        """For each course, a value of its department: a later one if it is in more curricula.

        A share of the courses then exchange theirs across the faculty.
        """
        uses = self.catalogue.curricula_of
        dealt: dict[int, T] = {}
        for model, courses in self.departments:
            order = sorted(dice.shuffled(courses), key=lambda course: len(uses.get(course, ())))
            dealt.update(
                zip(
                    dice.stirred(order, _REACH), dice.spaced(values(model), len(order)), strict=True
                )
            )
        everyone = range(self.courses)
        strays = [course for course in everyone if dice.uniform() < stray_share]
        dealt.update(zip(strays, dice.shuffled([dealt[course] for course in strays]), strict=True))
        return [dealt[course] for course in everyone]


def grow_faculty(plan: Sequence[tuple[Department, float]], dice: Dice) -> Faculty:
    """One department for each in `plan`, with about so many times its curricula."""
    growth = _Growth(dice)
    departments = []
    for model, scale in plan:
        first = growth.courses
        if model.steps:
            founding, *later = model.steps
            later = later or [founding]
            count = max(dice.round(scale * len(model.steps)) - 1, 0)
            growth.add_department([founding, *dice.spaced(later, count)])
        else:
            growth.courses += max(dice.round(scale * len(model.teachings)), 1)
        growth.courses = min(growth.courses, LIMITS["courses"])
        departments.append((model, range(first, growth.courses)))
    return Faculty(growth.catalogue, departments)


class _Growth:
    def __init__(self, dice: Dice) -> None:
        self.catalogue = Catalogue()
        self.courses = 0
        self._dice = dice
        # The first curriculum of this department, and of the run of departments linked to it.
        self._department = self._school = 0

    def add_department(self, steps: list[Step]) -> None:
        self._department = len(self.catalogue.curricula)
        if not steps[0].kept:
            self._school = self._department
        for index, model in enumerate(steps):
            fresh = self._dice.round(model.fresh * self._dice.factor(_FRESH_SPREAD))
            step = model._replace(fresh=max(fresh, min(model.fresh, 1)))
            if (
                self.courses + step.fresh > LIMITS["courses"]
                or len(self.catalogue.curricula) == LIMITS["curricula"]
            ):
                return
            self._add_curriculum(step, self._department if index else self._school)

    def _add_curriculum(self, step: Step, scope: int) -> None:
        for _ in range(_TRIES):
            members = self._inherit(step, scope)
            for loan in step.loans:
                members += self._borrow(loan, members)
            members += range(self.courses, self.courses + step.fresh)
            if members and (step.is_repeat or members not in self.catalogue):
                self.courses += step.fresh
                self.catalogue.add(members)
                return

    def _inherit(self, step: Step, scope: int) -> list[int]:
        """The best of a few choices of a parent and of courses to keep from it."""
        catalogue, dice = self.catalogue, self._dice
        earlier = range(scope, len(catalogue.curricula))
        best, least = [], math.inf
        for candidate in range(_CANDIDATES if step.kept and earlier else 0):
            parent = catalogue.curricula[
                dice.pick(earlier[-_RECENT:] if candidate % 2 else earlier)
            ]
            ranked = catalogue.by_use(parent)
            core, electives = dice.shuffled(ranked[: step.kept]), dice.shuffled(ranked[step.kept :])
            members = (core[: step.core] + electives + core[step.core :])[: step.kept]
            miss = (
                (step.kept - len(members))
                + _gap(len(parent), step.parent_size)
                + _gap(catalogue.uses(members), step.uses)
            )
            if not (step.fresh or step.loans):
                miss += (members in catalogue) != step.is_repeat
            if miss < least:
                best, least = members, miss
            if not least:
                break
        for _ in range(step.kept - len(best)):
            best += self._borrow(Loan(1, step.uses // step.kept, is_local=True), best)
        return best

    def _borrow(self, loan: Loan, members: list[int]) -> list[int]:
        """The course of a few that fits the loan best, or none if there is none to take."""
        catalogue, dice = self.catalogue, self._dice
        scope = self._department if loan.is_local else self._school
        earlier = range(scope, len(catalogue.curricula))
        best, least = [], math.inf
        for candidate in range(_CANDIDATES if earlier else 0):
            is_known = members and loan.familiarity and candidate < _CANDIDATES - 2
            source = catalogue.curricula_of[dice.pick(members)] if is_known else earlier
            others = catalogue.curricula[dice.pick(source)]
            if unused := [course for course in others if course not in members]:
                course = dice.pick(unused)
                miss = abs(catalogue.familiarity(course, members) - loan.familiarity)
                miss += _gap(catalogue.uses([course]), loan.uses)
                if miss < least:
                    best, least = [course], miss
            if not least:
                break
        return best


def _gap(first: int, second: int) -> float:
    return abs(first - second) / max(first, second, 1)
