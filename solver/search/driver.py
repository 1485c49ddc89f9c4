"""One search in progress: runs the kernels in short chunks and keeps the budget between them."""

import hashlib
import math
import time
from collections.abc import Callable
from copy import deepcopy
from functools import cached_property
from threading import Event
from typing import TypeAlias

import numpy as np

from cbctt.solver.construction import place_lectures
from cbctt.solver.instance import Instance
from cbctt.solver.kernels import trail as trails
from cbctt.solver.kernels.jit import Array
from cbctt.solver.kernels.rng import make_rng
from cbctt.solver.kernels.state import (
    PERIOD,
    ROOM,
    State,
    make_state,
    place_all,
    to_placements,
    to_timetable,
)
from cbctt.solver.kernels.walk import Rule, walk
from cbctt.solver.result import Plateau, Progress
from cbctt.solver.search.budget import Budget
from cbctt.solver.search.costing import cost_of
from cbctt.solver.search.parameters import Construction
from cbctt.solver.timetable import Timetable

_CHUNK_SECONDS = 0.01
_SMALLEST_CHUNK = 64
_CHECKPOINT_GROWTH = 1.1


Step: TypeAlias = Callable[[int], bool]
"""Makes up to so many iterations and counts them on the trail; True if it stopped early."""


class SearchEndedError(Exception):
    """The budget is spent, the target is reached, or the search was told to stop."""


