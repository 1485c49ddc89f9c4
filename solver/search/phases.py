"""Hill climbing, great deluge, simulated annealing and the perturbation.

Each sets a rule and walks to its next event: a cooling, a time-out, a new best cost.
"""

import math
from collections.abc import Callable
from typing import NoReturn

from cbctt.solver.kernels.trail import UNLIMITED
from cbctt.solver.kernels.walk import Rule, to_thresholds
from cbctt.solver.search.driver import Search
from cbctt.solver.search.parameters import Annealing, GreatDeluge, HillClimbing, Perturbation

_MAX_EXPONENT = 100
_ITERATIONS_PER_TEMPERATURE = 20_000


def hill_climb(
    search: Search, settings: HillClimbing, is_strict: bool, last_gain: Callable[[], int]
) -> None:
    """Descend until `settings.max_idle` iterations pass after the one that `last_gain` names."""
    rule = Rule(to_thresholds(settings.weights), scan_most=0, accept_most=-1 if is_strict else 0)
    start = search.iterations
    while (left := max(start, last_gain()) + int(settings.max_idle) - search.iterations) > 0:
        search.walk(rule, left)


def perturb(search: Search, settings: Perturbation, first_cost: int) -> None:
    """Make random moves that do not improve, until the cost is some way back to `first_cost`."""
    # Rounding keeps 0.1 × 30 from coming to just over 3.
    rise = math.ceil(round(settings.strength * (first_cost - search.cost), 9))
    rule = Rule(
        to_thresholds(settings.weights),
        accept_least=0,
        accept_most=UNLIMITED,
        stop_from=search.cost + rise,
    )
    search.walk(rule, int(settings.max_iterations))


class Deluge:
    """The great deluge. Each phase that follows no new best cost starts higher and ends lower."""

    def __init__(self, search: Search, settings: GreatDeluge) -> None:
        self._search = search
        self._settings = settings
        self._best_costs: list[int] = []
        """The best cost at the end of each phase."""

    def run_phase(self) -> None:
        search, settings = self._search, self._settings
        decay = 1 - 1 / settings.decay_iterations
        rule = Rule(to_thresholds(settings.weights), bound_decay=decay)
        search.bound = max(
            settings.upper_ratio ** max(1, self._idle_phases()) * search.best_cost,
            search.best_cost + settings.least_margin if self._best_costs else 0,
        )
        while True:
            floor = settings.lower_ratio ** (1 + self._idle_phases()) * search.best_cost
            left = UNLIMITED
            if floor > 0:
                left = math.floor(math.log(floor / search.bound, decay)) + 1
            # A new best cost moves the floor, so the walk stops for one.
            if not search.walk(rule._replace(stop_below=search.best_cost), left):
                break
        search.bound = -math.inf
        self._best_costs.append(search.best_cost)

    def _idle_phases(self) -> int:
        return self._best_costs[-_MAX_EXPONENT:].count(self._search.best_cost)


class Annealer:
    """Simulated annealing. The temperature and the time to the next cooling outlast a phase."""

    def __init__(self, search: Search, settings: Annealing) -> None:
        self._search = search
        self._settings = settings
        instance = search.instance
        domain_sizes = len(instance.rooms) * sum(
            course.lectures * periods.bit_count()
            for course, periods in zip(instance.courses, instance.open_periods, strict=True)
        )
        self._step = max(1, round(settings.step_length * domain_sizes))
        self._until_cooling = self._step
        self.temperature = float(settings.temperature)

    def run_phase(self) -> None:
        """Cool until the best cost stalls, then reheat."""
        search, settings = self._search, self._settings
        thresholds = to_thresholds(settings.weights)
        if settings.fills_budget:
            self._cool_to_the_end(thresholds)
        start, patience = search.iterations, math.ceil(settings.idle_steps * self._step)
        while (left := max(start, search.best_at) + patience - search.iterations) > 0:
            iterations = min(left, self._until_cooling)
            search.walk(Rule(thresholds, temperature=self.temperature), iterations)
            self._until_cooling -= iterations
            if self._until_cooling == 0:
                self.temperature *= settings.cooling_rate
                self._until_cooling = self._step
        self.temperature /= settings.cooling_rate ** (settings.idle_steps * settings.reheat_ratio)

    def _cool_to_the_end(self, thresholds: tuple[int, ...]) -> NoReturn:
        """Only the budget's end stops this."""
        search, start = self._search, self._search.spent_share
        ratio = self._settings.last_temperature / self.temperature
        while True:
            done = min(1, (search.spent_share - start) / (1 - start)) if start < 1 else 1
            rule = Rule(thresholds, temperature=self.temperature * ratio**done)
            search.walk(rule, _ITERATIONS_PER_TEMPERATURE)
