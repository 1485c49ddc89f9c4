"""Result tables whose columns keep their types and descriptions, with or without rows."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

import pandas as pd


class Column(NamedTuple):
    dtype: Literal["string", "int64", "Int64", "float64", "bool", "boolean"]
    comment: str


Row = Mapping[str, object]


def build_table(columns: Mapping[str, Column], rows: Iterable[Row] | pd.DataFrame) -> pd.DataFrame:
    """The rows under exactly these columns. What a row lacks is NULL."""
    frame = rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(list(rows))
    dtypes = {name: column.dtype for name, column in columns.items()}
    return frame.reindex(columns=list(columns)).astype(dtypes).reset_index(drop=True)


class Notes:
    """What was left out or not fitted: each sentence once, in the order it came up."""

    COLUMNS: Mapping[str, Column] = {
        "kind": Column("string", "What the note is about, as a label to filter on."),
        "note": Column("string", "What was left out or not fitted, and why."),
    }

    def __init__(self) -> None:
        self._kinds: dict[str, str] = {}

    def add(self, kind: str, note: str) -> None:
        self._kinds[note] = kind

    def table(self) -> pd.DataFrame:
        rows = ({"kind": kind, "note": note} for note, kind in self._kinds.items())
        return build_table(self.COLUMNS, rows)
