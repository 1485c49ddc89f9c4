from collections import Counter
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from cbctt.models.regression import COMMENTS, fit_regressions, study

GROUP_A = "group_a_mean_cost"
INSTANCE_FEATURES = ["curricula", "days", "rooms"]
FEATURE_SETS = ["selected", "group_a", "without_group_a", "instance_features", "short_run"]


def wide_table(distinct=9, extra=0):
    """A row per instance; the last is a twin of the first."""
    rng = np.random.default_rng(3)
    y = rng.lognormal(4, 0.7, distinct)

    def near(deviation):
        return y + rng.normal(0, deviation * y.std(), distinct)

    table = pd.DataFrame(
        {
            "instance_id": [f"id{row}" for row in range(distinct)],
            "target": y,
            "short_run_cost": near(0.3),
            "curricula": near(1.4),
            "days": 5.0,
            "rooms": near(1.5),
            GROUP_A: near(0.1),
            "mean_cost": near(0.2),
            "sinks": -near(0.45),
            "components": [2.0] + [1.0] * (distinct - 1),
        }
        | {f"cost_{number}": near(0.15) for number in range(extra)}
    )
    table["collinear"] = 3 * table["mean_cost"] + 1
    table = pd.concat([table, table[:1]], ignore_index=True)
    return table.assign(instance=[f"i{row:02}" for row in table.index])


def frames(table, samplers=("ils",), budgets=(5,), solvers=("hls",)):
    named = table[["instance", "instance_id"]]
    others = ["instance", "target", "short_run_cost", *INSTANCE_FEATURES]
    landscape = table.drop(columns=others).melt("instance_id", var_name="feature")
    samplings = list(product(samplers, budgets))

    def network_id(rows, sampler, budget):
        return rows["instance_id"] + f"-{sampler}-{budget}"

    return {
        "networks": pd.concat(
            named.assign(network_id=network_id(named, s, b), sampler=s, budget=b)
            for s, b in samplings
        ).assign(budget_unit="seconds", plateaus=9, sampling_cpu_seconds=500.0),
        "landscape_features": pd.concat(
            landscape.assign(network_id=network_id(landscape, s, b)) for s, b in samplings
        ).drop(columns="instance_id"),
        "instance_features": table.melt("instance_id", INSTANCE_FEATURES, var_name="feature"),
        "performance": pd.concat(
            named.assign(solver=solver, mean_cost=table["target"] + shift)
            for shift, solver in enumerate(solvers)
        ).assign(runs=4, feasible_runs=4, mean_cpu_seconds=300.0),
        "baselines": pd.concat(
            named.assign(solver=s, budget=b, cost=table["short_run_cost"] * b / 5, cpu_seconds=b)
            for s, b in product(solvers, budgets)
        ).assign(budget_unit="seconds"),
    }


def naive_selection(rows, feature_set):
    if feature_set in ("group_a", "short_run"):
        return [GROUP_A if feature_set == "group_a" else "short_run_cost"], False
    names = rows.columns.drop(["instance", "instance_id", "target", "short_run_cost"])
    names = INSTANCE_FEATURES if feature_set == "instance_features" else names
    strength = {
        name: abs(np.corrcoef(rows[name], rows["target"])[0, 1])
        for name in names
        if len(set(rows[name])) > 1 and (name, feature_set) != (GROUP_A, "without_group_a")
    }
    passed = [name for name in strength if strength[name] > 0.9]
    return passed or [max(strength, key=strength.get)], not passed


def naive_prediction(train, test, names):
    pipeline = make_pipeline(StandardScaler(), LinearRegression())
    return pipeline.fit(train[names].to_numpy(), train["target"].to_numpy()).predict(
        test[names].to_numpy()
    )


@pytest.fixture(scope="module")
def fitted():
    tables = {extra: wide_table(extra=extra) for extra in (0, 9)}
    return {key: (table, fit_regressions(**frames(table), seed=0)) for key, table in tables.items()}


