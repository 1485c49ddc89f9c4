import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

import cbctt
from cbctt.solver.errors import InputError
from cbctt.solver.generator import VERSIONS, Generator
from cbctt.solver.generator.departments import Loan, Step, find_departments
from cbctt.solver.generator.drawing import Dice
from cbctt.solver.generator.planting import plant_timetable
from cbctt.solver.instance import Course, Curriculum, Instance, Room
from cbctt.solver.realism.copies import NEAR_COPY, likeness, sign
from cbctt.solver.realism.structure import measure_structure


def faculty(departments):
    """Each has 8 courses in 4 tracks around a core of 2, and 4 teachers with a day off."""
    courses = range(8 * departments)
    tracks = [(0, 1, 2, 3), (0, 1, 4), (0, 1, 4, 5), (0, 6, 7)]
    return Instance(
        name=f"faculty-{departments}",
        days=5,
        periods_per_day=4,
        courses=tuple(
            Course(f"c{c:03}", f"t{c // 2}", 2 + c % 3, 2, 90 if c % 8 < 2 else 20 + c % 7)
            for c in courses
        ),
        rooms=tuple(Room(f"r{r}", 30 + 70 * (r % 2)) for r in range(2 * departments)),
        curricula=tuple(
            Curriculum(f"q{first:03}-{index}", tuple(first + c for c in track))
            for first in courses[::8]
            for index, track in enumerate(tracks)
        ),
        unavailabilities=np.array([(c, c // 2 % 5 * 4 + p) for c in courses for p in range(4)]),
    )


FACULTIES = [faculty(size) for size in (4, 5, 7)]
NO_PAIRS = np.empty((0, 2), np.int64)


@pytest.fixture(scope="module")
def sample():
    return list(cbctt.generate(FACULTIES, 12, seed=1))


def mean(instances, feature):
    return np.mean([measure_structure(each)[feature] for each in instances])


def test_departments_by_hand():
    curricula = [(0, 1, 2), (0, 1, 3), (4, 5, 0), (4, 5, 3), (0, 1, 2)]
    instance = Instance(
        "hand",
        1,
        9,
        tuple(Course(f"c{c}", f"t{c}", 1, 1, 1) for c in range(7)),
        (),
        tuple(Curriculum(f"q{index}", own) for index, own in enumerate(curricula)),
    )
    first, second, loose = find_departments(instance)
    assert (first.courses, second.courses, loose) == ([0, 1, 2, 3], [4, 5], ([], [6]))
    assert first.steps == [
        Step(0, 0, 0, 0, (), 3, False),
        Step(3, 3, 3, 3, (), 0, True),
        Step(3, 2, 2, 4, (), 1, False),
    ]
    assert second.steps == [
        Step(3, 1, 1, 3, (), 2, False),
        Step(3, 2, 1, 2, (Loan(0, 1, is_local=False),), 0, False),
    ]


def test_curricula_overlap_within_departments(sample):
    published = list(cbctt.generate(FACULTIES, 12, generator="published"))
    for feature in ("modularity", "curriculum_overlap"):
        assert mean(sample, feature) == pytest.approx(mean(FACULTIES, feature), abs=0.12)
        assert mean(published, feature) < mean(FACULTIES, feature) - 0.2


def test_teachers_are_away_for_whole_days(sample):
    assert mean(sample, "whole_day_share") == 1
    assert mean(sample, "teacher_consistency") > 0.95
    assert mean(sample, "unavailable_share") == pytest.approx(0.2, abs=0.01)


def test_class_sizes_follow_the_rooms_and_the_curricula(sample):
    assert mean(sample, "standing_share") == 0
    assert mean(sample, "fitting_room_share") == pytest.approx(0.875, abs=0.05)
    assert mean(sample, "class_size_by_curricula") > 0.4


def test_instances_are_feasible_and_new(sample):
    assert {cbctt.check(each, 1).verdict for each in sample} == {"feasible"}
    assert max(likeness(sign(a), sign(b)) for a in sample for b in FACULTIES) < NEAR_COPY


def test_a_small_faculty_that_comes_out_as_a_copy_is_drawn_again():
    small = [replace(faculty(1), unavailabilities=NO_PAIRS), faculty(1)]
    made = cbctt.generate(small, 60)
    assert max(likeness(sign(a), sign(b)) for a in made for b in small) < NEAR_COPY


@pytest.mark.parametrize(
    "changes",
    [
        {"curricula": ()},
        {"curricula": (Curriculum("none", ()), Curriculum("all", tuple(range(8))))},
        {"unavailabilities": NO_PAIRS},
        {"unavailabilities": np.argwhere(np.ones((8, 20)))},
        {"days": 1, "periods_per_day": 2, "unavailabilities": NO_PAIRS},
        {"rooms": ()},
    ],
    ids=["no curricula", "odd curricula", "always open", "never open", "overfull day", "no rooms"],
)
def test_odd_references_give_feasible_instances(changes):
    for instance in cbctt.generate([replace(faculty(size), **changes) for size in (1, 2)], 4):
        assert instance.lectures
        assert cbctt.check(instance, 1).verdict == "feasible"


def test_the_planted_timetable_breaks_no_rule_and_loses_only_what_cannot_fit():
    groups = [(0, 1, 2), (2, 3), (3, 4)]
    is_available = np.ones((5, 6), np.bool_)
    is_available[4, 1:] = False
    dice = Dice(np.random.default_rng(0))
    is_taught = plant_timetable([3, 3, 3, 2, 2], groups, is_available, 2, dice)
    assert is_taught[:3].sum() == 6
    assert is_taught[3:].sum(axis=1).tolist() == [2, 2]
    assert is_taught.sum(axis=0).max() == 2
    for group in groups:
        assert not any((is_taught[a] & is_taught[b]).any() for a, b in combinations(group, 2))


def test_order_twins_threads_and_pickling_do_not_matter(sample):
    reference = [replace(FACULTIES[1], name="twin"), *reversed(FACULTIES)]
    generator = pickle.loads(pickle.dumps(Generator(reference, "structured")))
    with ThreadPoolExecutor(2) as pool:
        backwards = list(pool.map(lambda index: generator.generate(1, index), range(11, -1, -1)))
    assert [each.instance_id for each in backwards[::-1]] == [each.instance_id for each in sample]
    assert len({each.instance_id for each in sample}) == 12


def test_a_written_instance_reads_back(sample, tmp_path):
    cbctt.write_instance(sample[7], tmp_path / "out.ectt")
    again = cbctt.read_instance(tmp_path / "out.ectt")
    assert (again.instance_id, again.title) == (sample[7].instance_id, "structured-1-7")


def test_a_change_in_the_instances_needs_a_new_version(sample):
    fingerprint = Generator(FACULTIES, "structured").fingerprint
    assert fingerprint != Generator(FACULTIES).fingerprint
    assert (VERSIONS["structured"], fingerprint, [each.instance_id for each in sample[:2]]) == (
        1,
        "072fdae8d860a625",
        ["0c7d2fc29ceaf077", "34a4f66ce86ac8f9"],
    )


def test_selection_keeps_what_the_real_instances_call_feasible():
    """The large references lack rooms, so a forest learns that large instances are infeasible."""
    small = [faculty(size) for size in (2, 3, 4)]
    large = [replace(each, rooms=each.rooms[:9]) for each in map(faculty, (12, 13, 14))]
    sizes = {
        keep: [len(each.courses) for each in cbctt.generate(small + large, 6, keep=keep)]
        for keep in ("all", "selected")
    }
    assert max(sizes["selected"]) < 64 < max(sizes["all"])


def test_bad_input():
    with pytest.raises(InputError, match='one of structured, published, not "uniform"'):
        Generator(FACULTIES, "uniform")
    with pytest.raises(InputError, match="with a lecture"):
        Generator([Instance("empty", days, 1, (), (), ()) for days in (1, 2)], "structured")
    with pytest.raises(InputError, match="index must be 0 or more"):
        Generator(FACULTIES, "structured").generate(0, -1)
