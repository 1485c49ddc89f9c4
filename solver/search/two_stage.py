"""The schedule of `anneal`: periods first, then rooms, each cooled over its share of the budget."""

from collections.abc import Callable
from functools import partial

import numpy as np

from cbctt.solver.anneal.chains import Chains, make_chains
from cbctt.solver.anneal.period_stage import anneal_periods
from cbctt.solver.anneal.room_stage import anneal_rooms, make_reseating
from cbctt.solver.anneal.seating import make_seating, seated
from cbctt.solver.kernels.state import State
from cbctt.solver.kernels.trail import ITERATIONS, best_placements, make_trail
from cbctt.solver.search.costing import cost_without_stability
from cbctt.solver.search.driver import Search
from cbctt.solver.search.parameters import Parameters, TwoStage

_TEMPERATURE_STEPS = 100
_CYCLE_GROWTH = 25
_LEAST_MOVES_PER_LECTURE = 1_000
_NOMINAL_MOVES_PER_SECOND = 10_000_000
_USUAL_CURRICULA_PER_LECTURE = 2.5


def anneal(search: Search, parameters: Parameters) -> None:
    settings = parameters.anneal
    for end in _cycle_ends(search):
        if search.best_cost == 0:
            return
        _anneal_periods(search, settings, end - settings.room_share * (end - search.spent_share))
        _anneal_rooms(search, settings, end)


def _cycle_ends(search: Search) -> list[float]:
    """Shares of the budget. Brief cycles give good timetables early, and settle easy instances."""
    budget, lectures = search.budget, search.instance.lectures
    moves = budget.amount * (_NOMINAL_MOVES_PER_SECOND if budget.unit == "seconds" else 1)
    ends = [1.0] if lectures else []
    while ends and ends[0] * moves >= _CYCLE_GROWTH * _LEAST_MOVES_PER_LECTURE * lectures:
        ends.insert(0, ends[0] / _CYCLE_GROWTH)
    return ends


def _anneal_periods(search: Search, settings: TwoStage, end: float) -> None:
    state = search.state_at(seated(search.state, best_placements(search.state, search.trail)))
    trail = make_trail(state, search.trail.rng, cost_without_stability(state))
    chains, seating = _chains(search, state, settings), make_seating(state)
    first, last = _period_temperatures(search, settings)
    try:
        _cool(search, partial(anneal_periods, state, chains, seating, trail), first, last, end)
    finally:
        search.jump_to(seated(state, best_placements(state, trail)))


def _period_temperatures(search: Search, settings: TwoStage) -> tuple[float, float]:
    """A lecture in many curricula moves many costs at once, and freezes at a higher temperature."""
    curricula = np.diff(search.state.compactness.curricula.start)[search.state.course_of[:-1]]
    scale = max(1.0, float(curricula.mean()) / _USUAL_CURRICULA_PER_LECTURE)
    first, last = settings.first_temperature * scale**1.5, settings.last_temperature * scale**0.5
    if search.is_warm_started:
        first = last * (first / last) ** (1 / 3)
    return first, last


def _anneal_rooms(search: Search, settings: TwoStage, end: float) -> None:
    chains = _chains(search, search.state, settings)
    reseating = make_reseating(search.state, chains, settings.chain_share)
    stage = partial(anneal_rooms, search.state, chains, reseating, search.trail)
    _cool(search, stage, settings.first_room_temperature, settings.last_room_temperature, end)


def _chains(search: Search, state: State, settings: TwoStage) -> Chains:
    return make_chains(search.instance, state, settings.pair_share, settings.max_chain)


def _cool(
    search: Search, stage: Callable[[float, int], int], first: float, last: float, end: float
) -> None:
    """Lower the temperature geometrically, from now until the budget's share `end` is spent."""

    def step(temperature: float, iterations: int) -> bool:
        tried = stage(temperature, iterations)
        search.trail.tally[ITERATIONS] += tried
        return tried < iterations

    temperatures = np.geomspace(first, last, _TEMPERATURE_STEPS).tolist()
    shares = np.linspace(search.spent_share, end, _TEMPERATURE_STEPS + 1)[1:].tolist()
    for temperature, share in zip(temperatures, shares, strict=True):
        if search.run_until(partial(step, temperature), share):
            return
