"""Finds an instance's departments, and counts how each curriculum derives from earlier ones."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from cbctt.solver.instance import Instance


class Loan(NamedTuple):
    """A course that a curriculum takes from elsewhere than its parent."""

    familiarity: float
    """The share of the curriculum's other courses that it already met in some curriculum."""
    uses: int
    """The earlier curricula that have it."""
    is_local: bool
    """Whether the curriculum's own department offers it."""


class Step(NamedTuple):
    """How a curriculum derives from its parent, the earlier one that it shares most with."""

    parent_size: int
    kept: int
    """Courses shared with the parent."""
    core: int
    """Those of them that are among the parent's `kept` most used."""
    uses: int
    """The sum, over the courses shared, of the earlier curricula that have them."""
    loans: tuple[Loan, ...]
    fresh: int
    """Courses that no earlier curriculum has."""
    is_repeat: bool
    """Whether an earlier curriculum has just the same courses."""


class Division(NamedTuple):
    """A department of a real instance. Its first step founds it."""

    steps: list[Step]
    courses: list[int]


class Catalogue:
    """Curricula so far: which courses they use, and which pairs they bring together."""

    def __init__(self) -> None:
        self.curricula: list[list[int]] = []
        self.curricula_of: dict[int, list[int]] = {}
        self._met: dict[int, set[int]] = {}
        self._distinct: set[frozenset[int]] = set()

    def __contains__(self, members: Iterable[int]) -> bool:
        return frozenset(members) in self._distinct

    def add(self, members: list[int]) -> None:
        for course in members:
            self.curricula_of.setdefault(course, []).append(len(self.curricula))
            self._met.setdefault(course, set()).update(members)
        self.curricula.append(members)
        self._distinct.add(frozenset(members))

    def uses(self, courses: Iterable[int]) -> int:
        return sum(len(self.curricula_of[course]) for course in courses)

    def by_use(self, members: list[int]) -> list[int]:
        return sorted(members, key=lambda course: -len(self.curricula_of[course]))

    def familiarity(self, course: int, members: list[int]) -> float:
        return len(self._met[course].intersection(members)) / max(len(members), 1)


def find_departments(instance: Instance) -> list[Division]:
    """A curriculum of mostly fresh courses founds a department. Any other joins its parent's.

    The courses that are in no curriculum make a last department, which has no steps.
    """
    catalogue = Catalogue()
    departments: list[Division] = []
    department_of_course: dict[int, int] = {}
    placed: dict[int, tuple[int, list[int]]] = {}
    for curriculum, parent in _spanning_order(instance):
        courses = instance.curricula[curriculum].courses
        home, inherited = placed.get(parent, (0, []))
        ranked = catalogue.by_use(inherited)
        members = [course for course in ranked if course in courses]
        kept, core = len(members), len(set(ranked[: len(members)]).intersection(members))
        uses = catalogue.uses(members)
        fresh = [course for course in courses if course not in department_of_course]
        if 2 * len(fresh) > len(courses):
            home = len(departments)
            departments.append(Division([], []))
        loans = []
        for course in courses:
            if course in department_of_course and course not in members:
                is_local = department_of_course[course] == home
                familiarity = catalogue.familiarity(course, members)
                loans.append(Loan(familiarity, catalogue.uses([course]), is_local))
                members.append(course)
        departments[home].steps.append(
            Step(len(inherited), kept, core, uses, tuple(loans), len(fresh), courses in catalogue)
        )
        departments[home].courses.extend(fresh)
        department_of_course.update(dict.fromkeys(fresh, home))
        placed[curriculum] = home, members + fresh
        catalogue.add(members + fresh)
    loose = [course for course, own in enumerate(instance.curricula_of) if not own]
    return [*departments, Division([], loose)] if loose else departments


def _spanning_order(instance: Instance) -> Iterator[tuple[int, int]]:
    """Prim's order: next comes the curriculum that shares most with an earlier one, its parent.

    One that shares nothing has the parent -1. Empty curricula are left out.
    """
    curricula_of = [np.array(own, np.int64) for own in instance.curricula_of]
    shared = np.array([0 if each.courses else -1 for each in instance.curricula], np.int16)
    parents = np.full(len(shared), -1)
    for _ in range(np.count_nonzero(shared == 0)):
        curriculum = int(shared.argmax())
        yield curriculum, int(parents[curriculum])
        shared[curriculum] = -1
        touched = [curricula_of[course] for course in instance.curricula[curriculum].courses]
        others, counts = np.unique(np.concatenate(touched), return_counts=True)
        is_closer = (shared[others] >= 0) & (counts > shared[others])
        shared[others[is_closer]] = counts[is_closer]
        parents[others[is_closer]] = curriculum
