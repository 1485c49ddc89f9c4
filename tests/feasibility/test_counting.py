import subprocess
import sys

import pytest
from feasibility.tiny import has_timetable, instances, make
from hypothesis import given, settings

from cbctt.solver.feasibility.counting import prove_by_counting, refute
from cbctt.solver.feasibility.matching import find_overload, places
from cbctt.solver.feasibility.proof import name_courses


@pytest.mark.parametrize(
    ("instance", "method", "reason"),
    [
        (
            make([3], 4, open_periods={0: [0, 1]}),
            "counting",
            "course c0 has 3 lectures, but it can use only 2 periods",
        ),
        (
            make([1], 4, open_periods={0: []}),
            "counting",
            "course c0 has 1 lecture, but it can use no period",
        ),
        (
            make([2, 2], 3, teachers=[7, 7]),
            "counting",
            "teacher t7 has 4 lectures, but their courses can use only 3 periods",
        ),
        (
            make([1, 1, 0], 3, [(0, 1, 2)], open_periods={0: [2], 1: [2]}),
            "counting",
            "curriculum q0 has 2 lectures, but its courses can use only 1 period",
        ),
        (
            make([2, 2], 3, rooms=1),
            "counting",
            "the courses have 4 lectures, but 1 room over 3 periods can hold only 3",
        ),
        (
            make([1], 3, rooms=0),
            "counting",
            "the courses have 1 lecture, but 0 rooms over 3 periods can hold only 0",
        ),
        (
            make([1, 2, 1], 5, [(0, 1, 2)], open_periods={0: [0, 1], 1: [0, 1]}),
            "matching",
            "courses c0 and c1 of curriculum q0 have 3 lectures, but they can use only 2 periods",
        ),
        (
            make([1, 1, 2, 1], 4, rooms=2, open_periods={0: [0], 1: [0], 2: [0, 1]}),
            "matching",
            "courses c0, c1 and c2 have 4 lectures, but with 2 rooms the periods open to them "
            "can hold only 3",
        ),
    ],
)
def test_each_argument_fires_and_says_why(instance, method, reason):
    assert not has_timetable(instance)
    assert prove_by_counting(instance).method == method
    assert refute(instance) == reason


@settings(max_examples=200)
@given(instances)
def test_the_courses_of_a_proof_have_no_timetable(instance):
    if proof := prove_by_counting(instance):
        assert not has_timetable(instance, proof.courses)


@settings(max_examples=200)
@given(instances)
def test_matching_is_exact_when_only_rooms_count(instance):
    lectures = [course.lectures for course in instance.courses]
    open_periods = dict(enumerate(row.nonzero()[0] for row in instance.is_available))
    rooms = max(1, len(instance.rooms))
    relaxed = make(lectures, instance.periods, rooms=rooms, open_periods=open_periods)
    overload = find_overload(relaxed, range(len(lectures)), rooms)
    assert bool(overload) != has_timetable(relaxed)
    if overload:
        assert sum(lectures[course] for course in overload) > places(relaxed, overload, rooms)


def test_a_long_list_of_courses_is_cut_short():
    assert name_courses(make([1] * 30, 1), range(30)).endswith(", c25 and 11 others")


def test_counting_loads_no_heavy_library():
    code = "import sys, cbctt.solver.feasibility.counting; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "cbctt.solver.feasibility.matching" in loaded
    assert not {"numba", "ortools", "scipy", "sklearn"}.intersection(loaded)
