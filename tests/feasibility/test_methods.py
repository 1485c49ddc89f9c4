"""Each method on its own, since `check` seldom gets to the later ones on a tiny instance."""

from functools import cache
from itertools import combinations

import igraph
import numpy as np
import pytest
from feasibility.tiny import has_timetable, instances, make, plenty, random_instance, ring
from hypothesis import given

from cbctt.solver.feasibility.clique import prove_by_clique
from cbctt.solver.feasibility.core import settle_core
from cbctt.solver.feasibility.counting import refute
from cbctt.solver.feasibility.cp_sat import solve_exactly
from cbctt.solver.feasibility.fractional import prove_by_prices, verify
from cbctt.solver.feasibility.heavy_clique import find_heaviest
from cbctt.solver.feasibility.local_search import LocalSearch
from cbctt.solver.feasibility.prices import Pricing
from cbctt.solver.feasibility.problem import assign_rooms, make_problem
from cbctt.solver.feasibility.proof import Proof
from cbctt.solver.kernels.rng import make_rng
from cbctt.solver.validator import validate


@cache
def past_counting(is_feasible):
    drawn = (random_instance(seed) for seed in range(500))
    found = [each for each in drawn if not refute(each) and has_timetable(each) == is_feasible]
    assert len(found) >= 40
    return [(instance, make_problem(instance)) for instance in found]


PROVERS = {
    "clique": lambda instance, problem: prove_by_clique(instance, problem, plenty()),
    "prices": lambda instance, problem: prove_by_prices(instance, problem, make_rng(0), plenty()),
}


@pytest.mark.parametrize("name", PROVERS)
def test_a_proof_fires_on_impossible_courses_only(name):
    for instance, problem in past_counting(True):
        assert PROVERS[name](instance, problem) is None
    proofs = [(each, PROVERS[name](each, problem)) for each, problem in past_counting(False)]
    proofs = [(instance, proof) for instance, proof in proofs if proof]
    assert len(proofs) >= 20
    for instance, proof in proofs:
        assert not has_timetable(instance, proof.courses)


def test_a_light_clique_is_found_by_its_few_open_periods():
    triangle = {course: [0, 1] for course in range(3)}
    instance = make([1, 1, 1, 3, 3], 8, [*ring(3), (3, 4)], open_periods=triangle)
    assert prove_by_clique(instance, make_problem(instance), plenty()).courses == [0, 1, 2]


def dearest(problem, prices, period):
    candidates = np.flatnonzero(problem.is_available[:, period])
    return max(
        sum(prices[course] for course in chosen)
        for size in range(len(candidates) + 1)
        for chosen in combinations(candidates, size)
        if not any(problem.is_conflict[pair] for pair in combinations(chosen, 2))
    )


def test_prices_are_verified_exactly_whatever_the_takings():
    rng, proved = np.random.default_rng(0), 0
    for instance, problem in past_counting(False) + past_counting(True)[:40]:
        for _ in range(5):
            prices = rng.choice(3, len(problem.courses), p=[0.3, 0.6, 0.1])
            takings = np.array([dearest(problem, prices, p) for p in range(instance.periods)])
            is_proof = prices @ problem.lectures > takings.sum()
            assert verify(Pricing(problem, prices, takings), plenty()) == is_proof
            too_low = rng.integers(takings + 1)
            assert is_proof or not verify(Pricing(problem, prices, too_low), plenty())
            proved += is_proof
    assert proved >= 5


def test_an_unfinished_search_verifies_nothing():
    problem = make_problem(make([1] * 5, 2, ring(5)))
    pricing = Pricing(problem, np.ones(5, np.int64), np.array([2, 2]))
    assert verify(pricing, plenty()) is True
    assert verify(pricing, plenty(0)) is None


@pytest.mark.parametrize(
    ("size", "density"), [(0, 0), (1, 0), (12, 1), (30, 0.8), (63, 0.5), (64, 0.5), (150, 0.3)]
)
def test_the_heaviest_clique_is_igraphs(size, density):
    rng = np.random.default_rng(size)
    for top in (2, 5, 10_000):
        upper = np.triu(rng.random((size, size)) < density, 1)
        is_edge, weights = upper | upper.T, rng.integers(top, size=size)
        cliques = igraph.Graph(size, np.argwhere(upper).tolist()).maximal_cliques()
        expected = max((weights[list(clique)].sum() for clique in cliques), default=0)
        weight, vertices, is_proved = find_heaviest(is_edge, weights, 0, plenty())
        assert is_proved
        assert weight == weights[vertices].sum() == expected
        assert all(is_edge[pair] for pair in combinations(vertices, 2))
        for floor in (max(0, expected - 1), expected + 1):
            assert find_heaviest(is_edge, weights, floor, plenty()).weight == max(floor, expected)


def test_the_local_search_places_exactly_the_feasible():
    for instance, problem in past_counting(True):
        is_taught = LocalSearch(problem, make_rng(0)).run(plenty(0.1))
        assert validate(instance, assign_rooms(instance, problem, is_taught)).is_feasible
    for _, problem in past_counting(False):
        search = LocalSearch(problem, make_rng(0))
        assert search.run(plenty(0.001)) is None
        assert search.fewest_missing > 0


@given(instances)
def test_cp_sat_agrees_with_exhaustive_search(instance):
    problem = make_problem(instance)
    is_taught, is_impossible = solve_exactly(instance, problem, 0, plenty())
    assert is_impossible != has_timetable(instance)
    if not is_impossible:
        assert validate(instance, assign_rooms(instance, problem, is_taught)).is_feasible


def test_a_core_is_impossible_and_has_no_course_to_spare():
    for instance, problem in past_counting(False)[:40]:
        proof = settle_core(instance, problem, np.arange(len(problem.courses)), 0, plenty())
        assert isinstance(proof, Proof)
        assert not has_timetable(instance, proof.courses)
        for spared in proof.courses:
            assert has_timetable(instance, set(proof.courses) - {spared})


def test_a_core_that_grows_to_the_whole_gives_a_timetable():
    for instance, problem in past_counting(True)[:20]:
        is_taught = settle_core(
            instance, problem, np.arange(len(problem.courses))[::-1], 0, plenty()
        )
        assert validate(instance, assign_rooms(instance, problem, is_taught)).is_feasible
