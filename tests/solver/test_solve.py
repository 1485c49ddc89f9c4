import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from threading import Event

import pytest

from cbctt import InputError, Parameters, read_instance, solve, validate
from cbctt.solver.construction import construct
from cbctt.solver.instance import Course, Curriculum, Instance, Room
from cbctt.solver.kernels.walk import walk
from cbctt.solver.search.algorithms import ALGORITHMS
from cbctt.solver.search.parameters import Construction, GreatDeluge, HillClimbing
from cbctt.solver.synthetic import make_synthetic_instances

SYNTHETIC = make_synthetic_instances()

# By algorithm and version: first cost, best cost, and a checksum of its record and timetable.
TRAJECTORIES = {
    ("anneal", 1): (2430, 190, 5231014),
    ("hls", 1): (2430, 231, 21223795),
    ("hls_strict", 1): (2430, 213, 20202201),
    ("sa", 1): (2430, 230, 24641896),
    ("ils_neutral", 1): (2430, 317, 228449204),
    ("ils_strict", 1): (2430, 339, 257652357),
}


def trajectory(algorithm):
    parameters = Parameters(great_deluge=GreatDeluge(decay_iterations=200_000))
    result = solve(SYNTHETIC[5], algorithm, iterations=5_000_000, seed=7, parameters=parameters)
    marks = sum(each.iterations for each in (*result.progress, *result.plateaus))
    places = sum(n * (each.day + each.slot) for n, each in enumerate(result.timetable))
    return result.first_cost, result.cost, marks + places


@pytest.mark.parametrize("algorithm", ALGORITHMS, ids=lambda each: each.name)
def test_behaviour_changes_only_with_the_version(algorithm):
    assert trajectory(algorithm.name) == TRAJECTORIES[algorithm.name, algorithm.version]


def test_a_shorter_sampler_run_is_a_prefix_of_a_longer_one():
    def plateaus(iterations):
        result = solve(SYNTHETIC[3], "ils_neutral", iterations=iterations)
        assert result.iterations == iterations
        return [each._replace(cpu_seconds=0) for each in result.plateaus]

    longer = plateaus(600_000)
    cut = longer[2].iterations
    assert plateaus(cut) == longer[:3]
    assert plateaus(cut - 1) == longer[:2]


def test_the_order_of_a_file_does_not_change_a_run():
    instance = SYNTHETIC[2]
    twin = replace(instance, rooms=instance.rooms[::-1], curricula=instance.curricula[::-1])
    first, second, other = (
        solve(each, iterations=50_000, seed=seed).timetable
        for each, seed in ((instance, 1), (twin, 1), (instance, 2))
    )
    assert first == second != other


def test_parameters_reach_the_kernel():
    no_period_moves = HillClimbing(
        time_weight=0, lecture_weight=0, working_days_weight=0, compactness_weight=0
    )
    first = construct(SYNTHETIC[0], 0, 10_000)
    result = solve(
        SYNTHETIC[0], "hls", iterations=20_000, parameters=Parameters(hill_climbing=no_period_moves)
    )
    assert result.cost < validate(SYNTHETIC[0], first).cost
    assert [each._replace(room="") for each in result.timetable] == [
        each._replace(room="") for each in first
    ]


def test_a_budget_in_seconds_is_used_and_kept():
    result = solve(SYNTHETIC[5], seconds=0.2)
    assert 0.2 <= result.cpu_seconds < 0.4
    assert result.progress[-1].cost == result.cost < result.first_cost


def test_a_search_releases_the_gil_and_stops_when_told():
    assert walk.targetoptions["nogil"]
    solve(SYNTHETIC[0], iterations=1)
    stop = Event()
    with ThreadPoolExecutor() as pool:
        running = pool.submit(solve, SYNTHETIC[0], "hls", seconds=3_600, stop=stop)
        time.sleep(0.2)
        stop.set()
        assert running.result(timeout=30).is_feasible


