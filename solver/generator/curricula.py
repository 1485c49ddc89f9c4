"""Grows curricula department by department: each varies an earlier one."""

from collections.abc import Sequence
from typing import NamedTuple

from cbctt.solver.generator.departments import Catalogue, Loan, Step
from cbctt.solver.generator.drawing import Dice
from cbctt.solver.generator.profile import Department
from cbctt.solver.instance import LIMITS

_CANDIDATES = 8
_TRIES = 4


class Faculty(NamedTuple):
    catalogue: Catalogue
    departments: list[tuple[Department, range]]
    """What each was drawn from, and its courses."""

    @property
    def courses(self) -> int:
        return self.departments[-1][1].stop


class _Scope(NamedTuple):
    """Where a department starts, or a run of departments that share courses."""

    curriculum: int
    course: int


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
        self._seen: set[frozenset[int]] = set()
        self._school = self._department = _Scope(0, 0)

    def add_department(self, steps: list[Step]) -> None:
        self._department = _Scope(len(self.catalogue.curricula), self.courses)
        if not steps[0].kept:
            self._school = self._department
        for index, step in enumerate(steps):
            if (
                self.courses + step.fresh > LIMITS["courses"]
                or len(self.catalogue.curricula) == LIMITS["curricula"]
            ):
                return
            self._add_curriculum(step, self._department if index else self._school)

    def _add_curriculum(self, step: Step, scope: _Scope) -> None:
        is_repeat = step.kept == step.parent_size and not step.loans
        for _ in range(_TRIES):
            members = self._inherit(step, scope)
            for loan in step.loans:
                members += self._borrow(loan, members)
            if step.fresh or is_repeat or frozenset(members) not in self._seen:
                break
        members += range(self.courses, self.courses + step.fresh)
        self.courses += step.fresh
        self._seen.add(frozenset(members))
        self.catalogue.add(members)

    def _inherit(self, step: Step, scope: _Scope) -> list[int]:
        curricula, dice = self.catalogue.curricula, self._dice
        earlier = range(scope.curriculum, len(curricula))
        if not (step.kept and earlier):
            return []
        parent = min(
            (curricula[dice.pick(earlier)] for _ in range(_CANDIDATES)),
            key=lambda each: (max(step.kept - len(each), 0), abs(len(each) - step.parent_size)),
        )
        ranked = self.catalogue.by_use(parent)
        core, electives = dice.shuffled(ranked[: step.kept]), dice.shuffled(ranked[step.kept :])
        members = (core[: step.core] + electives + core[step.core :])[: step.kept]
        for _ in range(step.kept - len(members)):
            members += self._borrow(Loan(1, is_local=True), members)
        return members

    def _borrow(self, loan: Loan, members: list[int]) -> list[int]:
        """A course that is about as familiar with `members` as the loan says, if there is one."""
        catalogue, dice = self.catalogue, self._dice
        scope = self._department if loan.is_local else self._school
        earlier = range(scope.curriculum, len(catalogue.curricula))
        best, least = [], 2.0
        for _ in range(_CANDIDATES if earlier else 0):
            is_known = members and loan.familiarity
            source = catalogue.curricula_of[dice.pick(members)] if is_known else earlier
            others = catalogue.curricula[dice.pick(source)]
            if unused := [course for course in others if course not in members]:
                course = dice.pick(unused)
                miss = abs(catalogue.familiarity(course, members) - loan.familiarity)
                if miss < least:
                    best, least = [course], miss
            if not least:
                break
        return best
