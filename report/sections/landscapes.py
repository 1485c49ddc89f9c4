"""The fitness networks, and the costs that the samplers reach."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cbctt.report import drawing
from cbctt.report.blocks import Choice, Figure, Section, View
from cbctt.report.drawing import Spec, axis, label, named_axis, plot
from cbctt.report.rows import groups, records, where
from cbctt.report.study_data import StudyData
from cbctt.report.wording import amount, budget, listing, number, percent

Columns = dict[str, NDArray[Any]]

_GROUP_COLOURS = {"A": drawing.VERMILION, "B": drawing.BLUE, "C": drawing.GREY}
_PICKERS = ("Instance", "Sampler", "Budget")
_COST = "Cost (penalty points)"
_EDGE_CLASSES = 4


class _Network(NamedTuple):
    row: Any
    nodes: Columns
    edges: Columns

    @property
    def choice(self) -> Choice:
        return self.row.instance, self.row.sampler, budget(self.row.budget, self.row.budget_unit)


def section(study: StudyData) -> Section:
    nodes, edges = _by_network(study.fitness_nodes), _by_network(study.fitness_edges)
    networks = [
        _Network(row, nodes[row.network], edges.get(row.network, {}))
        for row in records(study.networks)
        if row.network in nodes
    ]
    blocks = _figures(study, networks) if networks else ()
    return Section("Landscapes", _findings(study), blocks)


def _by_network(frame: pd.DataFrame) -> dict[Any, Columns]:
    """As arrays, since a study has hundreds of networks and pandas is slow on small frames."""
    if frame.empty:
        return {}
    columns = {name: frame[name].to_numpy() for name in frame.columns}
    return {
        network: {name: values[rows] for name, values in columns.items()}
        for network, rows in frame.groupby("network").indices.items()
    }


def _findings(study: StudyData) -> Iterator[str]:
    for (unit,), networks in groups(study.networks, "budget_unit"):
        *_, ((longest,), rows) = groups(networks, "budget")
        costs = rows.pivot(index="instance", columns="sampler", values="mean_cost")
        costs = costs.dropna(axis="columns", how="all").dropna()
        if costs.empty:
            continue
        means = costs.mean().sort_values()
        best = means.index[0]
        found = listing(f"{number(mean, 1)} for {sampler}" for sampler, mean in means.items())
        sentence = (
            f"At the longest budget ({budget(longest, unit)}), the mean cost of the plateaus "
            f"over {amount(len(costs), 'instance')} is {found}."
        )
        if len(means) > 1:
            wins = (costs[best] < costs.drop(columns=best).min(axis="columns")).sum()
            sentence += f" It is lowest for {best} on {wins} of them."
        yield sentence
    if empty := sum(not row.plateaus for row in records(study.networks)):
        yield (
            f"No run reached a plateau in {empty:,} of {amount(len(study.networks), 'network')}. "
            "The figures leave those out."
        )


def _figures(study: StudyData, networks: list[_Network]) -> Iterator[Figure]:
    first = max(networks, key=lambda network: network.row.edges).choice
    yield Figure(
        "Fitness network",
        "A node merges the plateaus of one cost, and its area grows with their number. An edge "
        "joins costs that follow each other in a run, in either direction; darker ones were "
        "taken more often. A sink has no edge to a lower cost. Nodes of equal degree are "
        "spread a little, to keep them apart.",
        _PICKERS,
        {network.choice: _network_view(network) for network in networks},
        first,
    )
    yield Figure(
        "Cumulative share of plateaus",
        "Group A is the best costs, up to the first with 1% of the plateaus, and at least ten. "
        "B goes on until the next cost with less than 1%. C is the rest.",
        _PICKERS,
        {network.choice: _cumulative_view(network) for network in networks},
        first,
    )
    by_instance: dict[str, list[_Network]] = {}
    for network in networks:
        by_instance.setdefault(network.row.instance, []).append(network)
    yield Figure(
        "Plateau costs by sampler and budget",
        "Boxes show the quartiles of the plateaus' costs, and whiskers their range. "
        "Vertical lines mark the mean final cost of each solver, if the study has any.",
        _PICKERS[:1],
        {(name,): _distribution_view(study, name, its) for name, its in by_instance.items()},
        first[:1],
    )


def _network_view(network: _Network) -> View:
    nodes = network.nodes
    diameters = np.round(4 + 13 * np.sqrt(nodes["plateaus"] / nodes["plateaus"].max()), 1)
    # Multiples of the golden ratio put no two neighbours at a similar height.
    spread = 0.8 * (np.arange(len(diameters)) * 0.618034 % 1 - 0.5)
    heights = np.round(nodes["degree_all_any"] + spread, 2)
    traces = list(_edge_traces(network, heights))
    for group, colour in reversed(_GROUP_COLOURS.items()):
        is_member = nodes["fitness_group"] == group
        for is_sink in (False, True):
            if (rows := is_member & (nodes["is_sink"] == is_sink)).any():
                marker = {
                    "size": diameters[rows],
                    "color": colour,
                    "opacity": 0.9,
                    "symbol": "diamond" if is_sink else "circle",
                    "line": {"color": drawing.INK if is_sink else "white", "width": 0.8},
                }
                traces.append(
                    {
                        "x": nodes["cost"][rows],
                        "y": heights[rows],
                        "customdata": nodes["plateaus"][rows],
                        "mode": "markers",
                        "marker": marker,
                        "name": f"Group {group}" + ", sink" * is_sink,
                        "legendrank": 2 * ord(group) + is_sink,
                        "hovertemplate": "cost %{x}<br>plateaus %{customdata}<br>edges %{y:.0f}",
                    }
                )
    row, drawn = network.row, len(network.edges.get("weight", ()))
    note = (
        f"{amount(row.plateaus, 'plateau')} from {amount(row.runs, 'run')} make "
        f"{amount(row.nodes, 'node')} and {amount(row.edges, 'edge')}."
    )
    if drawn < row.edges:
        note += (
            f" The edges are thinned to {drawn:,}: the heaviest overall, "
            "and the heaviest out of each node."
        )
    y = axis("Degree (edges in and out)", **({"dtick": 1} if heights.max() < 8 else {}))
    return View(plot(traces, axis(_COST), y, 480), note)


def _edge_traces(network: _Network, heights: NDArray[Any]) -> Iterator[Spec]:
    """A trace has one width, so the edges are drawn in a few classes of weight."""
    if not (edges := network.edges):
        return
    weights, costs = edges["weight"], network.nodes["cost"]
    classes = (_EDGE_CLASSES * np.log(weights) / np.log(max(weights.max(), 5) + 1)).astype(int)
    faintest = 0.22 if len(weights) < 300 else 0.1
    for level in np.unique(classes).tolist():
        rows = classes == level
        ends = np.column_stack([edges["from_cost"][rows], edges["to_cost"][rows]])
        low, high = weights[rows].min(), weights[rows].max()
        yield {
            "x": _segments(ends),
            "y": _segments(heights[np.searchsorted(costs, ends)]),
            "mode": "lines",
            "line": {"color": drawing.faded(drawing.INK, faintest * (1 + level)), "width": 0.7},
            "name": (f"{low:,} to " if low < high else "") + amount(high, "transition"),
            "hoverinfo": "skip",
        }


def _segments(ends: NDArray[Any]) -> list[float | None]:
    return [value for pair in ends.tolist() for value in (*pair, None)]


def _cumulative_view(network: _Network) -> View:
    nodes = network.nodes
    total = nodes["plateaus"].sum()
    shares = np.round(100 * nodes["plateaus"].cumsum() / total, 2)
    line = {"color": drawing.GREY, "width": 1, "shape": "hv"}
    traces: list[Spec] = [
        {"x": nodes["cost"], "y": shares, "mode": "lines", "line": line}
        | {"showlegend": False, "hoverinfo": "skip"}
    ]
    bands = []
    for group, colour in _GROUP_COLOURS.items():
        if (rows := nodes["fitness_group"] == group).any():
            costs = nodes["cost"][rows]
            traces.append(
                {
                    "x": costs,
                    "y": shares[rows],
                    "mode": "markers",
                    "marker": {"color": colour, "size": 6},
                    "name": f"Group {group}: {percent(nodes['plateaus'][rows].sum() / total)}",
                    "hovertemplate": f"%{{y}}% cost %{{x}} or less<extra>{group}</extra>",
                }
            )
            bands.append(
                {"type": "rect", "x0": costs[0] - 0.5, "x1": costs[-1] + 0.5, "y0": 0, "y1": 1}
                | {"yref": "paper", "layer": "below", "line": {"width": 0}}
                | {"fillcolor": drawing.faded(colour, 0.1), "label": _band_label(group)}
            )
    y = axis("Plateaus up to this cost (%)", range=[-3, 110])
    fallback = "The 1% rule left group B empty here, so B reaches to 90% of the plateaus."
    return View(
        plot(traces, axis(_COST), y, 380, shapes=bands),
        fallback if network.row.is_group_b_fallback else "",
    )


def _band_label(group: str) -> Spec:
    return {"text": f"<b>{group}</b>", "textposition": "top center"}


def _distribution_view(study: StudyData, instance: str, networks: list[_Network]) -> View:
    in_order = sorted(networks, key=lambda each: (each.row.budget_unit, each.row.budget))
    budgets = list(dict.fromkeys(network.choice[2] for network in in_order))
    samplers, solvers = study.samplers, study.solvers
    traces: list[Spec] = []
    for index, sampler in enumerate(samplers):
        if its := [network for network in networks if network.row.sampler == sampler]:
            shift = drawing.side_by_side(index, len(samplers))
            quartiles = np.array([_quartiles(network.nodes) for network in its]).T
            traces.append(
                drawing.boxes(quartiles, drawing.sampler_colour(index), len(samplers))
                | {"y": [budgets.index(network.choice[2]) + shift for network in its]}
                | {"name": label(sampler), "orientation": "h", "hoverinfo": "x+name"}
            )
    for row in records(where(study.solver_performance, instance=instance)):
        if pd.notna(row.mean_cost):
            traces.append(
                {
                    "x": [row.mean_cost] * 2,
                    "y": [-1, len(budgets)],
                    # The markers lie outside the plot, but keep the line away from its edge.
                    "mode": "lines+markers",
                    "marker": drawing.solver_marker(solvers.index(row.solver)),
                    "line": drawing.solver_line(solvers.index(row.solver)),
                    "name": f"{label(row.solver)}: mean {number(row.mean_cost, 1)}",
                    "hoverinfo": "skip",
                }
            )
    y = named_axis("Budget of a sampler run", budgets, downwards=True, showgrid=False)
    return View(plot(traces, axis(_COST), y, max(260, 100 + 36 * len(networks))))


def _quartiles(nodes: Columns) -> NDArray[Any]:
    shares = [0, 0.25, 0.5, 0.75, 1]
    return np.quantile(nodes["cost"], shares, weights=nodes["plateaus"], method="inverted_cdf")
