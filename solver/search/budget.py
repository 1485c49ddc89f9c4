"""How long a search may run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, Literal

from cbctt.solver.arguments import real_number
from cbctt.solver.errors import InputError

MAX_AMOUNT = 10**15


@dataclass(frozen=True, order=True)
class Budget:
    """CPU seconds of the search itself, or iterations. With iterations a seed fixes the result."""

    amount: float
    unit: Literal["seconds", "iterations"]

    def __post_init__(self) -> None:
        amount = real_number(self.amount, self.unit)
        if type(self.amount) is not int:
            object.__setattr__(self, "amount", amount)
        if not 0 < self.amount <= MAX_AMOUNT:
            raise InputError(
                f"{self.unit} must be above 0 and at most {MAX_AMOUNT:.0e}, not {self.amount}"
            )
        if self.unit == "iterations" and self.amount % 1:
            raise InputError(f"iterations must be a whole number, not {self.amount}")

    @classmethod
    def either(cls, seconds: float | None, iterations: float | None, default: float) -> "Budget":
        """The one that is given; `default` seconds if neither is."""
        given = ([] if amount is None else [amount] for amount in (seconds, iterations))
        [budget] = cls.several(*given) or [cls(default, "seconds")]
        return budget

    @classmethod
    def several(cls, seconds: Sequence[float], iterations: Sequence[float]) -> "list[Budget]":
        """Each once, and the shortest first."""
        if seconds and iterations:
            raise InputError("give seconds or iterations, not both")
        unit: Final = "seconds" if seconds else "iterations"
        return sorted({cls(amount, unit) for amount in seconds or iterations})

    def __str__(self) -> str:
        return f"{self.amount:g} s" if self.unit == "seconds" else f"{self.amount:,.0f} iterations"
