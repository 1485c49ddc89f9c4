"""The kernels' numbering of periods.

Two empty periods pad each end of the week and one separates its days, so the periods one and two
to either side of a lecture can be read with no bounds test and are never another day's neighbours.
"""

from typing import NamedTuple

import numpy as np

from cbctt.solver.instance import Instance
from cbctt.solver.kernels.bits import NONE, natural, next_bit, pack, toggle
from cbctt.solver.kernels.jit import Array, inline

_PADDING = 2


class Week(NamedTuple):
    days: int
    slots: int
    periods: Array
    """The padded number of each of the instance's periods."""
    day_of: Array
    slot_of: Array
    by_day: Array
    """A bitset of periods for each day."""
    by_slot: Array
    """A bitset of periods for each slot."""


def make_week(instance: Instance) -> Week:
    days, slots = int(instance.days), int(instance.periods_per_day)
    day, slot = np.divmod(np.arange(instance.periods), slots)
    periods = _PADDING + day * (slots + 1) + slot
    day_of, slot_of = np.full((2, periods[-1] + 1 + _PADDING), NONE)
    day_of[periods], slot_of[periods] = day, slot
    return Week(
        days,
        slots,
        periods,
        day_of.clip(0).astype(np.uint16),
        slot_of.clip(0).astype(np.uint16),
        pack(day_of == np.arange(days)[:, None]),
        pack(slot_of == np.arange(slots)[:, None]),
    )


def spread(week: Week, by_period: Array) -> Array:
    """Rows of flags over the instance's periods, in padded numbering; False in the padding."""
    padded = np.zeros((len(by_period), len(week.day_of)), np.bool_)
    padded[:, week.periods] = by_period
    return padded


@inline
def period_at(week: Week, day: int, slot: int) -> int:
    return natural(_PADDING + day * (week.slots + 1) + slot)


@inline
def take_period(week: Week, sets: Array, row: int, day: int, slot: int) -> int:
    """Remove a set's first period: days go round from `day`, and in each, slots from `slot`."""
    earliest = next_bit(sets, row, period_at(week, day, 0))
    if earliest < 0:
        return NONE
    start = period_at(week, week.day_of[earliest], slot)
    later = next_bit(sets, row, start)
    period = natural(later if (start <= later) & (later < start - slot + week.slots) else earliest)
    toggle(sets, row, period)
    return period
