"""Tables of bitsets: one set a row, in as many 64-bit words as it needs."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from cbctt.solver.kernels.jit import Array, inline

NONE = -1
"""Stands for no bit, lecture, period or room."""


def pack(flags: Array) -> Array:
    """A bitset for each row of booleans, with at least one spare bit for a scan to start from."""
    rows, size = flags.shape
    padded = np.zeros((rows, (size // 64 + 1) * 64), np.bool_)
    padded[:, :size] = flags
    return np.packbits(padded, axis=1, bitorder="little").view("<i8")


@intrinsic  # type: ignore[untyped-decorator]
def popcount(_context: Any, _word: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def lowest_bit(_context: Any, _word: Any) -> Any:
    """The position of a word's lowest set bit, or 64."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return types.int64(types.int64), generate


@inline
def natural(number: int) -> int:
    """A number known to lie in 0..2³¹, shown to the compiler as such.

    As an index it then needs no test for counting from the end, which costs a fifth of a search.
    """
    return number & 0x7FFFFFFF


@inline
def has(sets: Array, row: int, bit: int) -> bool:
    return bool(sets[row, bit >> 6] >> (bit & 63) & 1)


@inline
def toggle(sets: Array, row: int, bit: int) -> None:
    sets[row, bit >> 6] ^= 1 << (bit & 63)


@inline
def assign(sets: Array, row: int, bit: int, is_set: bool) -> None:
    sets[row, bit >> 6] = sets[row, bit >> 6] & ~(1 << (bit & 63)) | is_set << (bit & 63)


@inline
def next_bit(sets: Array, row: int, start: int) -> int:
    """The first set bit from `start` on, wrapping around; NONE if the set is empty."""
    words = sets.shape[1]
    if words == 1:
        whole = sets[row, 0]
        rest = whole & -1 << start
        return int(lowest_bit(rest if rest else whole) if whole else NONE)
    word = start >> 6
    rest = sets[row, word] & -1 << (start & 63)
    for _ in range(words + 1):
        if rest:
            return int(word * 64 + lowest_bit(rest))
        word = following(word, words)
        rest = sets[row, word]
    return NONE


@inline
def beside(sets: Array, row: int, word: int) -> int:
    """One word of the set of bits that lie next to a set bit."""
    bits = sets[row, word]
    near = bits << 1 | bits >> 1 & 0x7FFFFFFFFFFFFFFF
    if word > 0:
        near |= sets[row, word - 1] >> 63 & 1
    if word + 1 < sets.shape[1]:
        near |= sets[row, word + 1] << 63
    return int(near)


@inline
def following(index: int, count: int) -> int:
    """The next index of a scan that wraps around."""
    return natural(index + 1) if index + 1 < count else 0