@pytest.mark.parametrize("algorithm", [each.name for each in ALGORITHMS])
@pytest.mark.parametrize(
    ("courses", "rooms", "cost"),
    [
        ((), (), 0),
        ((Course("c", "t", 0, 1, 5),), (), 5),
        ((Course("c", "t", 1, 1, 5),), (Room("r", 0),), 5),
    ],
)
def test_an_instance_with_nothing_to_move(algorithm, courses, rooms, cost):
    result = solve(Instance("bare", 1, 1, courses, rooms, ()), algorithm, iterations=60_000)
    assert result.cost == cost
    assert result.iterations == 60_000 or algorithm == "anneal"


def test_an_instance_that_counting_refutes_is_given_up_at_once():
    instance = Instance("full", 1, 2, (Course("c", "t", 3, 1, 5),), (Room("r", 9),), ())
    result = solve(instance, seconds=3_600)
    assert not result.is_feasible
    assert "course c has 3 lectures" in result.reason


def ring(size):
    """An odd ring of conflicts in two periods, which no teacher's or curriculum's count refutes."""
    courses = tuple(Course(f"c{n}", f"t{n}", 1, 1, 1) for n in range(size))
    pairs = tuple(Curriculum(f"q{n}", (n, (n + 1) % size)) for n in range(size))
    return Instance("ring", 1, 2, courses, tuple(Room(f"r{n}", 1) for n in range(size)), pairs)


def test_an_overfull_clique_is_given_up_at_once():
    assert "any two of courses c0, c1 and c2" in solve(ring(3), seconds=3_600).reason


@pytest.mark.parametrize("budget", [{"iterations": 10}, {"seconds": 0.05}])
def test_the_constructor_gives_up_on_an_odd_cycle_that_is_not_screened(budget, monkeypatch):
    monkeypatch.setattr("cbctt.solver.search.run.screen", lambda _: None)
    parameters = Parameters(construction=Construction(max_idle=500))
    result = solve(ring(5), parameters=parameters, **budget)
    assert (result.is_feasible, result.cost) == (False, None)
    assert "constructor" in result.reason


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"solver": "hsl"}, 'did you mean "hls"'),
        ({"seconds": 1, "iterations": 1}, "not both"),
        ({"seconds": float("nan")}, "seconds must be above 0"),
        ({"iterations": 1.5}, "whole number"),
        ({"seed": -1}, "seed must be 0 or more"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(InputError, match=message):
        solve(SYNTHETIC[0], **arguments)


def test_every_synthetic_instance_is_feasible_and_distinct():
    assert len({instance.instance_id for instance in SYNTHETIC}) >= 12
    assert all(solve(instance, iterations=1).is_feasible for instance in SYNTHETIC)


@pytest.mark.parametrize("solver", ["anneal", "hls"])
def test_every_feasible_public_instance_is_solved(shared, solver):
    paths = sorted(shared.glob("instances/*/*.ectt"))
    unsolved = [
        p.stem for p in paths if not solve(read_instance(p), solver, iterations=5_000).is_feasible
    ]
    assert unsolved == ["UP-FCEA-DCE-AS2017", "UP-FCEA-DCE-SS2018", "UP-FME-SS2018"]


def test_the_kernels_stay_within_their_arrays():
    folder = Path(__file__).parent
    selection = ["-k", "priced_exactly or every_step or nothing_to_move or odd_cycle"]
    checked = subprocess.run(
        [sys.executable, "-m", "pytest", "-n0", "-p", "no:cacheprovider", folder, *selection],
        env={**os.environ, "NUMBA_BOUNDSCHECK": "1"},
        capture_output=True,
        text=True,
    )
    assert checked.returncode == 0, checked.stdout


@pytest.mark.parametrize("solver", ["anneal", "sa"])
def test_a_search_ends_at_its_target(solver):
    result = solve(SYNTHETIC[5], solver, seconds=3_600, target=400)
    assert result.cost <= 400 < result.first_cost
    assert result.cpu_seconds < 60
