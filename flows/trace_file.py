"""Reads the plateaus that somebody else's sampler recorded, from CSV or Parquet."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from cbctt.flows.console import say
from cbctt.solver.errors import InputError, suggest
from cbctt.solver.formats.text import excerpt, read_text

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
    rows = _checked(rows.rename(columns=lambda name: "_".join(str(name).lower().split())), path)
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
    text = read_text(path)
    start = len(text) - len(text.lstrip())
    skipped = len(io.StringIO(text[:start] + "x", newline=None).readlines()) - 1
    content = io.StringIO(text[start:], newline=None)
    try:
        separator = csv.Sniffer().sniff(content.readline(), ",;\t").delimiter
        content.seek(0)
        cells = pd.read_csv(
            content, sep=separator, header=None, dtype=str, na_filter=False, skip_blank_lines=False
        )
    except (csv.Error, pd.errors.ParserError) as error:
        cause = "expected a header first, then rows, with commas, semicolons or tabs"
        raise InputError(f"{cause}: {str(error).strip()}", path) from None
    cells = cells.apply(lambda column: column.str.strip())
    cells.index += skipped + 1
    rows: pd.DataFrame = cells.iloc[1:].set_axis(list(cells.iloc[0]), axis=1)
    return rows[(rows != "").any(axis=1)]


def _read_parquet(path: Path) -> pd.DataFrame:
    """Indexed by row, from 1."""
    try:
        rows = pd.read_parquet(path)
    except (OSError, pa.ArrowException) as error:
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
            found = excerpt([str(rows[name][is_bad].iloc[0])])
            _refuse(is_bad, f"{name} must be {what}, not {found}", path)
        rows[name] = values.astype(np.int64 if is_whole else np.float64)
    return rows


def _refuse(is_bad: "pd.Series[bool]", cause: str, path: Path) -> None:
    if is_bad.any():
        raise InputError(cause, path, int(is_bad[is_bad].index.min()))
