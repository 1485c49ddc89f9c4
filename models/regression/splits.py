"""Complete cross-validation: every way to hold out a fifth of the instances."""

import random
from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

FOLDS = 5
MAX_SPLITS = 10_000


def held_out_masks(groups: Sequence[Hashable], seed: int) -> NDArray[np.bool_]:
    """A row per split and a column per instance. Instances of one group stay together.

    Past `MAX_SPLITS`, that many distinct splits are drawn uniformly. There are no rows if a group
    is too large to be held out while most instances remain for training.
    """
    numbers = {group: number for number, group in enumerate(dict.fromkeys(groups))}
    group_of = [numbers[group] for group in groups]
    sizes: list[int] = np.bincount(group_of).tolist()
    for held_out in range(max(1, round(len(groups) / FOLDS)), (len(groups) + 1) // 2):
        if _can_hold_out_each(sizes, held_out):
            ways = _count_ways(sizes, held_out)
            return _unrank(_ranks(ways[0, held_out], seed), sizes, ways)[:, group_of]
    return np.zeros((0, len(groups)), dtype=bool)


def _count_ways(sizes: Sequence[int], held_out: int) -> NDArray[np.object_]:
    """At [g, k], the ways to pick k instances as whole groups from g on, as unbounded integers."""
    ways = np.zeros((len(sizes) + 1, held_out + 1), dtype=object)
    ways[-1, 0] = 1
    for group, size in reversed(list(enumerate(sizes))):
        ways[group] = ways[group + 1]
        ways[group, size:] += ways[group + 1, :-size]
    return ways


def _can_hold_out_each(sizes: list[int], held_out: int) -> bool:
    for size in set(sizes):
        others = sizes.copy()
        others.remove(size)
        if size > held_out or not _count_ways(others, held_out - size)[0, -1]:
            return False
    return True


def _ranks(total: int, seed: int) -> Sequence[int]:
    if total <= MAX_SPLITS:
        return range(total)
    # Unlike NumPy's generators and random.sample, randrange takes integers of any size.
    rng = random.Random(seed)
    drawn: set[int] = set()
    while len(drawn) < MAX_SPLITS:
        drawn.add(rng.randrange(total))
    return sorted(drawn)


def _unrank(
    ranks: Sequence[int], sizes: Sequence[int], ways: NDArray[np.object_]
) -> NDArray[np.bool_]:
    """The groups in each numbered split. Splits without a group come before those with it."""
    rank = np.array(ranks, dtype=object)
    missing = np.full(len(rank), ways.shape[1] - 1)
    is_taken = np.zeros((len(rank), len(sizes)), dtype=bool)
    for group, size in enumerate(sizes):
        without = ways[group + 1, missing]
        takes = is_taken[:, group] = rank >= without
        rank[takes] -= without[takes]
        missing[takes] -= size
    return is_taken
