import re
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from cbctt import write_instance
from cbctt.cli.main import app
from cbctt.flows import realism
from cbctt.models.realism import discriminate, nearest_distances
from cbctt.solver.errors import InputError
from cbctt.solver.instance import Course, Curriculum, Instance, Room
from cbctt.solver.realism.copies import NEAR_COPY, disguise, likeness, sign
from cbctt.solver.realism.structure import measure_structure

# The conflicts are the triangle a-b-c and the edge c-d. Course e has none.
HAND = Instance(
    name="hand",
    days=2,
    periods_per_day=4,
    courses=(
        Course("a", "t", 2, 2, 50),
        Course("b", "t", 2, 1, 30),
        Course("c", "u", 4, 2, 60),
        Course("d", "v", 1, 1, 10),
        Course("e", "w", 1, 1, 10),
    ),
    rooms=(Room("small", 30), Room("large", 50)),
    curricula=(Curriculum("p", (0, 1, 2)), Curriculum("q", (2, 3))),
    unavailabilities=np.array([*((c, p) for c in (0, 1) for p in range(4)), (3, 3), (3, 4)]),
)


def at_random(seed, size=40):
    rng = np.random.default_rng(seed)
    lectures = rng.integers(1, 4, size).tolist()
    return Instance(
        name=f"random-{seed}",
        days=5,
        periods_per_day=5,
        courses=tuple(Course(f"c{c}", f"t{c // 2}", lectures[c], 1, 10 + c) for c in range(size)),
        rooms=tuple(Room(f"r{r}", 20 + 10 * r) for r in range(6)),
        curricula=tuple(
            Curriculum(f"q{q}", tuple(rng.choice(size, 3, replace=False).tolist()))
            for q in range(size // 2)
        ),
        unavailabilities=np.argwhere(rng.random((size, 25)) < 0.1),
    )


def test_structure_by_hand():
    expected = {
        "room_occupancy": 10 / 16,
        "lectures_spread": 1.2**0.5 / 2,
        "min_days_per_lecture": 7 / 10,
        "daily_course_share": 3 / 5,
        "courses_per_teacher": 5 / 4,
        "max_teacher_load": 4 / 8,
        "teacher_curriculum_share": 1,
        "curriculum_size": 2.5,
        "curriculum_load": (8 + 5) / 16,
        "loose_course_share": 1 / 5,
        "curriculum_overlap": 1 / 4,
        "conflict_density": 4 / 10,
        "clustering": (1 + 1 + 1 / 3) / 5,
        "assortativity": -5 / 7,
        "modularity": 0,
        "components_per_course": 2 / 5,
        "largest_component_share": 4 / 5,
        "unavailable_share": 10 / 40,
        "whole_day_share": 8 / 10,
        "block_length_share": 10 / 4 / 4,
        "teacher_consistency": 1,
        "distinct_week_share": 3 / 5,
        "max_course_load": 1 / 2,
        "students_per_seat": 32 / 40,
        "fitting_room_share": (1 + 2 + 0 + 2 + 2) / 10,
        "exact_fit_share": 2 / 5,
        "standing_share": 4 * 10 / 420,
        "distinct_class_size_share": 4 / 5,
    }
    measured = measure_structure(HAND)
    assert {name: measured[name] for name in expected} == pytest.approx(expected)


def test_an_empty_instance_has_features():
    measured = measure_structure(Instance("empty", 1, 1, (), (), ()))
    assert {name for name, value in measured.items() if value} == {"periods", "periods_per_day"}


def points(shift, copies=1):
    x = np.random.default_rng(0).normal(size=(200 // copies, 3))
    frame = pd.DataFrame(x, columns=list("xyz")).assign(trial=0, group=range(len(x)))
    frame["is_real"] = frame["group"] % 2 == 0
    frame["x"] += shift * frame["is_real"]
    return pd.concat([frame] * copies)


def test_one_distribution_gives_an_auc_near_a_half():
    result = discriminate(points(0), list("xyz"), seed=0, trees=15)
    assert 0.3 < result["auc_low"] < 0.5 < result["auc_high"] < 0.7


def test_twins_are_not_recognised_from_each_other():
    assert discriminate(points(0, copies=4), list("xyz"), seed=0, trees=15)["auc"] < 0.75


def test_separate_distributions_give_an_auc_near_one():
    result = discriminate(points(10), list("xyz"), seed=0, trees=15)
    assert 0.9 < result["auc_low"] < result["auc"] == 1


def test_distances_by_hand():
    reference = pd.DataFrame(np.sinh([[0, 0, 7], [2, 4, 7]]))
    distances = nearest_distances(pd.DataFrame(np.sinh([[2, 4, 1], [-3, -2, 7]])), reference)
    assert distances == pytest.approx([0, ((9 + 1) / 2) ** 0.5])


def test_likeness_by_hand():
    """Course d loses its colour, and with it curriculum q."""
    courses = (*HAND.courses[:3], HAND.courses[3]._replace(lectures=2), HAND.courses[4])
    assert likeness(sign(HAND), sign(replace(HAND, courses=courses))) == (4 / 5 + 1 / 2) / 2


def test_a_disguised_copy_is_detected_and_a_sibling_is_not():
    instance = at_random(0, 100)
    copy = disguise(instance, np.random.default_rng(0))
    assert NEAR_COPY < likeness(sign(instance), sign(copy)) < 1
    assert likeness(sign(instance), sign(at_random(1, 100))) < NEAR_COPY / 2


def test_the_command_prints_both_generators_and_both_controls(monkeypatch, tmp_path):
    monkeypatch.setattr(realism, "discriminate", partial(discriminate, trees=10))
    for index, seed in enumerate([0, *range(8)]):
        write_instance(at_random(seed), tmp_path / f"{index}.ectt")
    result = CliRunner().invoke(app, ["realism", str(tmp_path), "--count", "9"])
    rows = [re.split(" {2,}", line.strip()) for line in result.stdout.splitlines()]
    assert ["structured", "published", "real", "edited copies"] in rows
    table = {label: cells for label, *cells in rows}
    assert table["instances"] == ["16", "16", "8", "8"]
    assert table["feasible"][0] == "100.0%"
    assert float(table["AUC (95% interval)"][1].split()[0]) > 0.9
    assert table["near copies"] == ["0.0%", "0.0%", "0.0%", "100.0%"]


def test_a_near_twin_of_a_held_out_instance_is_not_fitted_to():
    real = [at_random(seed) for seed in range(5)]
    twin = disguise(real[0], np.random.default_rng(0))
    with pytest.raises(InputError, match="has 2 and 3"):
        realism.measure_realism([*real, twin], held_out=real[:3])