@pytest.mark.parametrize("protocol", ["paper", "nested"])
@pytest.mark.parametrize(("feature_set", "extra"), [*product(FEATURE_SETS, [0]), ("selected", 9)])
def test_every_figure_equals_a_scikit_learn_loop(fitted, protocol, feature_set, extra):
    table, result = fitted[extra]
    splits, chosen, fallbacks = [], Counter(), 0
    for held_out in combinations(table.index, 2):
        train, test = table.drop(index=list(held_out)), table.loc[list(held_out)]
        if protocol == "nested" and set(train["instance_id"]) & set(test["instance_id"]):
            continue
        names, is_fallback = naive_selection(train if protocol == "nested" else table, feature_set)
        splits.append(test.assign(predicted=naive_prediction(train, test, names)))
        chosen.update(names)
        fallbacks += is_fallback
    pooled = pd.concat(splits)
    actual, predicted = pooled["target"], pooled["predicted"]
    scores, features, predictions = (
        rows[(rows["protocol"] == protocol) & (rows["feature_set"] == feature_set)]
        for rows in result[:3]
    )
    names, is_fallback = naive_selection(table, feature_set)

    expected = {
        "r2": r2_score(actual, predicted),
        "mean_split_r2": np.mean(
            [r2_score(s["target"], s["predicted"]) for s in splits if s["target"].nunique() > 1]
        ),
        "mean_absolute_log_error": np.abs(np.log((predicted.clip(0) + 1) / (actual + 1))).mean(),
        "instances": 10,
        "splits": len(splits),
        "fallback_share": fallbacks / len(splits),
    }
    (score,) = scores.to_dict("records")
    assert {name: score[name] for name in expected} == pytest.approx(expected)
    # Twins make some predictions equal but for rounding, which may order them either way.
    assert score["spearman"] == pytest.approx(spearmanr(actual, predicted).statistic, abs=1e-3)
    assert score["is_fallback"] == is_fallback

    by_instance = predicted.groupby(pooled["instance"])
    stored = predictions.set_index("instance")
    for figure in ("mean", "min", "max"):
        assert dict(stored[f"predicted_{figure}"]) == pytest.approx(dict(by_instance.agg(figure)))
    assert dict(stored["predicted_std"]) == pytest.approx(dict(by_instance.std(ddof=0)))
    assert dict(stored["predictions"]) == dict(by_instance.size())

    features = features.set_index("feature")
    assert dict(features["selected_share"]) == pytest.approx(
        {name: chosen[name] / len(splits) for name in {*chosen, *names}}
    )
    assert set(features.index[features["is_selected"]]) == set(names)
    values = table[features.index]
    assert dict(features["correlation"]) == pytest.approx(dict(values.corrwith(table["target"])))
    recomputed = values @ features["coefficient"] + features["intercept"].iloc[0]
    assert recomputed.to_numpy() == pytest.approx(naive_prediction(table, table, names))


def test_the_test_data_reach_the_hard_cases(fitted):
    features = fitted[0][1].features.query("protocol == 'nested' and feature_set == 'selected'")
    assert features["selected_share"].between(0, 1, inclusive="neither").any()
    assert {"mean_cost", "collinear"} <= set(features["feature"])
    assert fitted[0][1].scores["is_fallback"].any()
    wide = fitted[9][1].features.query("protocol == 'paper' and feature_set == 'selected'")
    assert len(wide) > 8


def test_baselines_stand_beside_every_model_and_are_fitted_once(monkeypatch):
    calls = []
    original = study.cross_validate
    monkeypatch.setattr(study, "cross_validate", lambda *a: calls.append(a) or original(*a))
    inputs = frames(wide_table(), ("neutral", "strict"), (5, 10), ("hls", "sa"))
    result = fit_regressions(**inputs, seed=0)
    scores = result.scores
    assert len(scores.drop_duplicates(list(scores.columns[:6]))) == len(scores) == 2 * 8 * 5
    assert len(calls) == 2 * (8 * 3 + 2 + 4)
    assert set(scores["feature_set"][scores["is_baseline"]]) == set(FEATURE_SETS[3:])
    costs = scores[scores["budget"] == 10].groupby("feature_set")["prediction_cpu_seconds"].mean()
    assert list(costs[FEATURE_SETS]) == [500, 500, 500, 0, 10]
    assert set(scores["solver_cpu_seconds"]) == {300}
    slopes = result.features.query("feature_set == 'short_run'").groupby("budget")["coefficient"]
    assert slopes.mean()[5] == pytest.approx(2 * slopes.mean()[10])


