"""Cost over time, and gaps to the best known costs."""

from typing import Any

import numpy as np
import pandas as pd

from cbctt.report import drawing
from cbctt.report.blocks import Choice, Figure, View
from cbctt.report.drawing import Spec, axis, compressed, compressed_axis, label, named_axis, plot
from cbctt.report.rows import groups, records, where
from cbctt.report.study_data import StudyData
from cbctt.report.wording import listing, number, percent

_ROUND_SECONDS = [float(f"{step}e{power}") for power in range(-3, 7) for step in (1, 3)]


def progress(study: StudyData) -> Figure:
    return Figure(
        "Cost over time",
        "The median and quartiles of the best cost so far, over a solver's feasible runs. A line "
        "starts when all of them have a timetable.",
        ("Instance",),
        {
            key: _progress_view(study, rows)
            for key, rows in groups(study.cost_over_time, "instance")
        },
    )


def _progress_view(study: StudyData, points: pd.DataFrame) -> View:
    traces: list[Spec] = []
    solvers = study.solvers
    for (solver,), rows in groups(points, "solver"):
        line = drawing.solver_line(index := solvers.index(solver))
        seconds = rows["cpu_seconds"].to_numpy()
        band = {
            "x": np.concatenate([seconds, seconds[::-1]]),
            "y": compressed(np.concatenate([rows["p25"], rows["p75"].to_numpy()[::-1]])),
            "mode": "none",
            "fill": "toself",
            "fillcolor": drawing.faded(line["color"], 0.15),
        }
        traces += [
            band | {"legendgroup": str(index), "showlegend": False, "hoverinfo": "skip"},
            {
                "x": seconds,
                "y": compressed(rows["median"]),
                "customdata": rows["median"],
                "mode": "lines",
                "line": line,
                "name": label(solver),
                "legendgroup": str(index),
                "hovertemplate": "cost %{customdata} after %{x:.3g} s",
            },
        ]
    costs = [points["p25"].min(), points["p75"].max()]
    performance = where(study.solver_performance, instance=points["instance"].iloc[0])
    if pd.notna(best := performance["best_known_cost"].min()):
        costs.append(best)
        traces.append(
            {"x": points["cpu_seconds"].agg(["min", "max"]), "y": compressed([best, best])}
            | {"mode": "lines", "line": {"color": drawing.GREY, "width": 1, "dash": "longdash"}}
            | {"name": f"best known: {number(best, 0)}", "hoverinfo": "skip"}
        )
    absent = sorted(set(performance["solver"]) - set(points["solver"]))
    x = axis("CPU time (seconds), log scale", type="log", tickvals=_ROUND_SECONDS)
    return View(
        plot(traces, x, compressed_axis("Best cost so far (penalty points)", costs)),
        f"There is no record of the cost over time for {listing(absent)}." if absent else "",
    )


def gaps(study: StudyData) -> Figure:
    known = study.solver_performance.dropna(subset="gap")
    views: dict[Choice, View] = {}
    for title, column, scale in (("penalty points", "gap", 1), ("%", "relative_gap", 100)):
        if not (rows := known.dropna(subset=column)).empty:
            names = sorted(set(rows["instance"]))
            traces = [
                _gap_trace(study.solvers, solver, records(its), names) | {"y": scale * its[column]}
                for (solver,), its in groups(rows, "solver")
            ]
            x = named_axis("Instance", names, tickangle=-45)
            y = axis(f"Mean cost above the best known ({title})", zeroline=True, rangemode="tozero")
            note = "Instances with a best known cost of 0 have no gap in %."
            views[(title,)] = View(plot(traces, x, y, 440), note * (len(rows) < len(known)))
    return Figure(
        "Gaps to the best known costs",
        "The mean cost of a solver's feasible runs, minus the lowest published cost. Published "
        "costs are the best of many runs, often far longer ones.",
        ("Gap in",),
        views,
    )


def _gap_trace(solvers: list[str], solver: str, rows: list[Any], instances: list[str]) -> Spec:
    index = solvers.index(solver)
    shift = 0.6 * drawing.side_by_side(index, len(solvers))
    return {
        "x": [instances.index(row.instance) + shift for row in rows],
        "mode": "markers",
        "marker": drawing.solver_marker(index),
        "cliponaxis": False,
        "name": label(solver),
        "hovertext": [
            f"{label(row.instance)}: {number(row.mean_cost, 1)} against "
            f"{number(row.best_known_cost, 0)} ({percent(row.relative_gap)})"
            for row in rows
        ],
        "hoverinfo": "text+name",
    }
