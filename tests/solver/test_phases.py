"""The phases' schedules, read off the walks that they ask for."""

import math
from threading import Event

import pytest

from cbctt import read_instance
from cbctt.solver.search.algorithms import find_algorithm
from cbctt.solver.search.budget import Budget
from cbctt.solver.search.driver import Search, SearchEndedError
from cbctt.solver.search.parameters import (
    Annealing,
    Construction,
    GreatDeluge,
    HillClimbing,
    Parameters,
    Perturbation,
    Phases,
)
from cbctt.solver.search.phases import Annealer, Deluge, hill_climb, perturb


class Watched(Search):
    def __init__(self, instance, iterations=10**9):
        super().__init__(instance, Budget(iterations, "iterations"), 1, Event())
        assert self.construct(Construction())
        self.walks = []

    def walk(self, rule, iterations):
        self.walks.append((rule, iterations, self.bound))
        return super().walk(rule, iterations)


@pytest.fixture
def solved(tiny_path):
    """At its optimum: two lectures five seats short, and one that is isolated wherever it is."""
    search = Watched(read_instance(tiny_path))
    Annealer(search, Annealing(step_length=100)).run_phase()
    assert search.best_cost == 12
    search.walks.clear()
    return search


@pytest.mark.parametrize("is_strict", [False, True])
def test_a_climb_ends_exactly_max_idle_after_its_last_gain(random_instance, is_strict):
    search = Watched(random_instance(2))
    first = search.cost
    search.start_plateau()
    hill_climb(search, HillClimbing(max_idle=500), is_strict, lambda: search.improved_at)
    search.note_plateau()
    assert search.cost < first
    assert search.iterations == search.improved_at + 500
    assert (search.plateaus[0].size == 1) == is_strict


def test_a_perturbation_climbs_a_tenth_of_the_way_back(solved):
    last = solved.cost
    perturb(solved, Perturbation(), first_cost=last + 300)
    assert solved.walks[0][0].stop_from == last + 30 <= solved.cost


def test_a_perturbation_gives_up_on_a_cost_out_of_reach(solved):
    start = solved.iterations
    perturb(solved, Perturbation(max_iterations=700), first_cost=10**6)
    assert solved.iterations == start + 700


def test_each_idle_deluge_starts_higher_and_ends_lower(solved):
    deluge = Deluge(solved, GreatDeluge(decay_iterations=1_000))
    for _ in range(3):
        deluge.run_phase()
    starts, ends = [1.15 * 12, 12 + 2, 1.15**2 * 12], [0.9 * 12, 0.81 * 12, 0.729 * 12]
    for (_, iterations, bound), start, end in zip(solved.walks, starts, ends, strict=True):
        assert bound == pytest.approx(start)
        assert start * 0.999**iterations < end <= start * 0.999 ** (iterations - 1)
    assert solved.bound == -math.inf


def test_an_idle_annealer_cools_seven_times_and_reheats(solved):
    annealer = Annealer(solved, Annealing())
    annealer.run_phase()
    domain_sizes = 2 * (2 * 6 + 1 * 5 + 2 * 5)
    assert [iterations for _, iterations, _ in solved.walks] == [7 * domain_sizes] * 7
    temperatures = [rule.temperature for rule, _, _ in solved.walks]
    assert temperatures == pytest.approx([2.5 * 0.82**step for step in range(7)])
    assert annealer.temperature == pytest.approx(2.5 * 0.82**7 / 0.82 ** (7 * 1.7))


def hybrid_walks(path, parameters):
    search = Watched(read_instance(path), 100_000)
    with pytest.raises(SearchEndedError):
        find_algorithm("hls").improve(search, parameters)
    return [rule for rule, _, _ in search.walks]


@pytest.mark.parametrize("phase", ["hill_climbing", "great_deluge", "annealing"])
def test_hls_runs_only_the_phases_that_are_left_in(tiny_path, phase):
    phases = Phases(**dict.fromkeys(vars(Phases()), False) | {phase: True})
    assert {
        "annealing"
        if rule.temperature
        else "great_deluge"
        if rule.bound_decay < 1
        else "hill_climbing"
        for rule in hybrid_walks(tiny_path, Parameters(phases=phases))
    } == {phase}


def test_an_annealer_that_fills_the_budget_cools_geometrically(tiny_path):
    parameters = Parameters(
        phases=Phases(hill_climbing=False, great_deluge=False),
        annealing=Annealing(fills_budget=True, temperature=32, last_temperature=1),
    )
    temperatures = [rule.temperature for rule in hybrid_walks(tiny_path, parameters)]
    assert temperatures == pytest.approx([32, 16, 8, 4, 2, 1])
