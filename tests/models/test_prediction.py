import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

from cbctt.models.prediction.features import Features
from cbctt.models.prediction.model import CHOSEN, half_width
from cbctt.models.prediction.ridge import fit_ridge
from cbctt.models.prediction.stored import outside_ranges, restore_model
from cbctt.models.prediction.study import fit_predictions, make_dataset
from cbctt.models.prediction.validation import held_out_estimates, score
from cbctt.models.tables import Notes


def made_up(count, seed=0):
    """A solver goes on by half of the step from the brief run to the longer one, give or take."""
    rng = np.random.default_rng(seed)
    ids = [f"id{seed}-{number:03}" for number in range(count)]
    level, step = rng.uniform(4, 7, count), rng.uniform(0.1, 0.6, count)
    values = {
        ("anneal_1_", "cost", "solver"): np.exp(level + step) - 20,
        ("anneal_2_", "cost", "solver"): np.exp(level) - 20,
        ("ils_1_", "cost", "sampler"): np.exp(level + rng.random(count)),
        ("ils_1_", "group_b_mean_cost", "sampler"): np.where(step > 0.3, np.nan, 99),
        ("ils_1_", "sinks", "sampler"): rng.integers(9, size=count),
        ("", "lectures", "instance"): rng.integers(100, 400, count),
        ("", "days", "instance"): 5,
    }
    features = pd.concat(
        pd.DataFrame({"instance_id": ids, "value": value}).assign(
            feature=run + measure, measure=measure, kind=kind
        )
        for (run, measure, kind), value in values.items()
    )
    costs = np.exp(level - step * rng.normal(0.5, 0.05, count)) - 20
    targets = pd.DataFrame({"instance": ids, "instance_id": ids, "mean_cost": costs}).assign(
        family=None, solver="hls", budget=15.0, budget_unit="seconds", runs=2, feasible_runs=2
    )
    return targets, features


def dataset(count, seed=0):
    return make_dataset(*made_up(count, seed), Notes())


def fit(targets, features):
    return fit_predictions(targets, features, "version", seed=1)


@pytest.fixture(scope="module")
def fitted():
    return fit(*made_up(20))


@pytest.mark.parametrize("groups", [np.arange(12), np.array([0, 1, 2, 0] * 3)])
def test_ridge_and_its_held_out_errors_equal_scikit_learns(groups):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(12, 30)) * rng.uniform(1, 9, 30)
    target = values[:, 0] + rng.normal(size=12)
    ridge = fit_ridge(values, target, groups)
    scaled, twin = values / values.std(axis=0), Ridge(ridge.penalty * values.size)
    assert ridge.coefficients == pytest.approx(twin.fit(scaled, target).coef_ / values.std(axis=0))
    for group in set(groups):
        out = groups == group
        predicted = twin.fit(scaled[~out], target[~out]).predict(scaled[out])
        assert ridge.errors[out] == pytest.approx(target[out] - predicted)


def test_the_interval_is_a_rank_of_the_errors_or_normal_if_they_are_few():
    assert half_width(-np.arange(1.0, 20)) == 18
    assert half_width(np.arange(1.0, 10)) == 9
    assert half_width(np.array([2.0, -2, 2, -2, 2])) == pytest.approx(2 * 2.015, abs=1e-3)


def test_intervals_cover_nine_in_ten_new_instances():
    test = dataset(500, seed=99)
    covered = []
    for seed in range(20):
        _, low, high = dataset(40, seed).fit()[CHOSEN].estimate(test.features)
        covered.append((low <= test.costs) & (test.costs <= high))
    assert 0.86 < np.mean(covered) < 0.94


def test_the_features_that_matter_beat_the_baselines(fitted):
    errors = fitted.scores.set_index("feature_set")["median_error"]
    assert errors["chosen"] < 0.03 < errors["short_run"] < errors["instance_features"]
    assert errors["short_run_landscape"] > 0.03


def test_one_short_run_stays_chosen_where_the_rest_is_noise():
    chosen = []
    for seed in range(20):
        noisy = dataset(20, seed)
        run = noisy.features.values[:, noisy.features.names.index("anneal_2_cost")]
        noisy = noisy._replace(costs=run * np.random.default_rng(seed + 50).normal(0.9, 0.05, 20))
        chosen.append(noisy.fit()[CHOSEN].feature_set)
    assert chosen.count("short_run") >= 19


