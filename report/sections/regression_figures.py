"""R² by budget, the selected features, and predicted against actual costs."""

from typing import Any

import numpy as np
import pandas as pd

from cbctt.report import drawing, published
from cbctt.report.blocks import Choice, Figure, View
from cbctt.report.drawing import Spec, axis, compressed, compressed_axis, label, named_axis, plot
from cbctt.report.rows import groups, records, where
from cbctt.report.sections.regression_scores import SCORES, describe, feature_sets, medians
from cbctt.report.study_data import StudyData
from cbctt.report.wording import amount, budget, compact, listing, number, percent

_LOWEST_R2_DRAWN = -1
_MOST_FEATURES_DRAWN = 25
_LEAST_SHARE_DRAWN = 0.02
_PROTOCOLS = (
    "The paper protocol selects features on all instances; "
    "nested selects them without the held-out ones."
)


def by_budget(study: StudyData) -> Figure:
    views: dict[Choice, View] = {
        (protocol, title, unit): _score_view(study, rows, score)
        for (protocol, unit), rows in groups(study.regression_scores, "protocol", "budget_unit")
        for score, title in SCORES.items()
    }
    return Figure(
        "Accuracy by sampling budget",
        "A line for each sampler and solver, scored on held-out instances; the baselines use no "
        f"sampler. {_PROTOCOLS}",
        ("Protocol", "Score", "Budget unit"),
        views,
    )


def _score_view(study: StudyData, scores: pd.DataFrame, score: str) -> View:
    panels, samplers, solvers = feature_sets(scores), study.samplers, study.solvers
    floor = _LOWEST_R2_DRAWN if score == "r2" else -np.inf
    lines: dict[tuple[str, str, str], list[Any]] = {}
    for row in records(scores.sort_values("budget")):
        lines.setdefault((row.feature_set, row.sampler, row.solver), []).append(row)
    budgets = sorted(set(scores["budget"].dropna()))
    traces = [
        drawing.legend_entry(label(name), "lines", line={"color": drawing.sampler_colour(index)})
        for index, name in enumerate(samplers)
        if (scores["sampler"] == name).any()
    ] + [
        drawing.legend_entry(
            label(name), "markers", marker=drawing.solver_marker(index) | {"color": drawing.INK}
        )
        for index, name in enumerate(solvers)
        if (scores["solver"] == name).any()
    ]
    for (feature_set, sampler, solver), rows in lines.items():
        values = np.array([getattr(row, score) for row in rows], dtype=float)
        marker = drawing.solver_marker(solvers.index(solver), 7)
        colour = (
            drawing.GREY if rows[0].is_baseline else drawing.sampler_colour(samplers.index(sampler))
        )
        traces.append(
            {
                "x": np.searchsorted(budgets, [row.budget for row in rows]),
                "y": np.maximum(values, floor),
                "xaxis": f"x{panels.index(feature_set) + 1}",
                "mode": "lines+markers",
                "line": {"width": 1},
                "marker": marker
                | {"color": colour}
                | {"symbol": np.where(values < floor, "triangle-down-open", marker["symbol"])},
                "hovertext": [f"{label(sampler)}, {label(solver)}: {number(v, 3)}" for v in values],
                "hoverinfo": "text",
                "showlegend": False,
            }
        )
    layout = _panels(scores, panels, budgets)
    is_too_low = scores[score] < floor
    note = (
        f"Open triangles at {number(floor, 0)} stand for {amount(is_too_low.sum(), 'lower score')}"
        f", down to {number(scores[score].min())}. "
        if is_too_low.any()
        else ""
    )
    if score == "r2" and published.matches_landscape_paper(study):
        low, high = published.R2_RANGE
        band = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "y0": low, "y1": high}
        layout["shapes"] = [
            band
            | {"fillcolor": drawing.faded(drawing.GREEN, 0.15), "line": {"width": 0}}
            | {"layer": "below", "showlegend": True, "name": "published range"}
        ]
        note += f"The band is the published range, {low} to {high}, under the paper protocol."
    return View(plot(traces, layout.pop("xaxis1"), axis(SCORES[score]), 440, **layout), note)


def _panels(scores: pd.DataFrame, panels: list[str], budgets: list[float]) -> Spec:
    """An x axis and a heading for each feature set, over one y axis."""
    unit = scores["budget_unit"].iloc[0]
    ticks = [compact(size) for size in budgets]
    baselines = set(where(scores, is_baseline=True)["feature_set"])
    layout: Spec = {"annotations": [], "margin": {"l": 64, "r": 16, "t": 44, "b": 52}}
    for index, name in enumerate(panels):
        left, right = (index + 0.04) / len(panels), (index + 0.96) / len(panels)
        title = f"Budget of a sampler run ({unit})" if index == len(panels) // 2 else ""
        layout[f"xaxis{index + 1}"] = named_axis(title, ticks, domain=[left, right], anchor="y")
        layout["annotations"].append(
            {"text": "Baseline:<br>" * (name in baselines) + label(describe(name))}
            | {"x": (left + right) / 2, "xref": "paper", "xanchor": "center"}
            | {"y": 1, "yref": "paper", "yanchor": "bottom", "showarrow": False}
        )
    return layout


