"""The values that a tuner may give a parameter."""

import math
from dataclasses import dataclass
from typing import TypeAlias

from cbctt.solver.errors import InputError

Value: TypeAlias = bool | int | float | str


def as_text(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


@dataclass(frozen=True, kw_only=True)
class Span:
    """The numbers from `low` to `high`, or some `choices`."""

    low: int | float | None = None
    high: int | float | None = None
    log: bool = False
    """Whether ratios count, and not differences."""
    choices: tuple[Value, ...] = ()

    def __post_init__(self) -> None:
        if self.low is None and self.high is None and self.choices and not self.log:
            return
        if self.low is None or self.high is None or self.choices:
            raise InputError("give low and high, or choices")
        if not -math.inf < self.low < self.high < math.inf:
            raise InputError(f"low must be below high, and both finite: {self.low}, {self.high}")
        if self.log and self.low <= 0:
            raise InputError(f"a logarithmic span must begin above 0, not at {self.low}")

    @property
    def ends(self) -> tuple[Value, ...]:
        """If a parameter takes these values, it takes all of the span's."""
        return self.choices or tuple(end for end in (self.low, self.high) if end is not None)


@dataclass(frozen=True, kw_only=True)
class Declared(Span):
    """A parameter of an outside solver."""

    default: Value

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check(self.default)

    @property
    def is_whole(self) -> bool:
        return all(type(each) is int for each in (self.default, self.low, self.high))

    def check(self, value: Value) -> None:
        if self.low is None or self.high is None:
            if value not in self.choices:
                raise InputError(f"{value} is not among {', '.join(map(str, self.choices))}")
        elif isinstance(value, str | bool) or not self.low <= value <= self.high:
            raise InputError(f"{value} is not a number from {self.low} to {self.high}")
        elif self.is_whole and not isinstance(value, int):
            raise InputError(f"{value} is not a whole number")
