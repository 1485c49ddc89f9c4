"""Checks on what a caller passes in from Python. Each returns the value in its plain type."""

import math
import reprlib
from contextlib import suppress
from decimal import Decimal
from numbers import Real
from threading import Event
from typing import Any, TypeVar

from cbctt.solver.errors import InputError

T = TypeVar("T")

_MAX_DIGITS = 100


def real_number(value: Any, what: str) -> float:
    """Any kind of number, such as NumPy's, that a float can hold. It may be NaN or infinite."""
    if isinstance(value, Real | Decimal) and not isinstance(value, bool):
        with suppress(OverflowError, ValueError):
            return float(value)
    raise InputError(f"{what} must be a number, not {_shown(value)}")


def whole_number(value: Any, what: str, least: int = 0, most: float = math.inf) -> int:
    """A whole number in a range. 1e6 is one."""
    if type(value) is not int and not real_number(value, what).is_integer():
        raise InputError(f"{what} must be a whole number, not {_shown(value)}")
    if not least <= (number := int(value)) <= most:
        allowed = f"from {least} to {most:,}" if most < math.inf else f"{least} or more"
        raise InputError(f"{what} must be {allowed}, not {_shown(number)}")
    return number


def of_type(value: object, kind: type[T], what: str) -> T:
    if not isinstance(value, kind):
        raise InputError(f"{what} must be of type {kind.__name__}, not {_shown(value)}")
    return value


def stop_event(value: Event | None) -> Event:
    """The caller's event, which may also be one of `multiprocessing`, or one that is never set."""
    if value is None:
        return Event()
    return value if hasattr(value, "is_set") else of_type(value, Event, "stop")


def items_of(value: Any, what: str) -> tuple[Any, ...]:
    """The items of a list, an array or an iterator. Those of a string would be letters."""
    if not isinstance(value, str | bytes):
        with suppress(TypeError):
            return tuple(value)
    raise InputError(f"{what} must be a sequence, not {_shown(value)}")


def record(value: Any, kind: type[T]) -> T:
    """A named tuple, from itself or from a plain row of its fields."""
    if type(value) is kind:
        return value
    try:
        return kind(*items_of(value, kind.__name__))
    except (TypeError, InputError):
        fields = ", ".join(kind.__annotations__)
        raise InputError(f"expected a {kind.__name__}({fields}), not {_shown(value)}") from None


def _shown(value: object) -> str:
    if isinstance(value, int) and abs(value) >= 10**_MAX_DIGITS:
        return f"a number of over {_MAX_DIGITS} digits"
    return reprlib.repr(value)
