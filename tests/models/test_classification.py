import numpy as np
import pandas as pd
import pytest
from scipy.stats import mannwhitneyu
from sklearn.metrics import balanced_accuracy_score, matthews_corrcoef

from cbctt.models.classification import (
    COMMENTS,
    FEATURE_SETS,
    PAPER_FEATURES,
    fit_feasibility_models,
)

pytestmark = pytest.mark.usefixtures("small_forests")

KEY = ["protocol", "model", "feature_set"]
WITHOUT_REAL_LABELS = {"FP^A", "always feasible"}
EVERY_MODEL = {"FP^R", "FP^AC", "Selector", "FP^AS", "FP^AC random", "FP^AS random"}
EVERY_MODEL |= WITHOUT_REAL_LABELS


@pytest.fixture(scope="module")
def inputs(make_instances):
    real, artificial = make_instances()
    real.loc[17, "verdict"] = "unknown"
    artificial.loc[298:, "verdict"] = "unknown"
    return real, artificial


@pytest.fixture(scope="module")
def result(inputs, small_forests):
    return fit_feasibility_models(*inputs, seed=1, repeats=3)


def models(result, protocol):
    return set(result.scores["model"][result.scores["protocol"] == protocol])


def has_note(result, *parts):
    return any(all(part in note for part in parts) for note in result.notes["note"])


def test_every_model_has_one_row_per_protocol_and_feature_set(result):
    assert models(result, "nested") == EVERY_MODEL
    assert models(result, "paper") == EVERY_MODEL | {"FP^R leave-one-out"}
    assert len(result.scores.drop_duplicates(KEY)) == len(result.scores) == 2 * (8 + 9)
    assert not result.scores.isna().any().any()


def test_unknowns_are_left_out_and_counted(result):
    counts = result.scores[["tested_on", "instances", "unknown_instances"]].drop_duplicates()
    assert counts.to_numpy().tolist() == [["real", 17, 1], ["artificial", 298, 2]]
    assert "unknown" not in {*result.predictions["verdict"], *result.selection["verdict"]}
    assert has_note(result, "2 of the 300 artificial", "unknown")


def test_scores_follow_from_the_predictions(result, inputs):
    settled = inputs[1].query("is_settled_by_counting")["instance"]
    scores = pd.concat([result.scores, result.artificial_scores]).query("model != 'Selector'")
    predictions = dict(list(result.predictions.groupby(KEY)))
    assert set(scores["tested_on"]) == {"real", "artificial", "unsettled"}
    for score in scores.itertuples():
        rows = predictions[score.protocol, score.model, score.feature_set]
        rows = rows[(rows["origin"] == "real") == (score.tested_on == "real")]
        if score.tested_on == "unsettled":
            rows = rows[~rows["instance"].isin(settled)]
        actual = np.tile(rows["verdict"] == "feasible", 2)
        said = np.repeat([True, False], len(rows))
        weight = np.append(rows["positive_share"], 1 - rows["positive_share"])
        assert score.instances == len(rows)
        assert score.accuracy == pytest.approx(rows["correct_share"].mean())
        assert (score.balanced_accuracy, score.matthews) == pytest.approx(
            [
                balanced_accuracy_score(actual, said, sample_weight=weight),
                matthews_corrcoef(actual, said, sample_weight=weight),
            ],
            abs=1e-6,
        )


def test_tightness_finds_what_counting_settles_and_nothing_else(result):
    scores = result.artificial_scores.query("model == 'FP^A'")
    assert set(scores["protocol"]) == {"nested"}
    accuracy = scores.set_index(["feature_set", "tested_on"])["balanced_accuracy"]
    assert accuracy["tightness", "artificial"] > accuracy["paper", "artificial"] + 0.08
    assert accuracy["tightness", "unsettled"] < accuracy["tightness", "artificial"] - 0.1


def test_controls_match_their_models_in_size_and_are_compared_with_them(result):
    scores = result.scores.set_index(KEY)
    assert len(result.comparisons) == 2 * 2 * 2 * 3
    for row in result.comparisons.itertuples():
        model = scores.loc[(row.protocol, row.model, row.feature_set)]
        control = scores.loc[(row.protocol, row.control, row.feature_set)]
        assert model["training_instances"] == control["training_instances"]
        assert row.difference == pytest.approx(model[row.metric] - control[row.metric])
    always = result.scores.query("model == 'always feasible'")
    assert always["accuracy"].to_numpy() == pytest.approx(14 / 17)
    assert set(always["balanced_accuracy_low"]) == set(always["balanced_accuracy_high"]) == {0.5}


def test_three_repeats_test_the_selector_once_on_each_artificial_instance(result):
    assert set(result.predictions.query("model == 'Selector'")["predictions"]) == {1}
    assert len(result.selection) == 4 * 298
    assert result.selection["picked_share"].notna().all()


def test_neither_workers_nor_row_order_matter_but_the_seed_does(result, inputs):
    shuffled = (frame.sample(frac=1, random_state=0) for frame in inputs)
    again = fit_feasibility_models(*shuffled, seed=1, repeats=3, workers=2)
    for one, other in zip(result, again, strict=True):
        pd.testing.assert_frame_equal(one, other, check_exact=True)
    reseeded = fit_feasibility_models(*inputs, seed=2, repeats=3)
    assert not reseeded.selection.equals(result.selection)


