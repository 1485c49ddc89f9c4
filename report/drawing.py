"""The look that all plots share.

Plots are plain dictionaries: plotly's own classes take longer to check one than a browser to draw.
"""

import html
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cbctt.report.blocks import Plot

Spec = dict[str, Any]

# Okabe and Ito's palette for colour-blind readers, without its yellow, which is faint on white.
BLUE, ORANGE, GREEN, VERMILION, PURPLE, SKY = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#d55e00",
    "#cc79a7",
    "#56b4e9",
)
INK, GREY, GRID = "#1c2228", "#7d858d", "#e9ecef"

_SOLVER_COLOURS = (VERMILION, GREEN, PURPLE, SKY, INK, ORANGE, BLUE)
_SAMPLER_COLOURS = (BLUE, ORANGE, INK, SKY, GREY)
_SYMBOLS = ("circle", "square", "diamond", "triangle-left", "cross", "x")
_DASHES = ("solid", "dash", "dot", "dashdot")
_LONGEST_LABEL = 48


def label(name: str) -> str:
    """A name as plotly must get it, since it reads tags and entities in any text."""
    if len(name) > _LONGEST_LABEL:
        half = _LONGEST_LABEL // 2
        name = f"{name[:half]}…{name[1 - half :]}"
    # plotly fills in %{...} in some texts, after which it decodes the entities.
    return html.escape(name, quote=False).replace("%", "&#37;")


def solver_marker(index: int, size: int = 8) -> Spec:
    colour = _SOLVER_COLOURS[index % len(_SOLVER_COLOURS)]
    return {"color": colour, "symbol": _SYMBOLS[index % len(_SYMBOLS)], "size": size}


def solver_line(index: int) -> Spec:
    return {"color": solver_marker(index)["color"], "dash": _DASHES[index % len(_DASHES)]}


def sampler_colour(index: int) -> str:
    return _SAMPLER_COLOURS[index % len(_SAMPLER_COLOURS)]


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red},{green},{blue},{opacity})"


def legend_entry(name: str, mode: str, **style: Any) -> Spec:
    """A trace that shows only in the legend."""
    return {"name": name, "x": [None], "y": [None], "mode": mode, **style}


def axis(title: str, **settings: Any) -> Spec:
    return {
        "title": {"text": title, "standoff": 10, "font": {"size": 13}},
        "automargin": True,
        "exponentformat": "none",
        "gridcolor": GRID,
        "linecolor": INK,
        "showline": True,
        "ticks": "outside",
        "zeroline": False,
        **settings,
    }


def named_axis(title: str, names: Sequence[str], *, downwards: bool = False, **more: Any) -> Spec:
    """An axis with the names at 0, 1, 2 and so on, where plotly cannot take one for a date."""
    ends = [-0.6, len(names) - 0.4]
    return axis(
        title,
        tickvals=list(range(len(names))),
        ticktext=[label(name) for name in names],
        range=ends[::-1] if downwards else ends,
        **more,
    )


def side_by_side(index: int, count: int) -> float:
    """How far the `index`th of `count` series lies from its name on a named axis."""
    return (index - (count - 1) / 2) * _room(count)


def _room(count: int) -> float:
    return min(0.3, 0.8 / count)


def boxes(quartiles: Iterable[ArrayLike], colour: str, series: int) -> Spec:
    """Boxes from their minima, three quartiles and maxima, for one of so many series."""
    return dict(zip(("lowerfence", "q1", "median", "q3", "upperfence"), quartiles, strict=True)) | {
        "type": "box",
        "width": 0.8 * _room(series),
        "line": {"color": colour, "width": 1.4},
        "fillcolor": faded(colour, 0.3),
    }


def compressed(costs: ArrayLike) -> NDArray[np.float64]:
    """Costs on a logarithmic scale that has room for 0, and for predictions below it."""
    values = np.asarray(costs, dtype=float)
    return np.asarray(np.sign(values) * np.log10(1 + np.abs(values)))


def compressed_axis(title: str, costs: ArrayLike, **settings: Any) -> Spec:
    """An axis for `compressed` values that spans these costs, with round costs as its ticks."""
    low, high = np.nanmin(compressed(costs)), np.nanmax(compressed(costs))
    margin = max(0.05 * (high - low), 0.05)
    low, high = low - margin, high + margin
    steps: Iterable[float] = (
        (1,) if high - low > 4 else (1, 2, 5) if high - low > 1 else (1, 1.2, 1.5, 2, 3, 4, 5, 6, 8)
    )
    sizes = {round(step * 10**power) for power in range(12) for step in steps}
    ticks = [t for t in sorted({0, *sizes, *(-s for s in sizes)}) if low <= compressed(t) <= high]
    return axis(
        f"{title}, log scale",
        range=[low, high],
        tickvals=compressed(ticks),
        ticktext=[f"{tick:,}".replace("-", "−") for tick in ticks],
        **settings,
    )


def plot(traces: Iterable[Spec], x: Spec, y: Spec, height: int = 420, **layout: Any) -> Plot:
    return {
        "data": list(traces),
        "layout": {
            "xaxis": x,
            "yaxis": y,
            "height": height,
            "font": {"family": "Helvetica, Arial, sans-serif", "size": 12, "color": INK},
            "hovermode": "closest",
            "legend": {"tracegroupgap": 0},
            "margin": {"l": 64, "r": 16, "t": 28, "b": 52},
            "showlegend": True,
            **layout,
        },
    }


def whiskers(values: ArrayLike, lows: ArrayLike, highs: ArrayLike, colour: str) -> Spec:
    """Error bars from `lows` to `highs`, which plotly wants as distances from the values."""
    return {
        "array": np.subtract(highs, values),
        "arrayminus": np.subtract(values, lows),
        "color": colour,
        "thickness": 1.2,
        "width": 0,
    }
