"""How well the random forests predict feasibility."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from cbctt.report import drawing, published
from cbctt.report.blocks import Figure, Section, Table, View
from cbctt.report.drawing import Spec, axis, named_axis, plot
from cbctt.report.rows import groups, records, where
from cbctt.report.sections.notes import notes_table
from cbctt.report.study_data import StudyData
from cbctt.report.wording import MISSING, amount, interval, listing, number

_FEATURE_SETS = {"paper": "the paper's ten features", "tightness": "the tightness features too"}
_MARKERS = {
    "paper": {"color": drawing.BLUE, "symbol": "circle", "size": 9},
    "tightness": {"color": drawing.ORANGE, "symbol": "diamond", "size": 9},
}
_MODELS = (
    "FP^R learns from real instances, FP^A from artificial ones, FP^AC from those that FP^R "
    "predicts rightly, and FP^AS from those that the Selector picks."
)


def section(study: StudyData) -> Section:
    blocks: tuple[Figure | Table, ...] = (
        _accuracy_figure(study),
        *(_score_table(study, feature_set) for feature_set in _FEATURE_SETS),
        _controls(study),
        _artificial_table(study),
        notes_table(study.feasibility_notes),
    )
    return Section("Predicting feasibility", _findings(study), blocks)


def _balanced(row: Any) -> str:
    return interval(row.balanced_accuracy, row.balanced_accuracy_low, row.balanced_accuracy_high)


def _findings(study: StudyData) -> Iterator[str]:
    trained = records(where(study.feasibility_scores, protocol="nested", model="FP^A"))
    if scored := [row for row in trained if pd.notna(row.balanced_accuracy)]:
        scores = listing(
            f"{_balanced(row)} with {_FEATURE_SETS[row.feature_set]}" for row in scored
        )
        negatives = round(scored[0].true_negatives + scored[0].false_positives)
        yield (
            "Trained on artificial instances alone (FP^A), a forest predicts the feasibility of "
            f"held-out real ones with a balanced accuracy of {scores}. Chance is 0.5, and the 95% "
            f"intervals rest on {amount(negatives, 'infeasible instance')}."
        )
    elif not study.feasibility_scores.empty or not study.feasibility_notes.empty:
        yield (
            "A forest trained on artificial instances has no balanced accuracy here: that takes "
            "enough feasible and infeasible instances, both artificial and real."
        )
    compared = where(study.feasibility_comparisons, protocol="nested", metric="balanced_accuracy")
    if not compared.empty:
        yield _selection_finding(records(compared))
    if published.matches_feasibility_paper(study):
        ours = records(where(study.feasibility_scores, protocol="paper", feature_set="paper"))
        if pairs := [
            f"{row.model} {number(row.accuracy)} ({number(published.MODEL_SCORES[row.model][0])})"
            for row in ours
            if row.model in published.MODEL_SCORES
        ]:
            yield (
                f"Accuracy under the protocol of {published.FEASIBILITY_PAPER}, with theirs in "
                f"brackets: {listing(pairs)}."
            )


def _selection_finding(comparisons: list[Any]) -> str:
    clear = [
        f"{row.model} with {_FEATURE_SETS[row.feature_set]} is {row.outcome}, by "
        + interval(row.difference, row.difference_low, row.difference_high)
        for row in comparisons
        if row.outcome != "inconclusive"
    ]
    return (
        "Training on selected artificial instances differs clearly from training on random ones "
        f"in {len(clear) or 'none'} of {amount(len(comparisons), 'comparison')}"
        + (f": {'; '.join(clear)}, in balanced accuracy." if clear else ".")
    )


def _accuracy_figure(study: StudyData) -> Figure:
    scores = where(study.feasibility_scores, tested_on="real")
    if not scores.empty:
        scores = scores.dropna(subset="balanced_accuracy")
    return Figure(
        "Balanced accuracy on real instances",
        f"With 95% credible intervals. {_MODELS} The paper protocol tests on the real instances "
        "that shaped the generator and the selection; nested keeps them out of every step.",
        ("Protocol",),
        {key: _accuracy_view(study, rows) for key, rows in groups(scores, "protocol")},
    )


def _accuracy_view(study: StudyData, scores: pd.DataFrame) -> View:
    models = list(dict.fromkeys(scores["model"]))
    has_published = published.matches_feasibility_paper(study)
    series = len(_MARKERS) + has_published
    traces: list[Spec] = []
    for index, (feature_set, marker) in enumerate(_MARKERS.items()):
        rows = where(scores, feature_set=feature_set)
        x, low, high = (rows[f"balanced_accuracy{end}"] for end in ("", "_low", "_high"))
        shift = drawing.side_by_side(index, series)
        traces.append(
            {
                "x": x,
                "y": [models.index(model) + shift for model in rows["model"]],
                "mode": "markers",
                "marker": marker,
                "name": _FEATURE_SETS[feature_set].removeprefix("the "),
                "legendgroup": feature_set,
                "hovertext": [_balanced(row) for row in records(rows)],
                "hoverinfo": "text",
            }
        )
        # Not error bars, which must reach their point: a perfect score lies above its interval.
        traces.append(
            {
                "x": [end for pair in zip(low, high, strict=True) for end in (*pair, None)],
                "y": [y for y in traces[-1]["y"] for _ in range(3)],
                "mode": "lines",
                "line": {"color": marker["color"], "width": 1.5},
                "legendgroup": feature_set,
                "showlegend": False,
                "hoverinfo": "skip",
            }
        )
    if has_published:
        theirs = {name: its for name, its in published.MODEL_SCORES.items() if name in models}
        traces.append(
            {
                "x": [
                    (sensitivity + specificity) / 2
                    for _, sensitivity, specificity in theirs.values()
                ],
                "y": [models.index(name) + drawing.side_by_side(2, series) for name in theirs],
                "mode": "markers",
                "marker": {"color": drawing.INK, "symbol": "x", "size": 8},
                "name": "published",
                "hoverinfo": "x+name",
            }
        )
    rules = {"tickvals": [at + 0.5 for at in range(len(models) - 1)], "gridcolor": drawing.GRID}
    chance = {"type": "line", "x0": 0.5, "x1": 0.5, "yref": "paper", "y0": 0, "y1": 1}
    return View(
        plot(
            traces,
            axis("Balanced accuracy (0.5 is chance)", range=[-0.02, 1.02]),
            named_axis("Model", models, downwards=True, showgrid=False, minor=rules),
            120 + 50 * len(models),
            shapes=[chance | {"line": {"color": drawing.GREY, "dash": "dot", "width": 1}}],
        ),
        "Published points are the mean of the published sensitivity and specificity, "
        "under the paper protocol and features." * has_published,
    )


def _rates(*values: float) -> str:
    return " / ".join(map(number, values))


def _score_table(study: StudyData, feature_set: str) -> Table:
    has_published = feature_set == "paper" and published.matches_feasibility_paper(study)
    models: dict[str, dict[str, Any]] = {}
    for row in records(where(study.feasibility_scores, feature_set=feature_set)):
        models.setdefault(row.model, {})[row.protocol] = row
    rows = []
    for model, its in models.items():
        cells = [model]
        if has_published:
            cells.append(_rates(*published.MODEL_SCORES.get(model, ())) or MISSING)
        for row in (its.get("paper"), nested := its.get("nested")):
            cells.append(_rates(row.accuracy, row.sensitivity, row.specificity) if row else MISSING)
        if nested:
            matthews = interval(nested.matthews, nested.matthews_low, nested.matthews_high)
        rows.append(cells + ([_balanced(nested), matthews] if nested else [MISSING] * 2))
    return Table(
        f"Feasibility models with {_FEATURE_SETS[feature_set]}",
        "Triples are accuracy / sensitivity / specificity, and brackets hold 95% intervals. "
        "Feasible is the positive class. The Selector is tested on artificial instances, and "
        "every other model on real ones.",
        [
            "Model",
            *(["Published"] * has_published),
            "Paper protocol",
            "Nested protocol",
            "Balanced accuracy, nested",
            "Matthews coefficient, nested",
        ],
        rows,
    )


def _controls(study: StudyData) -> Table:
    return Table(
        "Selection against random controls",
        "The model's balanced accuracy on real instances, minus that of a model trained on as many "
        "random artificial instances. The outcome is inconclusive if the 95% interval holds 0.",
        ["Model", "Protocol", "Features", "Outcome", "Difference", "Repeats won / tied / lost"],
        [
            [
                *(row.model, row.protocol, row.feature_set, row.outcome),
                interval(row.difference, row.difference_low, row.difference_high),
                f"{row.repeats_won} / {row.repeats_tied} / {row.repeats_lost}",
            ]
            for row in records(where(study.feasibility_comparisons, metric="balanced_accuracy"))
        ],
        text_columns=4,
    )


def _artificial_table(study: StudyData) -> Table:
    return Table(
        "Feasibility models on held-out artificial instances",
        "Under the nested protocol. Tightness restates the counting proofs, so the harder test is "
        "on the instances that counting leaves unsettled.",
        ["Model", "Features", "Tested on", "Instances", "Balanced accuracy"],
        [
            [row.model, row.feature_set, row.tested_on, f"{row.instances:,}", _balanced(row)]
            for row in records(study.feasibility_artificial_scores)
        ],
        text_columns=3,
        is_folded=True,
    )
