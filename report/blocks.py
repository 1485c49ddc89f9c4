"""What a page is made of. All text here is plain, except inside a plot."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

Plot = dict[str, Any]
"""The `data` and `layout` that plotly.js draws."""
Choice = tuple[str, ...]
"""An option of each of a figure's pickers."""


class View(NamedTuple):
    plot: Plot
    note: str = ""


@dataclass(frozen=True)
class Figure:
    """A figure has a view for each choice of its pickers that has data."""

    title: str
    caption: str
    pickers: Sequence[str]
    views: Mapping[Choice, View]
    first: Choice | None = None
    """The view that shows at first, if not the first of `views`."""

    def __bool__(self) -> bool:
        return bool(self.views)


@dataclass(frozen=True)
class Table:
    title: str
    caption: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1
    """How many columns come before the numbers."""
    is_folded: bool = False

    def __bool__(self) -> bool:
        return bool(self.rows)


class Section:
    """One topic of a study. It drops the findings, figures and tables that are empty."""

    def __init__(
        self, title: str, findings: Iterable[str], blocks: Iterable[Figure | Table]
    ) -> None:
        self.title = title
        self.findings = [finding for finding in findings if finding]
        self.blocks = [block for block in blocks if block]
