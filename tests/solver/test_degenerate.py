"""Searches on the shapes where a bitset's word ends, with parameters at the ends of their ranges.

`test_the_kernels_stay_within_their_arrays` runs these again with bounds checks.
"""

import random
from dataclasses import fields, is_dataclass, replace

import pytest

from cbctt import Parameters, solve, validate
from cbctt.solver.search.algorithms import ALGORITHMS

WEEKS = [(1, 1), (1, 60), (1, 63), (8, 8), (65, 1), (16, 8)]


def at_range_ends(rng):
    def pushed(part):
        # A phase needs a move, and a search a phase, so the first setting is left alone.
        ranged = fields(part)[1:]
        return replace(part, **{each.name: rng.choice(each.metadata["range"]) for each in ranged})

    parts = vars(Parameters()).items()
    return Parameters(**{name: pushed(part) for name, part in parts if is_dataclass(part)})


@pytest.mark.parametrize("algorithm", [each.name for each in ALGORITHMS])
def test_every_step_is_sound_at_the_edges(random_instance, algorithm):
    rng = random.Random(algorithm)
    for seed, (days, slots) in enumerate(WEEKS):
        rooms, courses, curricula = (rng.choice([1, 63, 64, 65, 128]) for _ in range(3))
        instance = random_instance(seed, days, slots, max(rooms, 8), courses, curricula)
        result = solve(instance, algorithm, iterations=500, parameters=at_range_ends(rng))
        assert validate(instance, result.timetable).cost == result.cost <= result.first_cost
