"""The report: one HTML page for all studies, with everything that it needs inside."""

import base64
import hashlib
import json
import math
import zlib
from collections.abc import Sequence
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from jinja2 import Environment, StrictUndefined

from cbctt.report.blocks import Choice, Figure, Section, View
from cbctt.report.sections import (
    forests,
    instance_space,
    landscapes,
    regressions,
    solvers,
    tuning,
    verdicts,
)
from cbctt.report.study_data import StudyData
from cbctt.report.wording import amount, listing

_TOPICS = tuning, solvers, landscapes, regressions, verdicts, instance_space, forests
_ASSETS = files("cbctt.report") / "assets"


class _Chapter(NamedTuple):
    study: StudyData
    caveats: list[str]
    sections: list[Section]


class _Packed(NamedTuple):
    """A figure as the page holds it. Names appear only as the options' text."""

    options: list[list[str]]
    first: Choice
    height: int
    views: dict[str, str]
    """By the numbers of the chosen options."""


def render_page(studies: Sequence[StudyData], version: str) -> str:
    scripts = [
        (files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8"),
        (_ASSETS / "figures.js").read_text(encoding="utf-8"),
    ]
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"packed": _pack_figure, "amount": amount}
    environment.tests["figure"] = lambda block: isinstance(block, Figure)
    template = (_ASSETS / "page.html.jinja").read_text(encoding="utf-8")
    return environment.from_string(template).render(
        chapters=[_chapter(study) for study in studies],
        version=version,
        style=(_ASSETS / "page.css").read_text(encoding="utf-8"),
        scripts=scripts,
        script_hashes=[_base64(hashlib.sha256(script.encode()).digest()) for script in scripts],
    )


def _chapter(study: StudyData) -> _Chapter:
    sections = [topic.section(study) for topic in _TOPICS]
    sections = [section for section in sections if section.findings or section.blocks]
    caveats = []
    if study.finished_at is None:
        progress = listing(
            f"{finished:,} of {amount(planned, noun)}"
            for finished, planned, noun in (
                (study.finished_runs, study.planned_runs, "run"),
                (study.finished_checks, study.planned_checks, "check"),
            )
            if planned
        )
        caveats.append(
            f"This study is unfinished: it has {progress or 'no runs'}. Any scores and tests are "
            "from the last time that it finished. Run it again to go on."
        )
    if study.is_synthetic:
        caveats.append(
            "The synthetic instances are made up. They stand in for real ones here, "
            "so findings on them say nothing about real timetabling."
        )
    if not sections:
        caveats.append("There is nothing to show for this study yet.")
    return _Chapter(study, caveats, sections)


def _pack_figure(figure: Figure) -> _Packed:
    options = [list(dict.fromkeys(column)) for column in zip(*figure.views, strict=True)]
    first = next(iter(figure.views)) if figure.first is None else figure.first
    views = {
        ",".join(str(its.index(name)) for its, name in zip(options, choice, strict=True)): _pack(
            view
        )
        for choice, view in figure.views.items()
    }
    return _Packed(options, first, figure.views[first].plot["layout"]["height"], views)


def _pack(view: View) -> str:
    """Compressed one by one, so that the browser unpacks only the views that it draws."""
    text = json.dumps(
        view.plot | {"note": view.note}, separators=(",", ":"), allow_nan=False, default=_plain
    )
    return _base64(zlib.compress(text.encode(), 3))


def _plain(value: Any) -> Any:
    """NumPy's and pandas' values for JSON, to six significant digits and with null for NaN."""
    array = np.asarray(value)
    if array.dtype.kind != "f" or not array.ndim:
        return array.tolist()
    return [float(f"{each:.6g}") if math.isfinite(each) else None for each in array.tolist()]


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
