"""The cost of isolated lectures, from bitsets.

It holds only while no curriculum has two lectures in a period, as in any feasible timetable.
"""

from typing import NamedTuple

import numpy as np

from cbctt.solver.instance import Instance
from cbctt.solver.kernels.bits import NONE, natural, popcount, toggle
from cbctt.solver.kernels.jit import Array, inline
from cbctt.solver.kernels.lists import Lists, join
from cbctt.solver.kernels.week import Week
from cbctt.solver.validator import COMPACTNESS_WEIGHT

_FEW_WORDS = 2


class Compactness(NamedTuple):
    curricula: Lists
    """Each course's curricula."""
    members: Array
    """The same as a bitset for each course, and a last, empty one for no course."""
    words: Lists
    """The words of `members` worth reading for each course."""
    taught: Array
    """For each period, the bitset of curricula with a lecture in it."""
    busy: Array
    """For each curriculum, the bitset of periods with a lecture of it."""
    lecture_at: Array
    """By curriculum and period."""


def make_compactness(instance: Instance, week: Week) -> Compactness:
    curricula, periods = len(instance.curricula), len(week.day_of)
    lists = join(instance.curricula_of)
    words = curricula // 64 + 1
    members = np.zeros((len(instance.courses) + 1, words), np.int64)
    owners = np.repeat(np.arange(len(instance.courses)), np.diff(lists.start))
    np.bitwise_or.at(members, (owners, lists.items >> 6), 1 << (lists.items & 63).astype(np.int64))
    # A loop of constant length is quicker than a shorter one whose end is mispredicted.
    is_read = (members[:-1] != 0) | (words <= _FEW_WORDS)
    return Compactness(
        lists,
        members,
        join([np.flatnonzero(row) for row in is_read]),
        np.zeros((periods, words), np.int64),
        np.zeros((curricula, week.by_day.shape[1]), np.int64),
        np.full((curricula, periods), NONE, np.int32),
    )


@inline
def compactness_change(
    compactness: Compactness, course: int, old_period: int, new_period: int, partner: int
) -> int:
    """The change in cost if one of the course's lectures goes to another period.

    `partner` is the course whose lecture comes the other way, or NONE. The curricula that the two
    share keep a lecture in both periods.
    """
    start, words = compactness.words
    change = 0
    for index in range(start[course], start[course + 1]):
        word = words[index]
        moved = compactness.members[course, word] & ~compactness.members[partner, word]
        change += shift_change(compactness.taught, word, moved, old_period, new_period)
    return change


@inline
def shift_change(taught: Array, word: int, curricula: int, old_period: int, new_period: int) -> int:
    """The change in cost if one word's worth of curricula go from one period to another."""
    isolated = -_isolated_by(taught, word, curricula, old_period)
    taught[old_period, word] ^= curricula
    isolated += _isolated_by(taught, word, curricula, new_period)
    taught[old_period, word] ^= curricula
    return COMPACTNESS_WEIGHT * isolated


@inline
def _isolated_by(taught: Array, word: int, curricula: int, period: int) -> int:
    """The isolated lectures that a lecture of these curricula adds by being in a period."""
    before, after = taught[natural(period - 1), word], taught[period + 1, word]
    return int(
        popcount(curricula & ~before & ~after)
        - popcount(curricula & before & ~taught[natural(period - 2), word])
        - popcount(curricula & after & ~taught[period + 2, word])
    )


@inline
def count_taught(
    compactness: Compactness, lecture: int, course: int, period: int, step: int
) -> None:
    """Add a lecture to a period (`step` 1) or take it out (−1)."""
    start, curricula = compactness.curricula
    for index in range(start[course], start[course + 1]):
        curriculum = natural(curricula[index])
        toggle(compactness.taught, period, curriculum)
        toggle(compactness.busy, curriculum, period)
        compactness.lecture_at[curriculum, period] += step * (lecture - NONE)
