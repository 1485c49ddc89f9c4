"""Reads the plateaus that somebody else's sampler recorded, from CSV or Parquet."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from cbctt.flows.console import say
from cbctt.solver.errors import InputError, quoted, suggest
from cbctt.solver.formats.table import column_name, find_table
from cbctt.solver.formats.text import read_text

_MAX_CSV_MIB = 256
_LABELS = ["instance", "run"]
_RANGES = {
    "position": (0, 2**53),
    "cost": (0, 2**31 - 1),
    "size": (1, 2**53),
    "iterations": (0, 2**53),
    "cpu_seconds": (0, 2**53),
}


class Trace(NamedTuple):
    instance: str
    run: str
    plateaus: NDArray[np.void]
    """With `cpu_seconds` only if the file has them. Without iterations, a plateau counts as one."""


def read_traces(path: Path) -> Iterator[Trace]:
    """A row a plateau. Within a run they are in order of `position`, or else of the file."""
    rows = _read_parquet(path) if path.suffix.lower() == ".parquet" else _read_csv(path)
    rows = _checked(rows.rename(columns=lambda name: column_name(str(name))), path)
    if "position" in rows:
        rows = rows.sort_values("position", kind="stable")
    runs = rows.groupby(_LABELS, sort=True)
    for column in rows.columns.intersection(["position", "iterations", "cpu_seconds"]):
        steps = runs[column].diff()
        if column == "position":
            _refuse(steps == 0, "this position comes twice in its run", path)
        _refuse(steps < 0, f"{column} counts from the start of the run, but falls here", path)
    rows["position"] = runs.cumcount() + 1
    rows = rows.assign(
        size=rows.get("size", 1), iterations=rows.get("iterations", rows["position"])
    )
    fields = [name for name in _RANGES if name in rows]
    for (instance, run), trace in rows.groupby(_LABELS, sort=True):
        yield Trace(str(instance), str(run), trace[fields].to_records(index=False))


def _read_csv(path: Path) -> pd.DataFrame:
    """Indexed by line."""
    table = find_table(path, read_text(path, _MAX_CSV_MIB), [*_LABELS, *_RANGES])
    if table is None:
        raise InputError('expected a header first, such as "instance,run,cost"', path, 1)
    try:
        cells = pd.read_csv(
            io.StringIO(table.text),
            sep=table.delimiter,
            header=None,
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        raise _explained(error, path, table.line) from None
    cells = cells.apply(lambda column: column.str.strip())
    cells.index += table.line
    rows: pd.DataFrame = cells.iloc[1:].set_axis(list(cells.iloc[0]), axis=1)
    if table.delimiter == ";":
        # Where semicolons separate, a point may group thousands. With 000, both readings are whole.
        for name, column in rows.items():
            if column_name(str(name)) in _RANGES.keys() - {"cpu_seconds"}:
                cause = f"{name} could have decimals or thousands; write it without the point"
                _refuse(column.str.fullmatch(r"[1-9]\d{0,2}\.000"), cause, path)
    return rows[(rows != "").any(axis=1)]


def _explained(error: Exception, path: Path, header_line: int) -> InputError:
    if found := re.search(r"Expected (\d+) fields in line (\d+), saw (\d+)", str(error)):
        cause = f"this row has {found[3]} cells, but the header has {found[1]}"
        return InputError(cause, path, header_line + int(found[2]) - 1)
    if found := re.search(r"inside string starting at row (\d+)", str(error)):
        return InputError("a quotation mark is not closed", path, header_line + int(found[1]))
    return InputError(f"this is not valid CSV: {str(error).strip()}", path)


def _read_parquet(path: Path) -> pd.DataFrame:
    """Indexed by row, from 1."""
    try:
        rows = pd.read_parquet(path)
        rows = rows.reset_index(drop=not any(rows.index.names))
        for name, column in rows.items():
            # As numbers, durations and dates would pass for so many microseconds.
            if column.dtype.kind == "m" and column_name(str(name)) == "cpu_seconds":
                rows[name] = column.dt.total_seconds()
            elif column.dtype.kind in "mMbO" and column_name(str(name)) in (*_LABELS, *_RANGES):
                rows[name] = column.astype(str)
    except (OSError, ValueError, KeyError, TypeError, pa.ArrowException) as error:
        raise InputError(f"cannot be read as Parquet: {error}", path) from None
    return rows.set_axis(range(1, len(rows) + 1))


def _checked(rows: pd.DataFrame, path: Path) -> pd.DataFrame:
    for name in (*_LABELS, "cost"):
        if name not in rows:
            raise InputError(
                f'its header has no column "{name}"{suggest(name, rows.columns)}', path
            )
    known = [name for name in rows.columns if name in (*_LABELS, *_RANGES)]
    if len(set(known)) < len(known):
        raise InputError(f'two columns are called "{max(known, key=known.count)}"', path)
    if rows.empty:
        raise InputError("there is no plateau in it", path)
    if others := [name for name in rows.columns if name and name not in known]:
        say(f"{path}: ignoring {', '.join(others)}; it may have {', '.join([*_LABELS, *_RANGES])}")
    rows = rows[known].copy()
    for name in known:
        if name in _LABELS:
            _refuse(rows[name].isna() | (rows[name] == ""), f"{name} is empty", path)
            rows[name] = rows[name].astype(str)
            continue
        (least, most), values = _RANGES[name], pd.to_numeric(rows[name], errors="coerce")
        values, is_whole = values.astype(float), name != "cpu_seconds"
        is_bad = ~values.between(least, most) | (is_whole & (values % 1 != 0))
        if is_bad.any():
            what = f"a whole number from {least} to {most:,}" if is_whole else "a number like 1.5"
            found = quoted(str(rows[name][is_bad].iloc[0]))
            _refuse(is_bad, f"{name} must be {what}, not {found}", path)
        rows[name] = values.astype(np.int64 if is_whole else np.float64)
    return rows


def _refuse(is_bad: "pd.Series[bool]", cause: str, path: Path) -> None:
    if is_bad.any():
        raise InputError(cause, path, int(is_bad[is_bad].index.min()))
