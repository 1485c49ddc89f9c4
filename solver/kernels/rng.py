"""Random numbers from one word of state: the wyrand generator."""

import math
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from cbctt.solver.kernels.bits import lowest_bit, natural
from cbctt.solver.kernels.jit import Array, inline

Rng: TypeAlias = Array

_STEP = np.uint64(0xA0761D6478BD642F)
_TWIST = np.uint64(0xE7037ED1A0B428DB)
_LN_2 = math.log(2)
_MINUS_LN_MANTISSA = -np.log(0.5 + (np.arange(256) + 0.5) / 512)


def make_rng(seed: int) -> Rng:
    return np.random.SeedSequence(seed).generate_state(1, np.uint64)


@intrinsic  # type: ignore[untyped-decorator]
def _high_product(_context: Any, _left: Any, _right: Any) -> Any:
    """The upper half of a 128-bit unsigned product."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        wide = ir.IntType(128)
        product = builder.mul(*(builder.zext(argument, wide) for argument in arguments))
        return builder.trunc(builder.lshr(product, wide(64)), ir.IntType(64))

    return types.uint64(types.uint64, types.uint64), generate


@inline
def draw(rng: Rng) -> Any:
    """64 random bits, unsigned."""
    word = rng[0] + _STEP
    rng[0] = word
    twisted = word ^ _TWIST
    return _high_product(word, twisted) ^ (word * twisted)


@inline
def below(rng: Rng, count: int) -> int:
    """A whole number from 0 to `count` − 1, for counts under 2³¹."""
    return natural(int(np.int64(_high_product(draw(rng), np.uint64(count)))))


@inline
def uniform(rng: Rng) -> float:
    return below(rng, 2**30) / 2**30


@inline
def exponential(rng: Rng) -> float:
    """−ln u for a uniform u, from u's binary exponent and a table of its leading digits."""
    bits = int(np.int64(draw(rng)))
    return float(lowest_bit(bits >> 8 | 1 << 55) * _LN_2 + _MINUS_LN_MANTISSA[bits & 255])
