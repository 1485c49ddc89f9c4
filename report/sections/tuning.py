"""How tuning went, which parameters mattered, and what it gained on unseen instances."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from cbctt.report import drawing
from cbctt.report.blocks import Choice, Figure, Section, Table, View
from cbctt.report.drawing import Spec, axis, named_axis, plot
from cbctt.report.rows import groups, records, where
from cbctt.report.study_data import StudyData
from cbctt.report.wording import MISSING, amount, budget, interval, number, p_value, percent

_ARMS = ("given", "random", "selected", "structured")
_WORST_SHOWN = 2


def section(study: StudyData) -> Section:
    blocks = _gain_table(study), _by_instance(study), _pairs(study)
    return Section(
        "Tuning",
        _findings(study),
        (*blocks, _progress(study), _importance(study), _best_settings(study)),
    )


def _findings(study: StudyData) -> Iterator[str]:
    for (arm,), trials in groups(study.tuning_trials, "arm"):
        tried = amount(len(trials) - 1, "configuration")
        sentence = f"The arm {arm} tried {tried} in {amount(int(trials['runs'].sum()), 'run')}."
        if where(trials, is_best=True)["trial"].eq(0).all():
            sentence += " None has beaten the default."
        else:
            sentence += "".join(map(_outcome, records(where(study.tuning_gains, arm=arm))))
        yield sentence
    if not study.tuning_trials.empty and study.tuning_test.empty and study.finished_at:
        yield "No instance was held out for a test, so nothing shows that the tuning carries over."


def _outcome(row: Any) -> str:
    if not row.paired_instances:
        return " It and the default never both found a timetable in the test."
    sentence = (
        f" On {amount(row.paired_instances, 'unseen instance')}, its best has a mean cost of "
        f"{number(row.mean_cost, 1)}, against the default's {number(row.default_mean_cost, 1)}."
    )
    if pd.notna(row.gap_closed):
        sentence += f" That closes {_share(row)} of the gap to the best known costs."
    return sentence


def _share(row: Any) -> str:
    if pd.isna(row.gap_closed_low):
        return percent(row.gap_closed)
    ends = f"{percent(row.gap_closed_low)} to {percent(row.gap_closed_high)}"
    return f"{percent(row.gap_closed)} ({ends})"


def _gain_table(study: StudyData) -> Table:
    runs = "".join(
        f"Each run of {row.solver} has {budget(row.budget, row.budget_unit)}. "
        for row in records(study.tuning_test[:1])
    )
    return Table(
        "Tuned against default, on unseen instances",
        f"{runs}Runs are paired by instance and seed, and a pair counts if both have a timetable. "
        "The 95% intervals resample the instances. Each arm is tuned once, so they leave out the "
        "tuner's own luck.",
        ["Arm", "Mean cost", "Default", "Gain", "Gap closed", "Failed runs", "The default's"],
        [
            [
                row.arm,
                number(row.mean_cost, 1),
                number(row.default_mean_cost, 1),
                interval(row.gain, row.gain_low, row.gain_high),
                _share(row),
                f"{row.failed_runs:,}",
                f"{row.default_failed_runs:,}",
            ]
            for row in records(study.tuning_gains)
        ],
    )


def _by_instance(study: StudyData) -> Figure:
    test = study.tuning_test
    tuned = test if test.empty else test[test["arm"] != "default"].dropna(subset="gain")
    arms, names = list(groups(tuned, "arm")), sorted(set(tuned.get("instance", ())))
    traces = []
    for place, ((arm,), rows) in enumerate(arms):
        marker, shift = _marker(arm), drawing.side_by_side(place, len(arms))
        gains, margins = rows["gain"].to_numpy(), rows["margin"].to_numpy()
        traces.append(
            {
                "x": [names.index(name) + shift for name in rows["instance"]],
                "y": gains,
                "error_y": drawing.whiskers(
                    gains, gains - margins, gains + margins, marker["color"]
                ),
                "mode": "markers",
                "marker": marker,
                "name": arm,
                "hovertemplate": "%{y:.1f}",
            }
        )
    x = named_axis("Instance", names, tickangle=-45)
    y = axis("Default's cost minus tuned (penalty points)", zeroline=True, rangemode="tozero")
    return Figure(
        "The gain on each unseen instance",
        "The mean over the seeds, with two standard errors to each side. Above 0, tuning helps.",
        (),
        {(): View(plot(traces, x, y, 440))} if traces else {},
    )


def _pairs(study: StudyData) -> Table:
    return Table(
        "The arms against each other",
        "Wins, ties and losses count the unseen instances. The p-values are from Wilcoxon's test, "
        "with Holm's correction.",
        ["Arm", "Against", "Wins", "Ties", "Losses", "p"],
        [
            [row.arm, row.other_arm]
            + [f"{count:,}" for count in (row.wins, row.ties, row.losses)]
            + [p_value(row.adjusted_p_value)]
            for row in records(study.tuning_pairs)
        ],
        text_columns=2,
    )


def _progress(study: StudyData) -> Figure:
    views: dict[Choice, View] = {}
    for (arm,), trials in groups(study.tuning_trials, "arm"):
        marker = _marker(arm)
        traces: list[Spec] = [
            {
                "x": rows["runs_so_far"],
                "y": rows["normalised_cost"].clip(upper=_WORST_SHOWN),
                "customdata": rows["trial"],
                "mode": "markers",
                "marker": marker if state == "completed" else {"color": drawing.GREY, "size": 5},
                "name": state,
                "hovertemplate": "trial %{customdata}: %{y:.3f}",
            }
            for (state,), rows in groups(trials, "state")
        ]
        traces.append(
            {"x": trials["runs_so_far"], "y": trials["best_so_far"], "name": "best so far"}
            | {"mode": "lines", "line": {"color": marker["color"], "shape": "hv"}}
        )
        views[(arm,)] = View(plot(traces, axis("Runs spent"), axis("Cost over the default's")))
    return Figure(
        "The tuner's progress",
        "Each trial's normalised cost on the instances that it was tuned on. A dropped trial met "
        f"only the first few of them. Costs above {_WORST_SHOWN} are drawn at {_WORST_SHOWN}.",
        ("Arm",),
        views,
    )


def _importance(study: StudyData) -> Figure:
    views: dict[Choice, View] = {}
    for (arm,), rows in groups(study.tuning_importance, "arm"):
        ranked = rows.sort_values(["importance", "parameter"], ascending=[False, True])
        bars = {"type": "bar", "orientation": "h", "x": 100 * ranked["importance"]}
        bars |= {
            "marker": {"color": _marker(arm)["color"]},
            "hovertemplate": "%{x:.1f}%",
            "name": arm,
        }
        y = named_axis("Parameter", list(ranked["parameter"]), downwards=True, showgrid=False)
        height = 120 + 20 * len(rows)
        views[(arm,)] = View(plot([bars], axis("Importance (%)"), y, height, showlegend=False))
    return Figure(
        "Which parameters matter",
        "A random forest learns to rank the trials from their parameters. A parameter's importance "
        "is its share of the error that shuffling the parameters' values adds. It includes the "
        "harm that poor values do.",
        ("Arm",),
        views,
    )


def _best_settings(study: StudyData) -> Table:
    best = study.tuning_best_settings
    arms = [arm for (arm,), _ in groups(best, "arm")]
    return Table(
        "The tuned parameters",
        "Each arm's best trial. The parameters of a phase that is left out have no effect.",
        ["Parameter", *arms],
        [
            [parameter, *(dict(rows[["arm", "value"]].to_numpy()).get(a, MISSING) for a in arms)]
            for (parameter,), rows in groups(best, "parameter")
        ],
        is_folded=True,
    )


def _marker(arm: str) -> Spec:
    return drawing.solver_marker(_ARMS.index(arm))
