"""What a search keeps between calls of a kernel: its counts, and its best timetable."""

import math
from typing import NamedTuple

import numpy as np

from cbctt.solver.kernels.jit import Array, inline
from cbctt.solver.kernels.rng import Rng
from cbctt.solver.kernels.state import PERIOD, ROOM, State

UNLIMITED = 2**60

ITERATIONS, COST, BEST_COST, IMPROVED_AT, BEST_AT, PLATEAU_SIZE, IS_BEST_KEPT = range(7)


class Trail(NamedTuple):
    rng: Rng
    tally: Array
    """Indexed by ITERATIONS, COST and the rest. The two `_AT` entries count iterations."""
    bound: Array
    """One number: a walk accepts any move that leaves the cost at or under it."""
    best_placements: Array
    """The best timetable if IS_BEST_KEPT; otherwise the current one is the best."""


def make_trail(state: State, rng: Rng, cost: int = UNLIMITED) -> Trail:
    tally = np.zeros(IS_BEST_KEPT + 1, np.int64)
    tally[[COST, BEST_COST]] = cost
    return Trail(rng, tally, np.array([-math.inf]), state.placements.copy())


def best_placements(state: State, trail: Trail) -> Array:
    return trail.best_placements if trail.tally[IS_BEST_KEPT] else state.placements


@inline
def note_move(state: State, trail: Trail, change: int, now: int) -> None:
    """Count a move that is about to be made."""
    tally = trail.tally
    # The best timetable is copied only as the search leaves it, not at each step of a descent.
    if change > 0 and not tally[IS_BEST_KEPT]:
        for lecture in range(len(state.placements)):
            trail.best_placements[lecture, PERIOD] = state.placements[lecture, PERIOD]
            trail.best_placements[lecture, ROOM] = state.placements[lecture, ROOM]
        tally[IS_BEST_KEPT] = True
    tally[COST] += change
    tally[PLATEAU_SIZE] = 1 if change else tally[PLATEAU_SIZE] + 1
    if change < 0:
        tally[IMPROVED_AT] = now
    if tally[COST] < tally[BEST_COST]:
        tally[BEST_COST], tally[BEST_AT], tally[IS_BEST_KEPT] = tally[COST], now, False
