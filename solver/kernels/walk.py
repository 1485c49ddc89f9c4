"""The loop that every phase of every search runs: draw a move, scan, accept or reject."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from cbctt.solver.kernels import moves
from cbctt.solver.kernels.jit import inline, kernel
from cbctt.solver.kernels.rng import Rng, below, exponential
from cbctt.solver.kernels.state import State
from cbctt.solver.kernels.trail import COST, ITERATIONS, UNLIMITED, Trail, note_move

_DRAWS = 2**30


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


def to_thresholds(weights: Sequence[float]) -> tuple[int, ...]:
    """A weight for each kind of move, as the draws from which each later kind is chosen."""
    kinds = range(1, len(weights))
    return tuple(round(_DRAWS * sum(weights[:kind]) / sum(weights)) for kind in kinds)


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
        move = moves.find(state, rng, _draw_kind(rng, rule), rule.scan_most)
        change = move.change
        luck = rule.temperature * exponential(rng) if rule.temperature else -math.inf
        is_accepted = (change <= rule.accept_most) | (cost + change <= bound) | (change <= luck)
        if is_accepted & (change >= rule.accept_least) & (move.lecture >= 0):
            note_move(state, trail, change, now)
            moves.make(state, move)
            cost += change
            has_stopped = cost < rule.stop_below or cost >= rule.stop_from
    tally[ITERATIONS] = now if has_stopped else end
    trail.bound[0] = bound
    return has_stopped


@inline
def _draw_kind(rng: Rng, rule: Rule) -> int:
    drawn, kind = below(rng, _DRAWS), 0
    for threshold in rule.thresholds:
        kind += drawn >= threshold
    return kind
