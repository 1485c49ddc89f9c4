"""Feasible with a witness, infeasible with a proof, or unknown: cheap methods first."""

import math
from dataclasses import dataclass, field
from functools import cache
from threading import Event
from typing import Literal, NamedTuple

import numpy as np

from cbctt.solver.arguments import of_type, real_number, stop_event, whole_number
from cbctt.solver.construction import construct
from cbctt.solver.errors import InputError
from cbctt.solver.feasibility.clique import prove_by_clique
from cbctt.solver.feasibility.core import settle_core
from cbctt.solver.feasibility.counting import prove_by_counting
from cbctt.solver.feasibility.effort import Clock, Effort
from cbctt.solver.feasibility.fractional import prove_by_prices
from cbctt.solver.feasibility.local_search import LocalSearch
from cbctt.solver.feasibility.prices import Precision, fit_prices
from cbctt.solver.feasibility.problem import Problem, assign_rooms, make_problem
from cbctt.solver.feasibility.proof import Proof
from cbctt.solver.instance import Course, Instance, Room
from cbctt.solver.kernels.rng import make_rng
from cbctt.solver.timetable import Timetable
from cbctt.solver.validator import validate
from cbctt.solver.wording import amount

VERSION = 1
"""Goes up whenever an instance, budget and seed give another verdict or witness than before."""

CONSTRUCTOR_STEPS_PER_LECTURE = 50
COUNTING_METHODS = ("counting", "matching", "clique")

_BACKSTOP = 1.5
_CLIQUE_SECONDS = 0.04
_FIRST_PASS_SECONDS = 0.4


@dataclass(frozen=True)
class Verdict:
    verdict: Literal["feasible", "infeasible", "unknown"]
    method: str
    """What settled it, or "none"."""
    reason: str
    cpu_seconds: float
    """Without imports and compiling."""
    witness: Timetable | None = field(default=None, repr=False)
    """A timetable that the validator has accepted, if feasible."""
    courses: tuple[str, ...] = field(default=(), repr=False)
    """If infeasible, courses that have no timetable even when all others are left out."""

    @property
    def is_settled_by_counting(self) -> bool:
        return self.method in COUNTING_METHODS

    @property
    def is_constructed(self) -> bool:
        """The paper's label: whether Müller's constructor found a timetable within its steps."""
        return self.method == "constructor"


class _Witness(NamedTuple):
    method: str
    timetable: Timetable


def check(
    instance: Instance, seconds: float = 10, seed: int = 0, *, stop: Event | None = None
) -> Verdict:
    """Settle whether an instance has a timetable, with about `seconds` of CPU time at most.

    It releases the GIL. Setting `stop` from another thread ends it early, as unknown.
    """
    seconds, seed = real_number(seconds, "seconds"), whole_number(seed, "the seed")
    if not 0 < seconds < math.inf:
        raise InputError(f"the seconds for a check must be a number above 0, not {seconds}")
    clock = Clock(_BACKSTOP * seconds, stop_event(stop))
    form = of_type(instance, Instance, "the instance").canonical
    outcome = prove_by_counting(form) or _search(instance, seed, Effort(seconds, clock))
    if isinstance(outcome, Proof):
        courses = tuple(sorted(form.courses[course].name for course in outcome.courses))
        return Verdict("infeasible", outcome.method, outcome.reason, clock.seconds, courses=courses)
    if isinstance(outcome, str):
        return Verdict("unknown", "none", outcome, clock.seconds)
    validation = validate(instance, outcome.timetable)
    if not validation.is_feasible:
        raise RuntimeError(
            f"{outcome.method} claims a timetable for {instance.name} with seed {seed}, "
            f"but the validator finds {validation.figures}"
        )
    reason = "a timetable was found that breaks no hard constraint"
    return Verdict("feasible", outcome.method, reason, clock.seconds, outcome.timetable)


def _search(given: Instance, seed: int, effort: Effort) -> Proof | _Witness | str:
    """A proof, a witness, or how far the search came."""
    instance = given.canonical
    if not instance.lectures:
        return _Witness("constructor", ())
    with effort.clock.paused():
        _load_kernels()
    problem = make_problem(instance)
    if proof := prove_by_clique(instance, problem, effort.part(0.25, at_most=_CLIQUE_SECONDS)):
        return proof
    if timetable := _construct(given, seed, effort.clock):
        return _Witness("constructor", timetable)
    search = LocalSearch(problem, make_rng(seed))
    # A short first pass keeps what is easy for a later method from waiting on an earlier one.
    outcome = _deepen(instance, problem, search, seed, effort.part(0.15, _FIRST_PASS_SECONDS))
    outcome = outcome or _deepen(instance, problem, search, seed, effort)
    if outcome:
        return outcome
    if effort.clock.stop.is_set():
        return "the check was stopped"
    return (
        "neither a timetable nor a proof was found in time; the best attempt left "
        f"{search.fewest_missing} of {amount(instance.lectures, 'lecture')} unplaced"
    )


def _construct(instance: Instance, seed: int, clock: Clock) -> Timetable | None:
    """The constructor leaves most of the time to the other methods."""
    max_steps = CONSTRUCTOR_STEPS_PER_LECTURE * instance.lectures
    return construct(
        instance, seed, max_steps, lambda: clock.is_up or clock.seconds >= clock.limit / 3
    )


def _deepen(
    instance: Instance, problem: Problem, search: LocalSearch, seed: int, effort: Effort
) -> Proof | _Witness | None:
    is_taught = search.run(effort.part(0.25))
    if is_taught is not None:
        return _Witness("local search", assign_rooms(instance, problem, is_taught))
    if proof := prove_by_prices(instance, problem, make_rng(seed), effort.part(0.85)):
        return proof
    found = settle_core(instance, problem, search.hardest_first(), seed, effort.part(0.5))
    if isinstance(found, np.ndarray):
        return _Witness("cp-sat", assign_rooms(instance, problem, found))
    return found


@cache
def _load_kernels() -> None:
    """Call each kernel once, so that no check pays for compiling or loading it."""
    lone = Instance("lone", 1, 1, (Course("c", "t", 1, 1, 1),), (Room("r", 1),), ())
    problem, effort = make_problem(lone), Effort(1, Clock(math.inf, Event()))
    construct(lone, 0, 1)
    prove_by_clique(lone, problem, effort)
    LocalSearch(problem, make_rng(0)).run(effort)
    fit_prices(problem, problem.lectures, Precision(1, 1), make_rng(0), effort)