def selection(study: StudyData) -> Figure:
    features = where(study.regression_features, feature_set="selected")
    return Figure(
        "Selected features",
        "A feature is selected if its correlation with the solver's mean cost is above 0.9, or if "
        "none is and it has the highest. A dot grows with the share of splits that select it.",
        ("Protocol", "Solver"),
        {key: _selection_view(study, rows) for key, rows in groups(features, "protocol", "solver")},
    )


def _selection_view(study: StudyData, features: pd.DataFrame) -> View:
    shares = features.groupby("feature")["selected_share"].agg(["sum", "max"])
    ranked = shares.sort_values("sum", ascending=False, kind="stable")
    common = ranked.index[ranked["max"] >= _LEAST_SHARE_DRAWN]
    theirs = published.SELECTED_FEATURES if published.matches_landscape_paper(study) else {}
    names = list(dict.fromkeys([*common[:_MOST_FEATURES_DRAWN], *theirs]))
    columns: list[str] = []
    traces: list[Spec] = []
    for (sampler,), its in groups(features[features["feature"].isin(names)], "sampler"):
        rows, x = [], []
        for (_, size), cell in groups(its, "budget_unit", "budget"):
            rows += records(cell)
            x += [len(columns)] * len(cell)
            columns.append(compact(size))
        traces.append(
            {
                "x": x,
                "y": [names.index(row.feature) for row in rows],
                "mode": "markers",
                "marker": {
                    "color": drawing.sampler_colour(study.samplers.index(sampler)),
                    "size": [max(3, 15 * row.selected_share**0.5) for row in rows],
                    "opacity": 1,
                    "line": {"width": 0},
                },
                "name": label(sampler),
                "hovertext": [
                    f"{percent(row.selected_share)} of splits; r = {number(row.correlation)}"
                    for row in rows
                ],
                "hoverinfo": "text",
            }
        )
    if theirs:
        traces.append(
            {"x": [len(columns)] * len(theirs), "y": [names.index(name) for name in theirs]}
            | {"text": list(theirs.values()), "mode": "text", "showlegend": False}
            | {"hoverinfo": "skip"}
        )
        columns.append("published")
    units = listing(sorted(set(features["budget_unit"])))
    hidden = len(set(ranked.index) - set(names))
    return View(
        plot(
            traces,
            named_axis(f"Budget of a sampler run ({units})", columns),
            named_axis("Feature", names, downwards=True),
            110 + 22 * len(names),
        ),
        f"Not drawn: {amount(hidden, 'feature')} that fewer splits select." if hidden else "",
    )


def predictions(study: StudyData) -> Figure:
    keys = "protocol", "feature_set", "sampler", "budget_unit", "budget"
    views: dict[Choice, View] = {}
    first = None
    best = medians(where(study.regression_scores, is_baseline=False))[:1]
    for key, rows in groups(study.regression_predictions, *keys):
        protocol, feature_set, sampler, unit, size = key
        choice = protocol, describe(feature_set), sampler, budget(size, unit)
        views[choice] = _prediction_view(study.solvers, records(rows))
        is_best = any(feature_set == row.feature_set for row in best)
        if is_best and (first is None or first[:3] == choice[:3]):
            first = choice
    return Figure(
        "Predicted against actual cost",
        "A point is an instance and solver: the mean of its held-out predictions, with their "
        "range over the splits. Perfect predictions lie on the diagonal.",
        ("Protocol", "Features", "Sampler", "Budget"),
        views,
        first,
    )


def _prediction_view(solvers: list[str], rows: list[Any]) -> View:
    actual = [row.actual for row in rows]
    ends = compressed([min(actual), max(actual)])
    traces: list[Spec] = [
        {"x": ends, "y": ends, "mode": "lines", "line": {"color": drawing.GREY, "width": 1}}
        | {"name": "predicted = actual", "hoverinfo": "skip", "legendrank": 2000}
    ]
    for index, solver in enumerate(solvers):
        if its := [row for row in rows if row.solver == solver]:
            x, y, low, high = compressed(
                [(r.actual, r.predicted_mean, r.predicted_min, r.predicted_max) for r in its]
            ).T
            marker = drawing.solver_marker(index)
            traces.append(
                {
                    "x": x,
                    "y": y,
                    "error_y": drawing.whiskers(y, low, high, drawing.faded(marker["color"], 0.4)),
                    "mode": "markers",
                    "marker": marker,
                    "name": label(solver),
                    "hovertext": [
                        f"{label(row.instance)}<br>actual {number(row.actual, 1)}"
                        f"<br>predicted {number(row.predicted_mean, 1)}"
                        for row in its
                    ],
                    "hoverinfo": "text",
                }
            )
    predicted = [row.predicted_mean for row in rows]
    return View(
        plot(
            traces,
            compressed_axis("Actual mean cost (penalty points)", actual),
            compressed_axis("Predicted cost (penalty points)", actual + predicted),
            460,
        )
    )
