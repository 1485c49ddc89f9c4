"""One search in progress: runs the kernels in short chunks and keeps the budget between them."""

import hashlib
import math
import time
from threading import Event
from typing import NamedTuple

import numpy as np

from cbctt.solver.construction import place_lectures
from cbctt.solver.instance import Instance
from cbctt.solver.kernels import walk as kernel
from cbctt.solver.kernels.rng import make_rng
from cbctt.solver.kernels.state import PERIOD, ROOM, make_state, to_timetable
from cbctt.solver.kernels.walk import Rule
from cbctt.solver.search.budget import Budget
from cbctt.solver.search.parameters import Construction
from cbctt.solver.timetable import Timetable
from cbctt.solver.validator import validate

_CHUNK_SECONDS = 0.01
_SMALLEST_CHUNK = 64
_CHECKPOINT_GROWTH = 1.1


class Progress(NamedTuple):
    """The best cost so far."""

    iterations: int
    cpu_seconds: float
    cost: int


class Plateau(NamedTuple):
    position: int
    cost: int
    size: int
    iterations: int
    cpu_seconds: float
    timetable_hash: int


class SearchEndedError(Exception):
    """The budget is spent, or the search was told to stop."""


class Search:
    def __init__(self, instance: Instance, budget: Budget, seed: int, stop: Event) -> None:
        self.instance = instance.canonical
        self.progress: list[Progress] = []
        self.plateaus: list[Plateau] = []
        self._started = time.thread_time()
        self._max_seconds = budget.amount if budget.unit == "seconds" else math.inf
        self._max_iterations = kernel.UNLIMITED if budget.unit == "seconds" else int(budget.amount)
        self._stop = stop
        self._checkpoint = _SMALLEST_CHUNK
        self._state = make_state(self.instance)
        self._trail = kernel.make_trail(self._state, make_rng(seed))

    @property
    def cpu_seconds(self) -> float:
        return time.thread_time() - self._started

    @property
    def iterations(self) -> int:
        return self._tally(kernel.ITERATIONS)

    @property
    def cost(self) -> int:
        return self._tally(kernel.COST)

    @property
    def best_cost(self) -> int:
        return self._tally(kernel.BEST_COST)

    @property
    def improved_at(self) -> int:
        """The last iteration that lowered the current cost."""
        return self._tally(kernel.IMPROVED_AT)

    @property
    def best_at(self) -> int:
        """The iteration that found the best cost."""
        return self._tally(kernel.BEST_AT)

    @property
    def bound(self) -> float:
        return float(self._trail.bound[0])

    @bound.setter
    def bound(self, value: float) -> None:
        self._trail.bound[0] = value

    def timetable(self) -> Timetable:
        return to_timetable(self.instance, self._state, self._state.placements)

    def best_timetable(self) -> Timetable:
        if not self._tally(kernel.IS_BEST_KEPT):
            return self.timetable()
        return to_timetable(self.instance, self._state, self._trail.best_placements)

    def construct(self, settings: Construction) -> bool:
        """Build the first timetable; False if none was found. Its steps are not iterations."""
        max_idle = settings.max_idle if self._max_seconds == math.inf else math.inf
        fewest, fewest_at = math.inf, 0
        for steps, unplaced in place_lectures(self.instance, self._state, self._trail.rng):
            if unplaced == 0:
                cost = validate(self.instance, self.timetable()).cost
                self._trail.tally[[kernel.COST, kernel.BEST_COST]] = cost
                self.note_progress()
                return True
            if unplaced < fewest:
                fewest, fewest_at = unplaced, steps
            if steps - fewest_at >= max_idle or self._is_over(self.cpu_seconds):
                break
        return False

    def walk(self, rule: Rule, iterations: int) -> bool:
        """Walk for some iterations; True if the rule's stop came first."""
        now = self.iterations
        end = now + iterations
        while now < end:
            spent = self.cpu_seconds
            if now >= self._max_iterations or self._is_over(spent):
                raise SearchEndedError
            pace = now / spent if spent else 0
            chunk = _SMALLEST_CHUNK + int(pace * min(_CHUNK_SECONDS, self._max_seconds - spent))
            until = min(now + chunk, end, self._checkpoint, self._max_iterations)
            has_stopped = kernel.walk(self._state, self._trail, rule, until - now)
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
        state = self._state
        # Sorting makes the hash blind to which of a course's lectures is which.
        places = state.placements[:, PERIOD] << 16 | state.placements[:, ROOM]
        content = np.sort(state.course_of[:-1] << 32 | places).tobytes()
        digest = hashlib.blake2b(content, digest_size=8).digest()
        self.plateaus.append(
            Plateau(
                len(self.plateaus) + 1,
                self.cost,
                self._tally(kernel.PLATEAU_SIZE),
                self.iterations,
                self.cpu_seconds,
                int.from_bytes(digest, "little", signed=True),
            )
        )

    def start_plateau(self) -> None:
        """Count accepted timetables from the current one."""
        self._trail.tally[kernel.PLATEAU_SIZE] = 1

    def _is_over(self, spent: float) -> bool:
        return spent >= self._max_seconds or self._stop.is_set()

    def _tally(self, entry: int) -> int:
        return int(self._trail.tally.item(entry))
