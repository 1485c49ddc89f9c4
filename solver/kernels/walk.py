"""The loop that every phase of every search runs: draw a move, scan, accept or reject."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cbctt.solver.kernels import moves
from cbctt.solver.kernels.jit import Array, inline, kernel
from cbctt.solver.kernels.moves import Move
from cbctt.solver.kernels.rng import Rng, below, exponential
from cbctt.solver.kernels.state import PERIOD, ROOM, State

UNLIMITED = 2**60
_DRAWS = 2**30

ITERATIONS, COST, BEST_COST, IMPROVED_AT, BEST_AT, PLATEAU_SIZE, IS_BEST_KEPT = range(7)


class Rule(NamedTuple):
    """Which moves a walk draws and accepts, and when it hands control back."""

    thresholds: tuple[int, ...]
    """The moves' weights, from `to_thresholds`."""
    scan_most: int = UNLIMITED
    """A scan passes over placements that add more than this."""
    accept_least: int = -UNLIMITED
    accept_most: int = 0
    """Changes in this range are always accepted."""
    temperature: float = 0.0
    bound_decay: float = 1.0
    stop_below: int = -UNLIMITED
    stop_from: int = UNLIMITED
    """The walk stops once a move takes the cost below the one, or to the other or above."""


class Trail(NamedTuple):
    """What walks leave behind, and the next one goes on from."""

    rng: Rng
    tally: Array
    """Indexed by ITERATIONS, COST and the rest. The two `_AT` entries count iterations."""
    bound: Array
    """One number: any move that leaves the cost at or under it is accepted."""
    best_placements: Array
    """The best timetable if IS_BEST_KEPT; otherwise the current one is the best."""


def make_trail(state: State, rng: Rng) -> Trail:
    tally = np.zeros(IS_BEST_KEPT + 1, np.int64)
    return Trail(rng, tally, np.array([-math.inf]), state.placements.copy())


def to_thresholds(weights: Sequence[float]) -> tuple[int, ...]:
    """Weights in the order of `_propose`, as the draws from which each later move is chosen."""
    return tuple(round(_DRAWS * sum(weights[:move]) / sum(weights)) for move in range(1, 6))


@kernel
def walk(state: State, trail: Trail, rule: Rule, iterations: int) -> bool:
    """Run for some iterations; True if the rule's stop came first.

    Two walks in a row do exactly what one of their joint length does.
    """
    tally, rng = trail.tally, trail.rng
    cost, bound = tally[COST], trail.bound[0]
    now, end = tally[ITERATIONS], tally[ITERATIONS] + iterations
    has_stopped = False
    while now < end and not has_stopped and len(state.placements):
        now += 1
        bound *= rule.bound_decay
        move = _propose(state, rng, rule)
        change = move.change
        luck = rule.temperature * exponential(rng) if rule.temperature else -math.inf
        is_accepted = (change <= rule.accept_most) | (cost + change <= bound) | (change <= luck)
        if is_accepted & (change >= rule.accept_least) & (move.lecture >= 0):
            if change > 0 and not tally[IS_BEST_KEPT]:
                _keep_best(state, trail)
            moves.make(state, move)
            cost += change
            tally[PLATEAU_SIZE] = 1 if change else tally[PLATEAU_SIZE] + 1
            if change < 0:
                tally[IMPROVED_AT] = now
            if cost < tally[BEST_COST]:
                tally[BEST_COST], tally[BEST_AT], tally[IS_BEST_KEPT] = cost, now, False
            has_stopped = cost < rule.stop_below or cost >= rule.stop_from
    tally[ITERATIONS] = now if has_stopped else end
    tally[COST], trail.bound[0] = cost, bound
    return has_stopped


@inline
def _propose(state: State, rng: Rng, rule: Rule) -> Move:
    drawn, kind = below(rng, _DRAWS), 0
    for threshold in rule.thresholds:
        kind += drawn >= threshold
    if kind == 0:
        return moves.time_move(state, rng, rule.scan_most)
    if kind == 1:
        return moves.room_move(state, rng, rule.scan_most)
    if kind == 2:
        return moves.lecture_move(state, rng, rule.scan_most)
    if kind == 3:
        return moves.room_stability_move(state, rng)
    if kind == 4:
        return moves.working_days_move(state, rng, rule.scan_most)
    return moves.compactness_move(state, rng, rule.scan_most)


@inline
def _keep_best(state: State, trail: Trail) -> None:
    """Copy the best timetable only as the walk leaves it, not at each step of a descent."""
    for lecture in range(len(state.placements)):
        trail.best_placements[lecture, PERIOD] = state.placements[lecture, PERIOD]
        trail.best_placements[lecture, ROOM] = state.placements[lecture, ROOM]
    trail.tally[IS_BEST_KEPT] = True
