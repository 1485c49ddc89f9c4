"""A timetable as one page of weekly grids."""

from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined


class Mark(NamedTuple):
    """A cost, or a count of hard violations."""

    constraint: str
    amount: int
    is_hard: bool
    description: str


class Entry(NamedTuple):
    """A lecture in a grid."""

    course: str
    detail: str
    marks: Sequence[Mark]
    footnotes: Sequence[int]
    """Positions in the grid's footnotes, from 1."""


class Grid(NamedTuple):
    name: str
    caption: str
    cost: int
    hard_violations: int
    entries: Mapping[int, Sequence[Entry]]
    """By period."""
    marks: Mapping[int, Sequence[Mark]]
    """By period: what arises from the grid as a whole and not from one lecture."""
    footnotes: Sequence[Mark]


class Week(NamedTuple):
    instance: str
    days: int
    periods_per_day: int
    cost: int
    totals: Sequence[Mark]
    """One for each constraint."""
    hard_violations: Sequence[str]
    warnings: Sequence[str]
    views: Mapping[str, Sequence[Grid]]
    lines: str
    """The timetable as its own file would have it, so that the page can be read back."""


def render_week(week: Week) -> str:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    template = files("cbctt.report").joinpath("week.html.jinja").read_text(encoding="utf-8")
    pieces = environment.from_string(template).stream(week=week)
    # Held all at once, the pieces would take several times the memory of the page.
    pieces.enable_buffering(10_000)
    return "".join(pieces)
