"""Ways through a data frame, which may have neither rows nor columns."""

from collections.abc import Iterator
from typing import Any

import pandas as pd


def where(frame: pd.DataFrame, **values: object) -> pd.DataFrame:
    """The rows whose columns have these values."""
    for column, value in values.items():
        if not frame.empty:
            frame = frame[frame[column] == value]
    return frame


def groups(frame: pd.DataFrame, *columns: str) -> Iterator[tuple[Any, pd.DataFrame]]:
    """Each tuple of values with its rows, in order. NULL is a value too."""
    if not frame.empty:
        yield from frame.groupby(list(columns), dropna=False)


def records(frame: pd.DataFrame) -> list[Any]:
    return list(frame.itertuples(index=False))
