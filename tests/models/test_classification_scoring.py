import numpy as np
import pytest
from scipy.stats import beta

from cbctt.models.classification.answers import Answers
from cbctt.models.classification.intervals import interval, plausible_means
from cbctt.models.classification.scoring import compare, score

IS_FEASIBLE = np.arange(78) >= 3
ONES = np.ones(78)


def answers(said, actual=IS_FEASIBLE, repeats=1):
    return Answers(np.tile(said, (repeats, 1)).astype(float), np.tile(actual, (repeats, 1)), 0, 1)


@pytest.mark.parametrize(("right", "count"), [(3, 3), (0, 3), (2, 3), (60, 75)])
def test_right_and_wrong_answers_give_jeffreys_interval(right, count):
    plausible = plausible_means(1.0 * (np.arange(count) < right), np.ones(count))
    expected = beta.ppf([0.025, 0.975], right + 0.5, count - right + 0.5)
    bounds = interval("rate", 0.7 * expected[1] + 0.3 * expected[0], plausible)
    assert [bounds["rate_low"], bounds["rate_high"]] == pytest.approx(expected, abs=0.01)


def test_shares_give_the_moments_of_a_bayesian_bootstrap():
    values = np.array([0.2, 0.9, 0.7, 0.7])
    draws = np.random.default_rng(0).dirichlet([1, 1, 1, 1, 0.5, 0.5], 50_000) @ [*values, 0, 1]
    plausible = plausible_means(values, np.ones(4))
    assert (plausible.mean(), plausible.std()) == pytest.approx((draws.mean(), draws.std()), 0.02)


def test_three_right_negatives_leave_a_wide_interval_however_many_repeats():
    once, often = (score(answers(IS_FEASIBLE, repeats=repeats), ONES) for repeats in (1, 30))
    assert once == pytest.approx(often)
    assert once["balanced_accuracy"] == once["balanced_accuracy_high"] == 1
    assert once["matthews"] == pytest.approx(1)
    rng = np.random.default_rng(0)
    tp, tn = 75 * rng.beta(75.5, 0.5, 100_000), 3 * rng.beta(3.5, 0.5, 100_000)
    fn, fp = 75 - tp, 3 - tn
    matthews = (tp * tn - fp * fn) / np.sqrt((tp + fp) * 75 * 3 * (tn + fn))
    expected = np.quantile([(tp / 75 + tn / 3) / 2, matthews], 0.025, axis=1)
    assert [once["balanced_accuracy_low"], once["matthews_low"]] == pytest.approx(
        expected, abs=0.01
    )
    assert once["balanced_accuracy_low"] < 0.75


def test_a_twin_does_not_narrow_the_interval():
    twinned = np.append(False, IS_FEASIBLE)
    with_twin = score(answers(twinned, twinned), np.append([0.5, 0.5], ONES[1:]))
    without = score(answers(IS_FEASIBLE), ONES)
    assert with_twin["balanced_accuracy_low"] == pytest.approx(without["balanced_accuracy_low"])


def test_classes_may_differ_between_repeats():
    probability = np.array([[0.9, 0.1, np.nan], [0.9, 0.1, 0.2]])
    actual = np.array([[True, False, False], [False, False, True]])
    row = score(Answers(probability, actual, 0, 2), np.ones(3))
    names = "true_positives", "false_positives", "true_negatives", "false_negatives"
    assert [row[name] for name in names] == [0.5, 0.5, 1, 1]


def outcomes(model, control):
    rows = compare(answers(model, repeats=4), answers(control, repeats=4), IS_FEASIBLE, ONES)
    return {row["metric"]: row for row in rows}


def test_one_negative_more_wins_every_repeat_and_proves_nothing():
    row = outcomes(IS_FEASIBLE, np.arange(78) >= 2)["balanced_accuracy"]
    assert row["difference"] == pytest.approx(1 / 6)
    assert (row["outcome"], row["repeats_won"], row["repeats_lost"]) == ("inconclusive", 4, 0)


def test_a_large_gain_is_conclusive_in_its_own_class():
    poor = np.arange(78) >= 70
    rows = outcomes(IS_FEASIBLE, poor)
    assert [row["outcome"] for row in rows.values()] == ["better", "inconclusive", "better"]
    assert rows["specificity"]["repeats_tied"] == 4
    assert outcomes(poor, IS_FEASIBLE)["balanced_accuracy"]["outcome"] == "worse"
