"""Tables as spreadsheets and data libraries save them: where the header is, and its delimiter."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from cbctt.solver.errors import InputError

DELIMITERS = ",;\t"
"""Excel's depends on the user's country."""

_SEARCHED = 100_000


class Table(NamedTuple):
    delimiter: str
    line: int
    """The header's."""
    text: str
    """From the header on."""


def column_name(cell: str) -> str:
    return "_".join(cell.casefold().split())


def find_table(path: Path, text: str, columns: Collection[str]) -> Table | None:
    """The table, if a line near the top names two of these columns."""
    lines = text[:_SEARCHED].split("\n")
    for index, line in enumerate(lines):
        for delimiter in filter(line.__contains__, DELIMITERS):
            names = {column_name(cell.replace('"', "")) for cell in line.split(delimiter)}
            # A row of data may hold two such words by chance, but then has numbers too.
            if len(names.intersection(columns)) > 1 + any(map(str.isdecimal, names)):
                _check_above(path, lines[:index])
                return Table(delimiter, index + 1, text.split("\n", index)[-1])
    return None


def _check_above(path: Path, lines: list[str]) -> None:
    """They could be a title, but also rows that a spreadsheet sorted above their header."""
    for number, line in enumerate(lines, 1):
        if line.strip().strip(DELIMITERS + '" ').casefold() not in ("", "sep="):
            cause = f"this is above the header, which is on line {len(lines) + 1} but must be first"
            raise InputError(cause, path, number)