def test_the_order_of_input_rows_does_not_matter():
    inputs = frames(wide_table(24), solvers=("hls", "sa"))
    shuffled = {name: rows.sample(frac=1, random_state=1) for name, rows in inputs.items()}
    for one, other in zip(
        fit_regressions(**inputs, seed=4), fit_regressions(**shuffled, seed=4), strict=True
    ):
        pd.testing.assert_frame_equal(one, other, check_exact=True)


def test_tables_keep_their_types_when_empty_and_every_column_has_a_comment(fitted):
    nothing = {
        name: pd.DataFrame(columns=rows.columns) for name, rows in frames(wide_table()).items()
    }
    empty, full = fit_regressions(**nothing, seed=0), fitted[0][1]
    assert [len(table) for table in empty] == [0, 0, 0, 1]
    for one, other in zip(empty, full, strict=True):
        pd.testing.assert_series_equal(one.dtypes, other.dtypes)
        assert not other.isna().any().any()
    assert set(COMMENTS) == {column for table in full for column in table}


def has_note(result, *parts):
    return any(all(part in note for part in parts) for note in result.notes["note"])


def test_an_instance_is_left_out_only_of_the_models_that_lack_it():
    inputs = frames(wide_table(), budgets=(5, 10), solvers=("hls", "sa"))
    networks, runs, features = (
        inputs[k] for k in ("networks", "performance", "landscape_features")
    )
    networks.loc[networks["network_id"] == "id1-ils-5", "plateaus"] = 0
    features.loc[features["network_id"] == "id1-ils-5", "value"] = np.nan
    runs.loc[(runs["instance"] == "i02") & (runs["solver"] == "sa"), "mean_cost"] = np.nan
    runs.loc[runs["instance"] == "i03", "feasible_runs"] = 3
    result = fit_regressions(**inputs, seed=0)
    assert len(result.scores) == 40
    counts = result.scores[["budget", "solver", "instances"]].drop_duplicates().to_numpy().tolist()
    assert counts == [[5, "hls", 9], [5, "sa", 8], [10, "hls", 10], [10, "sa", 9]]
    assert has_note(result, "i01", "ils at 5 seconds", "no plateau")
    assert has_note(result, "i02", "of sa", "no feasible timetable")
    assert has_note(result, "i03", "other runs")
    assert has_note(result, "days", "the same on every instance")
    assert "null_feature" not in set(result.notes["kind"])


@pytest.mark.parametrize(
    ("feature", "lost"), [(GROUP_A, "group_a"), ("short_run_cost", "short_run")]
)
def test_a_null_feature_costs_only_the_model_that_has_no_other(feature, lost):
    table = wide_table()
    table.loc[4, feature] = np.nan
    result = fit_regressions(**frames(table), seed=0)
    assert set(result.scores["feature_set"]) == set(FEATURE_SETS) - {lost}
    assert feature not in set(result.features["feature"])
    assert has_note(result, feature, "no value for i04")
    assert has_note(result, f"The {lost} model", "not fitted")


def test_a_study_without_short_runs_or_instance_features_keeps_its_models():
    inputs = frames(wide_table())
    for name in ("baselines", "instance_features"):
        inputs[name] = pd.DataFrame(columns=inputs[name].columns)
    assert set(fit_regressions(**inputs, seed=0).scores["feature_set"]) == set(FEATURE_SETS[:3])


def test_a_constant_target_costs_only_its_solver():
    inputs = frames(wide_table(), solvers=("hls", "sa"))
    inputs["performance"].loc[inputs["performance"]["solver"] == "sa", "mean_cost"] = 0.0
    result = fit_regressions(**inputs, seed=0)
    assert set(result.scores["solver"]) == {"hls"}
    assert has_note(result, "sa from", "is 0 on every instance")


def test_five_distinct_instances_are_the_minimum():
    too_few = fit_regressions(**frames(wide_table(4)), seed=0)
    assert too_few.scores.empty
    assert has_note(too_few, "at least 5 distinct instances, not 4")
    scores = fit_regressions(**frames(wide_table(5)[:5]), seed=0).scores
    assert list(scores["splits"]) == [5] * 10
    assert scores["mean_split_r2"].isna().all()


def test_too_many_twins_cost_only_the_nested_models():
    table = wide_table(5).iloc[[0, 0, 0, 0, 1, 2, 3, 4]].assign(instance=list("abcdefgh"))
    result = fit_regressions(**frames(table), seed=0)
    assert set(result.scores["protocol"]) == {"paper"}
    assert has_note(result, "No nested model", "twins")
