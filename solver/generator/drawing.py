"""Small random choices, which cost far less one at a time than numpy's do."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np

T = TypeVar("T")

_BATCH = 1_024


class Dice:
    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        self.uniform = self._uniforms().__next__

    def _uniforms(self) -> Iterator[float]:
        while True:
            yield from self.rng.random(_BATCH).tolist()

    def pick(self, items: Sequence[T]) -> T:
        return items[int(self.uniform() * len(items))]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return sorted(items, key=lambda _: self.uniform())

    def round(self, value: float) -> int:
        """Up or down, so that the mean is `value`."""
        return int(value + self.uniform())

    def factor(self, spread: float) -> float:
        """A log-normal number about 1."""
        return float(np.exp(spread * self.rng.standard_normal()))

    def spaced(self, items: Sequence[T], size: int) -> list[T]:
        """One item from each of `size` equal stretches of `items`, in order."""
        return [items[int((place + self.uniform()) / size * len(items))] for place in range(size)]

    def stirred(self, items: Sequence[T], reach: float) -> list[T]:
        """In a new order, in which none has moved by more than `reach` times their number."""
        places = sorted(range(len(items)), key=lambda at: at + reach * len(items) * self.uniform())
        return [items[place] for place in places]
