"""How real and artificial, and feasible and infeasible, instances differ in their features."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from cbctt.report import drawing
from cbctt.report.blocks import Choice, Figure, Section, Table, View
from cbctt.report.drawing import Spec, axis, label, named_axis, plot
from cbctt.report.rows import groups, records, where
from cbctt.report.study_data import StudyData
from cbctt.report.wording import MISSING, amount, number, percent

_VERDICTS = {
    "feasible": {"color": drawing.BLUE, "symbol": "circle"},
    "infeasible": {"color": drawing.ORANGE, "symbol": "diamond"},
    "unknown": {"color": drawing.INK, "symbol": "square"},
}
_ORIGINS = {"artificial": {"color": drawing.SKY}, "real": {"color": drawing.VERMILION}}
_COMPARISONS = {
    "by origin": {("real", "all"): drawing.VERMILION, ("artificial", "all"): drawing.SKY},
    "by verdict": {
        ("real", "feasible"): drawing.BLUE,
        ("real", "infeasible"): drawing.VERMILION,
        ("artificial", "feasible"): drawing.SKY,
        ("artificial", "infeasible"): drawing.ORANGE,
    },
    "by selection": {
        ("real", "all"): drawing.VERMILION,
        ("artificial", "selected"): drawing.BLUE,
        ("artificial", "not_selected"): drawing.GREY,
    },
}
_QUARTILES = ("scaled_min", "scaled_p25", "scaled_median", "scaled_p75", "scaled_max")


def section(study: StudyData) -> Section:
    blocks: tuple[Figure | Table, ...]
    blocks = *_components(study), _loadings(study), _distributions(study), _tests(study)
    return Section("Instance features", _findings(study), blocks)


def _findings(study: StudyData) -> Iterator[str]:
    tests = where(study.feasibility_tests, first_group="real all", second_group="artificial all")
    if not tests.empty:
        yield (
            "Rank-sum tests at 5%, Holm-corrected, tell real from artificial instances in "
            f"{tests['is_significant'].sum()} of {amount(len(tests), 'feature')}."
        )


def _components(study: StudyData) -> Iterator[Figure]:
    if study.feasibility_pca.empty:
        return
    shares = {row.component: row.explained_share for row in records(study.feasibility_pca_loadings)}
    x, y = (
        axis(f"Principal component {n} ({percent(shares[f'pc{n}'])} of the variance)")
        for n in (1, 2)
    )
    caption = "One PCA of the ten standardised features of all instances. Real ones are outlined."
    for title, column, markers in (
        ("Real against artificial instances", "origin", _ORIGINS),
        ("Feasible against infeasible instances", "verdict", _VERDICTS),
    ):
        traces = [
            trace
            for origin in _ORIGINS
            for trace in _clouds(where(study.feasibility_pca, origin=origin), column, markers)
        ]
        drawn = plot(traces, x, y, 460, legend={"itemsizing": "constant", "tracegroupgap": 0})
        yield Figure(title, caption, (), {(): View(drawn)})


def _clouds(instances: pd.DataFrame, column: str, markers: dict[str, Spec]) -> Iterator[Spec]:
    """Instances of one origin by `column`, in alternating layers so that no class hides another."""
    layers = min(1 + len(instances) // 500, 12)
    classes = list(groups(instances, column))
    for layer in range(layers):
        for (value,), members in classes:
            rows, marker = members.iloc[layer::layers], markers[value]
            origin = members["origin"].iloc[0]
            name = origin if value == origin else f"{origin} {value}"
            if origin == "real":
                marker = marker | {"size": 8, "line": {"color": drawing.INK, "width": 1}}
            else:
                colour = drawing.faded(marker["color"], 0.6)
                marker = marker | {"size": 5 if layers == 1 else 3.5, "color": colour}
            yield {
                "x": rows["pc1"],
                "y": rows["pc2"],
                "mode": "markers",
                "marker": marker,
                "name": f"{name} ({len(members):,})",
                "legendgroup": name,
                "showlegend": layer == 0,
                "hovertext": [label(instance) for instance in rows["instance"]],
                "hoverinfo": "text",
            }


def _loadings(study: StudyData) -> Table:
    loadings: dict[str, list[str]] = {}
    for component in ("pc1", "pc2"):
        for row in records(where(study.feasibility_pca_loadings, component=component)):
            loadings.setdefault(row.feature, [row.feature]).append(number(row.loading))
    return Table(
        "Loadings of the principal components",
        "",
        ["Feature", "Component 1", "Component 2"],
        list(loadings.values()),
        is_folded=True,
    )


def _distributions(study: StudyData) -> Figure:
    views: dict[Choice, View] = {}
    for title, colours in _COMPARISONS.items():
        series = [
            (rows, colour)
            for (origin, subset), colour in colours.items()
            if not (
                rows := where(study.feasibility_distributions, origin=origin, subset=subset)
            ).empty
        ]
        if len(series) > 1:
            views[(title,)] = _distribution_view(series)
    return Figure(
        "Scaled feature distributions",
        "Each feature is scaled from 0 to 1 over all instances. Boxes show the quartiles, and "
        "whiskers the range. Selected instances are those that FP^R predicts rightly.",
        ("Instances",),
        views,
    )


def _distribution_view(series: list[tuple[pd.DataFrame, str]]) -> View:
    features = list(series[0][0]["feature"])
    traces = []
    for index, (rows, colour) in enumerate(series):
        first = rows.iloc[0]
        shift = drawing.side_by_side(index, len(series))
        name = _group(f"{first['origin']} {first['subset']}")
        traces.append(
            drawing.boxes((rows[column] for column in _QUARTILES), colour, len(series))
            | {"x": [features.index(feature) + shift for feature in rows["feature"]]}
            | {"name": f"{name} ({first['instances']:,})", "hoverinfo": "y+name"}
        )
    x = named_axis("Feature", features, showgrid=False, tickangle=-45)
    legend = {"orientation": "h", "y": 1.01, "yanchor": "bottom"}
    return View(plot(traces, x, axis("Scaled value (0 to 1)"), 480, legend=legend))


def _group(name: str) -> str:
    return name.removesuffix(" all").replace("_", " ")


def _tests(study: StudyData) -> Table:
    cells: dict[str, dict[Any, str]] = {}
    for row in records(study.feasibility_tests):
        pair = f"{_group(row.first_group)} against {_group(row.second_group)}"
        cells.setdefault(row.feature, {})[pair] = "* " * row.is_significant + number(
            row.superiority
        )
    pairs = list(dict.fromkeys(pair for its in cells.values() for pair in its))
    return Table(
        "Rank-sum tests of the features",
        "The share of pairs in which the first group's value is higher; 0.5 is no difference. "
        "A star marks a Holm-corrected p-value under 0.05.",
        ["Feature", *pairs],
        [[name, *(its.get(pair, MISSING) for pair in pairs)] for name, its in cells.items()],
        is_folded=True,
    )
