import _thread
import math
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from feasibility.tiny import has_timetable, instances, make, mycielski, plenty, ring
from hypothesis import given, settings

from cbctt.solver.construction import construct
from cbctt.solver.errors import InputError
from cbctt.solver.feasibility import check as check_module
from cbctt.solver.feasibility.check import CONSTRUCTOR_STEPS_PER_LECTURE, VERSION, check
from cbctt.solver.feasibility.cp_sat import solve_exactly
from cbctt.solver.feasibility.problem import make_problem
from cbctt.solver.formats.instance_reader import read_instance
from cbctt.solver.validator import validate


def colouring(colours, periods):
    size, edges = mycielski(colours)
    return make([1] * size, periods, edges, rooms=size)


def planted(size=120, periods=8, density=0.24):
    """Course c fits in period c % periods, but conflicts hide that well."""
    rng = np.random.default_rng(1)
    pairs = [(a, b) for a, b in combinations(range(size), 2) if (a - b) % periods]
    return make([1] * size, periods, [each for each in pairs if rng.random() < density], size)


OUT_OF_REACH = colouring(8, 7)


@settings(max_examples=200)
@given(instances)
def test_the_verdict_is_that_of_exhaustive_search(instance):
    verdict = check(instance, 0.5)
    if has_timetable(instance):
        assert verdict.verdict == "feasible"
        assert validate(instance, verdict.witness).is_feasible
    else:
        assert (verdict.verdict, verdict.witness) == ("infeasible", None)
        assert not verdict.is_constructed
        assert not has_timetable(instance, [int(name[1:]) for name in verdict.courses])


def test_a_clique_is_named():
    verdict = check(make([2, 1, 1, 1], 3, [*ring(3), (2, 3)]))
    assert (verdict.method, verdict.is_settled_by_counting) == ("clique", True)
    assert verdict.reason == (
        "any two of courses c0, c1 and c2 share a teacher or a curriculum; "
        "together they have 4 lectures, but they can use only 3 periods"
    )


def test_an_odd_ring_needs_fractional_colouring():
    verdict = check(make([3] * 5 + [1] * 3, 7, [*ring(5), (0, 5), (5, 6)]))
    assert (verdict.method, verdict.is_settled_by_counting) == ("fractional colouring", False)
    assert verdict.reason.startswith(
        "courses c0, c1, c2, c3 and c4 conflict too much for 7 periods"
    )


def test_cp_sat_picks_its_courses_out_of_many():
    size, edges = mycielski(4)
    tails = [(course, course - size) for course in range(size, 24)]
    verdict = check(make([1] * 24, 3, edges + tails, rooms=10), 2)
    assert "room" not in verdict.reason
    assert (verdict.verdict, verdict.method) == ("infeasible", "cp-sat")
    assert set(verdict.courses) == {f"c{course}" for course in range(size)}


def test_cp_sat_says_when_rooms_play_a_part():
    verdict = check(make([1] * 4, 2, [(0, 1), (0, 2), (0, 3)], rooms=2), 1)
    assert verdict.reason == (
        "courses c0, c1, c2 and c3 cannot all be placed in the periods open to them, with 2 rooms"
    )


def test_the_local_search_finds_what_the_constructor_misses():
    instance = planted()
    verdict = check(instance)
    assert (verdict.method, verdict.is_constructed) == ("local search", False)
    assert construct(instance, 0, CONSTRUCTOR_STEPS_PER_LECTURE * instance.lectures) is None


def test_the_papers_label_is_the_constructors():
    instance = planted(density=0.15)
    verdict = check(instance, seed=3)
    assert verdict.is_constructed
    assert verdict.witness == construct(instance, 3, 10**6)


def test_a_change_in_the_search_needs_a_new_version():
    periods = [
        "".join(str(lecture.slot) for lecture in check(instance).witness[:16])
        for instance in (planted(), planted(density=0.15))
    ]
    assert (VERSION, periods) == (1, ["5043703665227010", "4522023010313720"])


def test_twins_and_threads_get_the_same_witness():
    instance = planted()
    twin = replace(instance, rooms=instance.rooms[::-1], curricula=instance.curricula[::-1])
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(check, [instance, twin])
    assert first.witness == second.witness == check(instance).witness


def test_a_broken_witness_is_never_passed_on(monkeypatch):
    monkeypatch.setattr(check_module, "assign_rooms", lambda *_: ())
    with pytest.raises(RuntimeError, match="local search claims a timetable"):
        check(planted())


def test_an_instance_out_of_reach_is_unknown_in_time():
    verdict = check(OUT_OF_REACH, 0.3)
    assert (verdict.verdict, verdict.method) == ("unknown", "none")
    assert "left 1 of 191 lectures unplaced" in verdict.reason
    assert 0 < verdict.cpu_seconds < 0.9


def test_the_stop_event_ends_a_check():
    check(planted())
    stop = threading.Event()
    threading.Timer(0.2, stop.set).start()
    verdict = check(OUT_OF_REACH, 60, stop=stop)
    assert (verdict.verdict, verdict.reason) == ("unknown", "the check was stopped")
    assert verdict.cpu_seconds < 2


def test_ctrl_c_ends_cp_sat():
    problem, started = make_problem(OUT_OF_REACH), time.process_time()
    threading.Timer(0.7, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        solve_exactly(OUT_OF_REACH, problem, 0, plenty(20))
    assert time.process_time() - started < 5


def test_cp_sats_thread_counts_in_the_cpu_time():
    effort, started = plenty(0.3), time.process_time()
    solve_exactly(OUT_OF_REACH, make_problem(OUT_OF_REACH), 0, effort)
    assert effort.clock.seconds == pytest.approx(time.process_time() - started, rel=0.3)


@pytest.mark.parametrize(
    ("seconds", "seed"), [(0, 0), (-1, 0), (math.nan, 0), (math.inf, 0), (1, -1)]
)
def test_a_bad_budget_or_seed_is_refused(seconds, seed):
    with pytest.raises(InputError, match="must be"):
        check(make([1], 1), seconds, seed)


def test_an_easy_check_loads_no_heavy_library():
    code = (
        "import sys; from cbctt.solver.feasibility.check import check; "
        "from cbctt.solver.instance import *; "
        "lone = Instance('i', 1, 1, (Course('c', 't', 1, 1, 1),), (Room('r', 1),), ()); "
        "print(check(lone).verdict, *sys.modules)"
    )
    verdict, *loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert verdict == "feasible"
    assert not {"ortools", "sklearn", "prefect", "dbt"}.intersection(loaded)


def test_all_public_instances_but_three_are_feasible(shared):
    verdicts = {
        path.stem: check(read_instance(path)).verdict for path in shared.glob("instances/*/*.ectt")
    }
    assert {name: verdict for name, verdict in verdicts.items() if verdict != "feasible"} == {
        "UP-FCEA-DCE-AS2017": "infeasible",
        "UP-FCEA-DCE-SS2018": "infeasible",
        "UP-FME-SS2018": "infeasible",
    }
