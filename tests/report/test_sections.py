from dataclasses import replace
from datetime import datetime

import numpy as np
import pandas as pd
import pytest

from cbctt.flows.report_data import HEAVIEST_EDGES
from cbctt.report import published, wording
from cbctt.report.page import render_page
from cbctt.report.sections import forests, landscapes, regressions, solvers, verdicts
from cbctt.report.study_data import StudyData
from cbctt.warehouse.query import query
from tests.report.studies import FULL, LEVELS, PUBLIC, SAMPLER, SOLVER


@pytest.fixture
def full(study_data):
    return study_data[FULL]


def block(section, title):
    [found] = [each for each in section.blocks if each.title.startswith(title)]
    return found


def trace(view, name):
    [found] = [each for each in view.plot["data"] if each.get("name") == name]
    return found


def with_public(study, names):
    """As a study of these public instances, whose twins go by the first of their names."""
    first = {row["instance_id"]: name for name, row in reversed(PUBLIC.items())}
    public_names = [first[PUBLIC[name]["instance_id"]] for name in names]
    return replace(study, instances=pd.DataFrame({"instance": names, "public_name": public_names}))


def test_solver_findings(full):
    mean = np.mean([*LEVELS.values(), LEVELS["comp03"]]) + 2
    gap = np.mean([72 - 24, 102 - 62, 102 - 62])
    assert solvers.section(full).findings == [
        f"The mean cost over 8 instances is {mean:.1f} for {SOLVER} and {mean + 10:.1f} for sa.",
        "No feasible timetable came from 1 of 25 runs of sa. Mean costs leave those out.",
        f"On 3 public instances, the mean cost of {SOLVER} is on average {gap:.1f} above the best "
        "known. Its best run reaches that on 0 of them.",
        "Wilcoxon tests at 5%, Holm-corrected over 1 pair, "
        f"put {SOLVER} ahead of sa (7 wins to 0).",
    ]


def test_a_solver_gains_nothing_by_failing_on_costly_instances(full):
    performance = full.solver_performance.copy()
    is_lost = (performance["solver"] == "sa") & (performance["instance"] != "comp02")
    performance.loc[is_lost, "mean_cost"] = np.nan
    finding = solvers.section(replace(full, solver_performance=performance)).findings[0]
    assert finding.endswith(
        f"1 instance that each of these solved is 72.0 for {SOLVER} and 82.0 for sa."
    )


def test_only_corrected_p_values_separate_solvers(full):
    tests = pd.DataFrame(
        [
            ("friedman", None, None, 8, None, None, None, 9.5, 0.0004, None, None),
            ("wilcoxon", "a", "b", 8, 1, 0, 7, 1.0, 0.01, 0.03, -0.9),
            ("wilcoxon", "a", "c", 8, 6, 0, 2, 3.0, 0.04, 0.08, 0.5),
        ],
        columns=[
            "test",
            "solver",
            "other_solver",
            "instances",
            "wins",
            "ties",
            "losses",
            "statistic",
            "p_value",
            "adjusted_p_value",
            "effect_size",
        ],
    )
    section = solvers.section(replace(full, comparison_tests=tests))
    assert section.findings[-1].endswith("put b ahead of a (7 wins to 1).")
    assert "statistic 9.50, p-value < 0.001" in block(section, "Solvers over").caption
    assert block(section, "Solvers in pairs").rows[1][2:] == ["6 / 0 / 2", "0.040", "0.080", "0.50"]


def test_cost_over_time_is_the_median_of_the_best_so_far(full):
    line = trace(block(solvers.section(full), "Cost over time").views["comp02",], "sa")
    seconds = np.asarray(line["x"])
    assert (seconds[0], seconds[-1]) == pytest.approx((0.03, 0.5))
    # The three runs fall from 900, 901 and 902 to 80, 82 and 84 after 0.1, 0.2 and 0.4 s.
    assert list(line["customdata"]) == list(np.where(seconds < 0.2, 901, 82))


def test_twins_count_once_each_against_published_solvers(full):
    rows = {row[0]: row for row in block(solvers.section(full), "Published solvers").rows}
    assert rows["Muller2009"][3:] == ["3", f"{(61.3 + 94.8 + 94.8) / 3:.1f}", "92.0", "102.0"]


def test_thinning_keeps_the_heaviest_edges_and_is_stated(full, reported):
    network = full.networks.sort_values("edges").iloc[-1]
    sql = "select from_cost, to_cost, weight from marts.fitness_edges where network_id = ?"
    edges = set(query(reported, sql, [network["network_id"]])[1])
    rows = full.fitness_edges[full.fitness_edges["network"] == network["network"]]
    drawn = set(rows[["from_cost", "to_cost", "weight"]].itertuples(index=False, name=None))
    assert HEAVIEST_EDGES <= len(drawn) < len(edges)
    assert drawn < edges
    assert {edge[0] for edge in drawn} == {edge[0] for edge in edges}
    lightest = sorted(edge[2] for edge in edges)[-HEAVIEST_EDGES]
    assert all(edge in drawn for edge in edges if edge[2] > lightest)

    views = block(landscapes.section(full), "Fitness network").views
    view = views[network["instance"], network["sampler"], "1,000 iterations"]
    assert f"thinned to {len(drawn):,}" in view.note
    assert sum(each["x"].count(None) for each in view.plot["data"] if "line" in each) == len(drawn)
    assert "thinned" not in views["comp02", SAMPLER, "30 iterations"].note