def test_a_held_out_cost_has_no_part_in_its_own_estimate():
    before = dataset(12)
    splits = np.arange(12)[None] < 3
    after = before._replace(costs=np.where(splits[0], 5000, before.costs))
    first, second = (held_out_estimates(each, splits) for each in (before, after))
    assert first.drop(columns="actual").equals(second.drop(columns="actual"))


def test_scores_by_hand():
    estimates = pd.DataFrame(
        {"actual": [0, 100, 200], "predicted_cost": [3, 90, 260], "low": [0, 70, 210]}
    ).assign(high=[8, 100, 300])
    assert score(estimates) == pytest.approx(
        {
            "r2": 1 - (9 + 100 + 3600) / 20_000,
            "mean_absolute_log_error": np.log(4 * 101 / 91 * 261 / 201) / 3,
            "median_error": 0.15,
            "coverage": 2 / 3,
            "median_width": 0.4,
        }
    )


def test_a_stored_model_predicts_as_the_fitted_one(fitted):
    [row] = fitted.models.to_dict("records")
    new = dataset(30, seed=5).features
    stored = restore_model(row, fitted.terms[::-1]).estimate(new)
    assert np.array(stored) == pytest.approx(np.array(dataset(20).fit()[CHOSEN].estimate(new)))
    assert (row["budget"], row["instances"], row["feasibility_rate"]) == (15, 20, 1)


def test_twins_and_the_order_of_rows_change_nothing(fitted):
    targets, features = made_up(20)
    twinned = pd.concat([targets, targets[:3].assign(instance="twin")])
    for table, same in zip(fitted, fit(twinned[::-1], features[::-1]), strict=True):
        assert table.equals(same)


def test_families_are_held_out_whole_where_they_are_known():
    targets, features = made_up(9)
    targets["family"] = ["a"] * 4 + ["b"] * 3 + [None] * 2
    data = make_dataset(targets, features, Notes())
    held_out = [np.flatnonzero(split).tolist() for split in data.family_splits()]
    assert held_out == [[0, 1, 2, 3], [4, 5, 6], [7], [8]]
    assert not len(dataset(9).family_splits())


def test_an_instance_is_outside_only_well_beyond_the_range(fitted):
    def outside(lectures):
        targets, features = made_up(20)
        features.loc[features["feature"] == "lectures", "value"] = lectures
        one = Features.from_rows(features, [targets["instance_id"][0]])
        return [way.partition(",")[0] for way in outside_ranges(one, fitted.ranges)]

    assert outside(410) == outside(100) == []
    assert outside(2000) + outside(20) == ["lectures is 2000", "lectures is 20"]


def test_what_cannot_be_used_gets_a_note():
    targets, features = made_up(7)
    targets.loc[0, ["feasible_runs", "mean_cost"]] = 0, np.nan
    targets.loc[1, "feasible_runs"] = 1
    features = features[features["instance_id"] != "id0-002"]
    outside = targets.assign(solver="theirs", budget=np.nan)
    results = fit(pd.concat([outside, targets[:6]]), features)
    [model] = results.models.to_dict("records")
    assert (model["solver"], model["instances"]) == ("theirs", 5)
    assert pd.isna(model["budget"])
    assert model["feasibility_rate"] == 11 / 14
    assert results.notes["note"].tolist()[:4] == [
        "hls has no feasible run on id0-000.",
        "hls has infeasible runs on id0-001.",
        "id0-002 has no current probe with timetables.",
        "hls has no model: it needs 5 distinct instances and has 4.",
    ]


def test_a_study_without_solvers_or_probes_has_empty_tables():
    targets, features = made_up(6)
    assert all(table.empty for table in fit(targets[:0], features[:0]))
    assert fit(targets, features[:0]).models.empty


def test_a_solver_that_always_reaches_0_is_predicted_to():
    targets, features = made_up(6)
    results = fit(targets.assign(mean_cost=0.0), features)
    chosen = results.held_out.query("feature_set == 'chosen'")
    assert chosen[["predicted_cost", "low", "high"]].to_numpy() == pytest.approx(0, abs=1e-9)
    assert results.scores["r2"].isna().all()
