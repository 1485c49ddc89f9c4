from dataclasses import replace
from itertools import permutations
from threading import Event, Timer

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from cbctt import InputError, read_instance, solve, validate
from cbctt.solver.anneal.chains import make_chains
from cbctt.solver.anneal.period_stage import anneal_periods
from cbctt.solver.anneal.room_stage import anneal_rooms, make_reseating
from cbctt.solver.anneal.seating import make_seating, seated
from cbctt.solver.instance import Course, Instance, Room
from cbctt.solver.kernels.state import to_timetable
from cbctt.solver.kernels.trail import COST, make_trail
from cbctt.solver.search.budget import Budget
from cbctt.solver.search.driver import Search
from cbctt.solver.search.parameters import Construction
from cbctt.solver.synthetic import make_synthetic_instances

SYNTHETIC = make_synthetic_instances()
SHAPES = [
    {},
    {"days": 6, "slots": 1},
    {"days": 2, "slots": 5, "rooms": 2, "curricula": 2},
    {"days": 7, "slots": 20, "rooms": 2, "courses": 70, "curricula": 200},
    {"days": 3, "slots": 5, "rooms": 64, "courses": 128, "curricula": 64},
]


def constructed(instance, seed):
    search = Search(instance, Budget(1, "iterations"), seed, Event())
    assume(search.construct(Construction(max_idle=500)) and instance.lectures)
    return search


@settings(max_examples=40)
@given(seed=st.integers(0, 10_000), shape=st.sampled_from(SHAPES))
def test_the_first_stage_prices_every_step_as_matched_rooms_would(random_instance, seed, shape):
    search = constructed(random_instance(seed, **shape), seed)
    instance, state = search.instance, search.state

    def cost():
        timetable = to_timetable(instance, state, seated(state, state.placements))
        validation = validate(instance, timetable)
        assert validation.is_feasible
        return validation.cost - validation.total("room_stability")

    trail = make_trail(state, search.trail.rng, cost())
    chains, seating = make_chains(instance, state, 0.5, 8), make_seating(state)
    for moves in (1, 1, 3, 10, 30, 100, 1_000):
        anneal_periods(state, chains, seating, trail, 3.0, moves)
        assert trail.tally[COST] == cost()


@settings(max_examples=40)
@given(seed=st.integers(0, 10_000), shape=st.sampled_from(SHAPES))
def test_the_second_stage_prices_every_step_exactly(random_instance, seed, shape):
    search = constructed(random_instance(seed, **shape), seed)
    chains = make_chains(search.instance, search.state, 0.5, 8)
    reseating = make_reseating(search.state, chains, 0.5)
    for moves in (1, 1, 3, 10, 30, 100, 1_000):
        anneal_rooms(search.state, chains, reseating, search.trail, 3.0, moves)
        validation = validate(search.instance, search.timetable())
        assert (validation.is_feasible, validation.cost) == (True, search.cost)
        assert validate(search.instance, search.best_timetable()).cost == search.best_cost


@given(
    students=st.lists(st.integers(0, 9), min_size=1, max_size=4),
    seats=st.lists(st.integers(0, 9), min_size=4, max_size=4),
)
def test_no_seating_of_a_period_beats_matching_by_size(students, seats):
    courses = tuple(Course(f"c{n}", f"t{n}", 1, 0, size) for n, size in enumerate(students))
    rooms = tuple(Room(f"r{n}", size) for n, size in enumerate(seats))
    search = constructed(Instance("one period", 1, 1, courses, rooms, ()), 0)
    search.jump_to(seated(search.state, search.state.placements))
    assert search.cost == min(
        sum(max(0, size - room) for size, room in zip(students, order, strict=False))
        for order in permutations(seats)
    )


def test_it_finds_an_optimum_that_leaves_students_standing(tiny_path):
    assert solve(read_instance(tiny_path), iterations=20_000).cost == 12


def test_it_moves_lectures_when_every_room_is_taken():
    courses = tuple(Course(f"c{n}", f"t{n}", 4, 4, 1) for n in range(6))
    instance = Instance("full", 4, 3, courses, (Room("a", 1), Room("b", 1)), ())
    result = solve(instance, iterations=20_000)
    assert result.first_cost > 5
    assert result.cost == 0


@pytest.mark.parametrize("workers", [1, 2])
def test_it_stops_at_cost_zero(workers):
    result = solve(replace(SYNTHETIC[0], curricula=()), seconds=3_600, workers=workers)
    assert result.cost == 0
    assert result.cpu_seconds < 60


def test_it_beats_hls_at_equal_iterations():
    ours, theirs = (solve(SYNTHETIC[5], each, iterations=500_000) for each in ("anneal", "hls"))
    assert ours.cost < theirs.cost


@pytest.mark.parametrize("solver", ["anneal", "hls"])
def test_a_start_is_never_made_worse(solver):
    good = solve(SYNTHETIC[5], iterations=500_000)
    again = solve(SYNTHETIC[5], solver, iterations=300, start=good.timetable[::-1])
    assert again.cost <= again.first_cost == good.cost
    with pytest.raises(InputError, match="must be feasible, but course c00 needs"):
        solve(SYNTHETIC[5], solver, start=good.timetable[1:])


def test_workers_add_runs_and_repeat_with_iterations():
    one, three, again = (solve(SYNTHETIC[5], iterations=50_000, workers=n) for n in (1, 3, 3))
    assert three.timetable == again.timetable
    assert (three.cost <= one.cost, three.iterations) == (True, 150_000)


@pytest.mark.parametrize("workers", [1, 2])
def test_an_early_stop_still_gives_a_good_timetable(workers):
    brief, stop = solve(SYNTHETIC[5], iterations=10_000), Event()
    Timer(2, stop.set).start()
    assert solve(SYNTHETIC[5], seconds=10**6, workers=workers, stop=stop).cost < brief.cost