def test_boxes_weigh_each_cost_by_its_plateaus(full, reported):
    _, [(expected,)] = query(
        reported,
        "select quantile_disc(cost, [0, 0.25, 0.5, 0.75, 1]) "
        "from marts.plateaus join marts.networks using (network_id) "
        "where instance = 'comp02' and sampler = 'ils_strict' and budget = 1000",
    )
    box = trace(block(landscapes.section(full), "Plateau costs").views["comp02",], "ils_strict")
    assert [box[key][1] for key in ("lowerfence", "q1", "median", "q3", "upperfence")] == expected


def test_hopeless_models_are_called_so_and_do_not_flatten_the_figure(full):
    scores = full.regression_scores
    scores = scores.assign(r2=np.where(scores["is_baseline"], 0.5, -300.0))
    section = regressions.section(replace(full, regression_scores=scores))
    assert "−300.00, which is no better than guessing the mean" in section.findings[0]
    assert "does better" in section.findings[1]
    view = block(section, "Accuracy by").views["nested", "R²", "iterations"]
    assert "down to −300.00" in view.note
    assert min(min(each["y"]) for each in view.plot["data"] if "xaxis" in each) == -1


def test_verdict_findings(full):
    assert verdicts.section(full).findings[1] == (
        "Verdicts on 60 artificial instances: 29 feasible (48.3%), 29 infeasible (48.3%) and "
        "2 unknown (3.3%). The commonest obstacle, in 29, is a teacher with too many lectures."
    )


def test_published_r2_shows_only_on_the_papers_instances(full):
    names = [f"comp{n:02}" for n in range(2, 22) if n != 11]
    for instances, is_shown in ((names, True), (names[1:], False), ([*names, "comp01"], False)):
        section = regressions.section(with_public(full, instances))
        assert any(published.LANDSCAPE_PAPER in each for each in section.findings) == is_shown
        view = block(section, "Accuracy by").views["paper", "R²", "iterations"]
        assert ("shapes" in view.plot["layout"]) == is_shown


def test_published_accuracies_show_only_on_the_papers_instances(full):
    assert "Published" not in block(forests.section(full), "Feasibility models with the p").columns
    table = block(forests.section(with_public(full, list(PUBLIC))), "Feasibility models with the p")
    [row] = [dict(zip(table.columns, row, strict=True)) for row in table.rows if row[0] == "FP^A"]
    [ours] = full.feasibility_scores.query(
        "model == 'FP^A' and protocol == 'paper' and feature_set == 'paper'"
    )["accuracy"]
    assert row["Published"] == "0.36 / 0.33 / 0.60"
    assert row["Paper protocol"].startswith(f"{ours:.2f} / ")


def test_imported_runs_need_no_budget_or_times(study_data):
    section = solvers.section(study_data["imports"])
    assert block(section, "Solvers over").rows[0][:4] == [
        "outside",
        "no stated budget",
        "1 of 1",
        "30.0",
    ]
    assert "Cost over time" not in [each.title for each in section.blocks]
    assert "no stated budget" in render_page([study_data["imports"]], "0")


def test_a_study_in_which_nothing_worked_says_so(study_data):
    barren = study_data["barren"]
    [finding] = solvers.section(barren).findings
    assert finding.startswith("No feasible timetable came from 1 of 1 run of hls.")
    assert "No run reached a plateau in 1 of 2 networks." in landscapes.section(barren).findings[-1]


def test_results_may_be_older_than_the_marts(full):
    emptied = replace(full, solver_performance=pd.DataFrame(), networks=pd.DataFrame())
    assert "Predicted against actual cost" in render_page([emptied], "0")


def test_unfinished_and_synthetic_studies_are_marked(study_data):
    assert "unfinished: it has 0 of 1 run" in render_page([study_data["unfinished"]], "0")
    done = StudyData(
        study="demo", finished_at=datetime(2024, 5, 6), definition='{"instances": ["synthetic"]}'
    )
    page = render_page([done], "0")
    assert "is unfinished" not in page
    assert "The synthetic instances are made up" in page


@pytest.mark.parametrize(
    ("share", "text"),
    [(0, "0%"), (1 / 7000, "under 0.1%"), (0.439, "43.9%"), (0.9999, "over 99.9%"), (1, "100%")],
)
def test_percentages_never_round_to_none_or_all(share, text):
    assert wording.percent(share) == text