class Search:
    def __init__(
        self, instance: Instance, budget: Budget, seed: int, stop: Event, target: int = -1
    ) -> None:
        self.instance = instance.canonical
        self.budget = budget
        self.progress: list[Progress] = []
        self.plateaus: list[Plateau] = []
        self.is_warm_started = False
        self._started = time.thread_time()
        self._max_seconds = budget.amount if budget.unit == "seconds" else math.inf
        self._max_iterations = trails.UNLIMITED if budget.unit == "seconds" else int(budget.amount)
        self._stop = stop
        self._target = target
        self._checkpoint = _SMALLEST_CHUNK
        self.state = make_state(self.instance)
        self.trail = trails.make_trail(self.state, make_rng(seed))

    @property
    def cpu_seconds(self) -> float:
        return time.thread_time() - self._started

    @property
    def spent_share(self) -> float:
        """How much of the budget is gone."""
        if self._max_seconds < math.inf:
            return min(1.0, self.cpu_seconds / self._max_seconds)
        return self.iterations / self._max_iterations

    @property
    def iterations(self) -> int:
        return self._tally(trails.ITERATIONS)

    @property
    def cost(self) -> int:
        return self._tally(trails.COST)

    @property
    def best_cost(self) -> int:
        return self._tally(trails.BEST_COST)

    @property
    def improved_at(self) -> int:
        """The last iteration that lowered the current cost."""
        return self._tally(trails.IMPROVED_AT)

    @property
    def best_at(self) -> int:
        """The iteration that found the best cost."""
        return self._tally(trails.BEST_AT)

    @property
    def bound(self) -> float:
        return float(self.trail.bound[0])

    @bound.setter
    def bound(self, value: float) -> None:
        self.trail.bound[0] = value

    def timetable(self) -> Timetable:
        return to_timetable(self.instance, self.state, self.state.placements)

    def best_timetable(self) -> Timetable:
        placements = trails.best_placements(self.state, self.trail)
        return to_timetable(self.instance, self.state, placements)

    def state_at(self, placements: Array) -> State:
        """A new state that holds a feasible timetable."""
        state = deepcopy(self._empty_state)
        state.placements[:] = placements
        place_all(state)
        return state

    def start_from(self, timetable: Timetable) -> None:
        """Take a feasible timetable in place of constructing one."""
        self.is_warm_started = True
        self.jump_to(to_placements(self.instance, self.state.week, timetable))

    def jump_to(self, placements: Array) -> None:
        """Go on from another feasible timetable, and keep the best one so far."""
        self.trail.best_placements[:] = trails.best_placements(self.state, self.trail)
        self.state = self.state_at(placements)
        self._count_cost()

    def construct(self, settings: Construction) -> bool:
        """Build the first timetable; False if none was found. Its steps are not iterations."""
        max_idle = settings.max_idle if self._max_seconds == math.inf else math.inf
        fewest, fewest_at = math.inf, 0
        for steps, unplaced in place_lectures(self.instance, self.state, self.trail.rng):
            if unplaced == 0:
                self._count_cost()
                return True
            if unplaced < fewest:
                fewest, fewest_at = unplaced, steps
            if steps - fewest_at >= max_idle or self._is_over(self.cpu_seconds):
                break
        return False

    def walk(self, rule: Rule, iterations: int) -> bool:
        """Walk for some iterations; True if the rule's stop came first."""
        return self.run(lambda chunk: walk(self.state, self.trail, rule, chunk), iterations)

    def run_until(self, step: Step, share: float) -> bool:
        """As `run`, until this share of the budget is spent."""
        if self._max_seconds < math.inf:
            return self.run(step, trails.UNLIMITED, share * self._max_seconds)
        return self.run(step, round(share * self._max_iterations) - self.iterations)

    def run(self, step: Step, iterations: int, until_seconds: float = math.inf) -> bool:
        """Take steps for some iterations, or until a time; True if a step stopped first."""
        now = self.iterations
        end = now + iterations
        deadline = min(until_seconds, self._max_seconds)
        while now < end and (spent := self.cpu_seconds) < until_seconds:
            if now >= self._max_iterations or self._is_over(spent):
                raise SearchEndedError
            pace = now / spent if spent else 0
            chunk = _SMALLEST_CHUNK + int(pace * min(_CHUNK_SECONDS, deadline - spent))
            until = min(now + chunk, end, self._checkpoint, self._max_iterations)
            has_stopped = step(until - now)
            now = self.iterations
            # Checkpoints are counted in iterations, so that the record does not depend on the load.
            if now == self._checkpoint:
                self._checkpoint = int(now * _CHECKPOINT_GROWTH)
                self.note_progress()
            if has_stopped:
                return True
        return False

    def note_progress(self) -> None:
        if not self.progress or self.best_cost < self.progress[-1].cost:
            self.progress.append(Progress(self.iterations, self.cpu_seconds, self.best_cost))

    def note_plateau(self) -> None:
        """Record the current timetable as the plateau that a climb timed out on."""
        state = self.state
        # Sorting makes the hash blind to which of a course's lectures is which.
        places = state.placements[:, PERIOD] << 16 | state.placements[:, ROOM]
        content = np.sort(state.course_of[:-1] << 32 | places).tobytes()
        digest = hashlib.blake2b(content, digest_size=8).digest()
        self.plateaus.append(
            Plateau(
                len(self.plateaus) + 1,
                self.cost,
                self._tally(trails.PLATEAU_SIZE),
                self.iterations,
                self.cpu_seconds,
                int.from_bytes(digest, "little", signed=True),
            )
        )

    def start_plateau(self) -> None:
        """Count accepted timetables from the current one."""
        self.trail.tally[trails.PLATEAU_SIZE] = 1

    @cached_property
    def _empty_state(self) -> State:
        return make_state(self.instance)

    def _count_cost(self) -> None:
        tally = self.trail.tally
        tally[trails.COST] = cost_of(self.state)
        tally[trails.IS_BEST_KEPT] = self.cost >= self.best_cost
        tally[trails.BEST_COST] = min(self.cost, self.best_cost)
        self.note_progress()

    def _is_over(self, spent: float) -> bool:
        return spent >= self._max_seconds or self.best_cost <= self._target or self._stop.is_set()

    def _tally(self, entry: int) -> int:
        return int(self.trail.tally.item(entry))
