import numpy as np
import pandas as pd
import pytest

from cbctt.models.tuning import assess_tuning

TRIALS = pd.DataFrame(columns=["arm", "trial", "first_normalised_cost"])
SETTINGS = pd.DataFrame(columns=["arm", "trial", "parameter", "value", "number"])


def as_test_runs(rows):
    tuned = pd.DataFrame(rows, columns=["instance_id", "cost", "default_cost", "best_known_cost"])
    both = [tuned.assign(arm="given"), tuned.assign(arm="default", cost=tuned["default_cost"])]
    return pd.concat(both).assign(is_feasible=lambda runs: runs["cost"].notna())


def test_gains_by_hand():
    runs = [
        ("a", 12, 20, 10),
        ("a", 16, 20, 10),
        ("b", 100, 100, 70),
        ("b", None, 900, 70),
        ("c", 5, 8, None),
    ]
    results = assess_tuning(TRIALS, SETTINGS, as_test_runs(runs), 0)
    [row] = results.gains.to_dict("records")
    assert (row["failed_runs"], row["paired_instances"], row["known_instances"]) == (1, 3, 2)
    assert (row["gain"], row["gap_closed"]) == pytest.approx(((6 + 0 + 3) / 3, 6 / (10 + 30)))
    # A quarter of the resamples have b alone, and a quarter a alone.
    assert (row["gap_closed_low"], row["gap_closed_high"]) == pytest.approx((0, 0.6))
    pair = results.pairs[["arm", "other_arm", "wins", "losses"]]
    assert pair.to_numpy().tolist() == [["default", "given", 1, 2]]


def test_the_interval_is_near_the_normal_one_on_many_instances():
    gains = np.random.default_rng(1).normal(5, 2, 400)
    runs = as_test_runs([(index, 50 - gain, 50, None) for index, gain in enumerate(gains)])
    [row] = assess_tuning(TRIALS, SETTINGS, runs, 0).gains.to_dict("records")
    assert row["gain_high"] - row["gain_low"] == pytest.approx(2 * 1.96 * gains.std() / 20, rel=0.1)
    assert np.isnan(row["gap_closed"])


def test_importance_finds_the_parameters_that_decide():
    rng = np.random.default_rng(2)
    heat, idle, mode = rng.random(80), rng.random(80), rng.choice(["slow", "fast"], 80)
    trials = pd.DataFrame({"arm": "given", "trial": range(80)})
    settings = pd.concat(
        trials.assign(parameter=name, value=values.astype(str), number=number)
        for name, values, number in (
            ("heat", heat, heat),
            ("idle", idle, idle),
            ("mode", mode, np.nan),
        )
    )
    trials["first_normalised_cost"] = heat + (mode == "slow")
    found = assess_tuning(trials, settings, as_test_runs([]), 0).importance
    shares = dict(zip(found["parameter"], found["importance"], strict=True))
    assert shares["mode"] > shares["heat"] > 0.1 > 10 * shares["idle"]
    assert sum(shares.values()) == pytest.approx(1)