def test_pca_equals_the_eigenvectors_of_the_correlation_matrix(result, inputs):
    x = pd.concat(inputs).set_index("instance")[list(PAPER_FEATURES)]
    values, vectors = np.linalg.eigh(x.corr())
    expected = (x - x.mean()) / x.std(ddof=0) @ vectors[:, [-1, -2]]
    stored = result.pca.set_index("instance").loc[x.index, ["pc1", "pc2"]]
    assert stored.abs().to_numpy() == pytest.approx(expected.abs().to_numpy())
    shares = result.pca_loadings.groupby("component")["explained_share"].first()
    assert shares.to_numpy() == pytest.approx(values[[-1, -2]] / 10)


def test_distributions_and_tests_describe_the_named_groups(result, inputs):
    everyone, artificial = pd.concat(inputs)["rooms"], inputs[1]
    feasible, infeasible = (
        artificial["rooms"][artificial["verdict"] == name] for name in ("feasible", "infeasible")
    )
    rooms = result.distributions.query("feature == 'rooms'").set_index(["origin", "subset"])
    assert rooms.loc[("artificial", "infeasible"), "scaled_median"] == pytest.approx(
        (infeasible.median() - everyone.min()) / (everyone.max() - everyone.min())
    )
    assert rooms.loc["artificial", "instances"][["selected", "not_selected"]].sum() == 298
    assert len(result.tests) == 6 * len(FEATURE_SETS["tightness"])
    tests = result.tests.query("first_group == 'artificial feasible'").set_index("feature")
    assert tests.loc["rooms", "p_value"] == pytest.approx(mannwhitneyu(feasible, infeasible).pvalue)
    signs = np.sign(np.subtract.outer(feasible.to_numpy(), infeasible.to_numpy()))
    assert tests.loc["rooms", "superiority"] == pytest.approx((signs.mean() + 1) / 2)
    assert list(tests["is_significant"][["rooms", "conflict_density"]]) == [True, False]


@pytest.mark.parametrize(
    ("real", "paper"),
    [((15, 0), set()), ((1, 9), set()), ((15, 2), EVERY_MODEL - {"FP^R"})],
)
def test_a_scarce_class_costs_only_the_models_that_need_it(make_instances, real, paper):
    result = fit_feasibility_models(*make_instances(real), seed=1, repeats=1)
    assert models(result, "paper") == WITHOUT_REAL_LABELS | paper
    assert models(result, "nested") == WITHOUT_REAL_LABELS
    assert has_note(result, "nested", "FP^R, FP^AC, Selector, FP^AS", "at least 2 of each")
    assert result.scores["balanced_accuracy"].isna().all() == (real[1] == 0)


def test_without_artificial_instances_the_real_model_is_still_scored(make_instances):
    result = fit_feasibility_models(*make_instances(artificial=(0, 0)), seed=1, repeats=1)
    assert models(result, "nested") == {"FP^R", "always feasible"}
    assert has_note(result, "FP^A cannot be trained", "0 are feasible and 0 are infeasible")


def test_two_real_instances_are_tested_only_under_paper(make_instances):
    result = fit_feasibility_models(*make_instances((1, 1)), seed=1, repeats=1)
    assert models(result, "paper") == WITHOUT_REAL_LABELS
    assert models(result, "nested") == set()
    assert has_note(result, "without a fold")


def test_a_model_that_fails_in_some_repeats_is_scored_on_the_others(make_instances):
    result = fit_feasibility_models(*make_instances(artificial=(27, 27)), seed=1, repeats=4)
    partial = result.scores[result.scores["repeats"] < 4]
    assert len(partial)
    for row in partial.itertuples():
        assert has_note(
            result, f"{row.protocol} with feature set {row.feature_set}, {row.model} is"
        )


def test_null_features_and_copies_are_left_out(make_instances):
    real, artificial = make_instances((5, 0))
    artificial.loc[0, "conflict_density"] = np.nan
    artificial.loc[1, "instance_id"] = artificial.loc[2, "instance_id"]
    result = fit_feasibility_models(real, artificial, seed=1, repeats=1)
    assert len(result.pca) == 5 + 298
    assert has_note(result, "conflict_density: 1 of the artificial")
    assert has_note(result, "copies")


def test_tables_keep_their_types_when_empty_and_every_column_has_a_comment(result, inputs):
    empty = fit_feasibility_models(*(pd.DataFrame(columns=f.columns) for f in inputs), seed=0)
    for name, one, other in zip(result._fields, empty, result, strict=True):
        assert one.empty == (name != "notes")
        assert other.notna().any().all()
        pd.testing.assert_series_equal(one.dtypes, other.dtypes)
    assert set(COMMENTS) == {column for table in result for column in table}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda real: real.drop(columns="space"), "no column space"),
        (lambda real: real.assign(verdict="maybe"), "not 'maybe'"),
        (lambda real: real.assign(fold=3), "from 0 to 2"),
        (lambda real: real.assign(instance_id="same"), "twins must share a fold"),
    ],
)
def test_bad_input_is_refused(inputs, change, message):
    with pytest.raises(ValueError, match=message):
        fit_feasibility_models(change(inputs[0]), inputs[1], seed=0)
