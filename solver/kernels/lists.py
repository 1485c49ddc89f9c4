"""A list of numbers for each course, stored end to end so that kernels can read them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cbctt.solver.kernels.jit import Array


class Lists(NamedTuple):
    start: Array
    """List `i` is `items[start[i]:start[i + 1]]`."""
    items: Array


def join(lists: Sequence[Sequence[int] | Array]) -> Lists:
    start = np.cumsum([0, *map(len, lists)]).astype(np.uint32)
    return Lists(start, np.concatenate([[], *lists]).astype(np.uint32))
