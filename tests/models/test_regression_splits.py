from itertools import combinations
from math import comb

import numpy as np
import pytest

from cbctt.models.regression.splits import held_out_masks


def as_sets(masks):
    return sorted(tuple(np.flatnonzero(mask)) for mask in masks)


def test_nineteen_instances_give_every_way_to_hold_out_four():
    assert as_sets(held_out_masks(range(19), 0)) == list(combinations(range(19), 4))


def test_a_pair_of_twins_leaves_the_splits_that_keep_it_together():
    masks = held_out_masks([*range(18), 2], 0)
    assert len(masks) == comb(17, 4) + comb(17, 2)
    assert as_sets(masks) == [s for s in combinations(range(19), 4) if (2 in s) == (18 in s)]


@pytest.mark.parametrize(
    ("groups", "held_out"), [("aabcde", 2), ("aabbccddeeffgg", 4), ("aaabcdefgh", 3)]
)
def test_more_are_held_out_where_twins_would_never_be(groups, held_out):
    masks = held_out_masks(groups, 0)
    assert set(masks.sum(axis=1)) == {held_out}
    assert masks.any(axis=0).all()


def test_twins_that_are_half_of_the_instances_leave_no_split():
    assert len(held_out_masks("aaaabcde", 0)) == 0


@pytest.mark.parametrize("count", [25, 300])
def test_too_many_splits_are_drawn_without_repeats_or_favour(count):
    masks = held_out_masks([*range(count - 1), 0], 1)
    assert len({mask.tobytes() for mask in masks}) == len(masks) == 10_000
    assert set(masks.sum(axis=1)) == {count // 5}
    assert (masks[:, 0] == masks[:, -1]).all()
    assert masks[:, 1:-1].mean(axis=0) == pytest.approx(0.21, abs=0.03)


def test_the_seed_fixes_the_draw():
    first, again, other = (held_out_masks(range(30), seed) for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()
