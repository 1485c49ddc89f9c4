"""Numbers and lists in sentences and tables."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

MISSING = "–"


def number(value: Any, digits: int = 2) -> str:
    if pd.isna(value):
        return MISSING
    return f"{value:z,.{0 if abs(value) >= 10_000 else digits}f}".replace("-", "−")


def percent(share: Any) -> str:
    """A share that is neither none nor all never reads as if it were."""
    if pd.isna(share):
        return MISSING
    if 0 < share < 0.001 or 0.999 < share < 1:
        return "under 0.1%" if share < 0.5 else "over 99.9%"
    return f"{number(100 * share, 1).removesuffix('.0')}%"


def interval(value: Any, low: Any, high: Any) -> str:
    ends = "" if pd.isna(low) else f" ({number(low)} to {number(high)})"
    return number(value) + ends


def p_value(value: Any) -> str:
    return "< 0.001" if pd.notna(value) and value < 0.001 else number(value, 3)


def amount(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * int(count != 1)


def budget(size: Any, unit: Any) -> str:
    if pd.isna(size):
        return "no stated budget"
    return f"{size:,.12g} {'s' if unit == 'seconds' else unit}"


def compact(size: float) -> str:
    """A budget's size where there is little room, such as 150k."""
    for suffix, scale in (("G", 1e9), ("M", 1e6), ("k", 1e3)):
        if size >= scale:
            return f"{size / scale:g}{suffix}"
    return MISSING if pd.isna(size) else f"{size:g}"


def listing(items: Iterable[str], most: int = 6) -> str:
    names = list(items)
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
