from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy.stats import chisquare

from cbctt.solver.errors import InputError
from cbctt.solver.generator.features import Features
from cbctt.solver.generator.uniform import build_uniform

BASE = Features(10, 5, 2, 3, 2, 1, 3, 3, 1, 2, 4, 2, 3, 10, 40, 7)


def build(features, seed=0):
    return build_uniform(features, np.random.default_rng(seed), "built")


@pytest.mark.parametrize("courses", range(5))
def test_exactly_the_possible_lecture_figures_are_built(courses):
    possible = {
        (sum(lectures), min(lectures, default=0), max(lectures, default=0))
        for lectures in product(range(4), repeat=courses)
    }
    one = min(courses, 1)
    for total, least, most in product(range(14), range(4), range(4)):
        features = Features(total, courses, 1, 2, 1, least, most, courses, one, one, *[0] * 6)
        if (total, least, most) in possible:
            assert Features.of(build(features)) == features
        else:
            assert not features.is_consistent


@pytest.mark.parametrize(
    "change",
    [
        {"days": 0},
        {"days": 300, "periods_per_day": 200},
        {"rooms": 1},
        {"rooms": 5_000},
        {"min_room_size": -1},
        {"min_room_size": 41},
        {"teachers": 6},
        {"min_courses_per_teacher": 0},
        {"curricula": 0},
        {"max_courses_per_curriculum": 6},
        {"unavailabilities": 31},
    ],
)
def test_contradictions_are_refused(change):
    assert BASE.is_consistent
    with pytest.raises(InputError, match="no instance has"):
        build(BASE._replace(**change))


def test_every_set_of_courses_is_an_equally_likely_curriculum():
    curricula = build(BASE._replace(curricula=4_000)).curricula
    tally = Counter(curriculum.courses for curriculum in curricula)
    assert len(tally) == 10 + 10
    assert chisquare(list(tally.values())).pvalue > 0.001
