"""What tuning gained on unseen instances, and which parameters mattered."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestRegressor

from cbctt.models import comparison
from cbctt.models.tables import Column, Row, build_table

_RESAMPLES, _SHUFFLES, _LEAST_TRIALS = 4_000, 10, 10


def _with_interval(name: str, comment: str) -> dict[str, Column]:
    ends = {"low": "lower", "high": "upper"}
    return {name: Column("float64", comment)} | {
        f"{name}_{end}": Column("float64", f"The {word} end of its 95% bootstrap interval.")
        for end, word in ends.items()
    }


_ARM = Column("string", "The arm.")
_GAINS = {
    "arm": _ARM,
    "failed_runs": Column("int64", "Its test runs that found no timetable."),
    "default_failed_runs": Column("int64", "Those of the default."),
    "paired_instances": Column("int64", "Instances with a seed on which both have a timetable."),
    "mean_cost": Column("float64", "Over those instances, of the mean over those seeds."),
    "default_mean_cost": Column("float64", "The same for the default."),
    **_with_interval("gain", "default_mean_cost − mean_cost."),
    "known_instances": Column("int64", "The paired instances that have a best known cost."),
    **_with_interval("gap_closed", "On those, the gain over the default's mean gap to that cost."),
}
_IMPORTANCE = {
    "arm": _ARM,
    "parameter": Column("string", "As in marts.tuning_settings."),
    "importance": Column(
        "float64",
        "Its share of the error that shuffling each parameter adds to a forest, which predicts the "
        "rank of a trial's first_normalised_cost.",
    ),
}
COMMENTS = (
    comparison.COMMENTS
    | {name: column.comment for name, column in (_GAINS | _IMPORTANCE).items()}
    | {"other_arm": "The arm that it is compared with."}
    | {"wins": "Instances on which arm ranks before other_arm."}
    | {"losses": "Instances on which arm ranks after other_arm."}
    | {"effect_size": "The rank-biserial correlation, 1 if arm always wins."}
    | {"statistic": "The smaller sum of signed ranks.", "instances": "The test's instances."}
)
DESCRIPTIONS = {
    "gains": "One row per study and tuned arm, against the default on the unseen instances.",
    "pairs": "One row per study and pair of arms, the default among them, with Wilcoxon's test.",
    "importance": "One row per study, arm with ten trials or more, and tuned parameter.",
}


class TuningResults(NamedTuple):
    gains: pd.DataFrame
    pairs: pd.DataFrame
    importance: pd.DataFrame


def assess_tuning(
    trials: pd.DataFrame, settings: pd.DataFrame, test_runs: pd.DataFrame, seed: int
) -> TuningResults:
    """From a study's rows of `marts.tuning_trials`, `tuning_settings` and `tuning_test_runs`."""
    runs = test_runs.astype(dict.fromkeys(["cost", "default_cost", "best_known_cost"], float))
    tuned = runs[runs["arm"] != "default"].groupby("arm")
    return TuningResults(
        build_table(_GAINS, ({"arm": arm, **_gain(its, seed)} for arm, its in tuned)),
        _pairs(runs),
        build_table(_IMPORTANCE, _importance(trials, settings, seed)),
    )


def _gain(runs: pd.DataFrame, seed: int) -> Row:
    paired = runs.dropna(subset=["cost", "default_cost"])
    means = paired.groupby("instance_id")[["cost", "default_cost", "best_known_cost"]].mean()
    gains = (means["default_cost"] - means["cost"]).to_numpy()
    gaps = (means["default_cost"] - means["best_known_cost"]).to_numpy()
    is_known = ~np.isnan(gaps)
    return {
        "failed_runs": runs["cost"].isna().sum(),
        "default_failed_runs": runs["default_cost"].isna().sum(),
        "paired_instances": len(means),
        "mean_cost": means["cost"].mean(),
        "default_mean_cost": means["default_cost"].mean(),
        **_ratio_of_sums("gain", gains, np.ones(len(gains)), seed),
        "known_instances": is_known.sum(),
        **_ratio_of_sums("gap_closed", gains[is_known], gaps[is_known], seed),
    }


def _ratio_of_sums(
    name: str, above: NDArray[np.float64], below: NDArray[np.float64], seed: int
) -> dict[str, float]:
    """The interval resamples whole instances, which is what the result should carry over to."""
    if below.sum() <= 0:
        return {}
    ratio = {name: above.sum() / below.sum()}
    if (count := len(above)) < 2:
        return ratio
    draws = np.random.default_rng(seed).multinomial(count, np.full(count, 1 / count), _RESAMPLES)
    draws = draws[draws @ below > 0]
    low, high = np.quantile(draws @ above / (draws @ below), [0.025, 0.975])
    return ratio | {f"{name}_low": low, f"{name}_high": high}


def _pairs(runs: pd.DataFrame) -> pd.DataFrame:
    performance = runs.groupby(["arm", "instance_id"], as_index=False).agg(
        feasibility_rate=("is_feasible", "mean"), mean_cost=("cost", "mean")
    )
    ranks = performance.groupby("instance_id")["mean_cost"].rank(na_option="bottom")
    tests = comparison.compare_solvers(
        performance.assign(solver=performance["arm"], rank=ranks)
    ).tests
    pairs = tests[tests["test"] == "wilcoxon"].drop(columns="test")
    return pairs.rename(columns={"solver": "arm", "other_solver": "other_arm"})


def _importance(trials: pd.DataFrame, settings: pd.DataFrame, seed: int) -> Iterator[Row]:
    rng = np.random.default_rng(seed)
    for arm, its in settings.merge(trials.dropna(subset="first_normalised_cost")).groupby("arm"):
        codes = its["number"].fillna(its.groupby("parameter")["value"].rank(method="dense"))
        table = its.assign(code=codes).pivot(index="trial", columns="parameter", values="code")
        ranks = its.groupby("trial")["first_normalised_cost"].first().rank().to_numpy()
        if len(table) < _LEAST_TRIALS or ranks.min() == ranks.max():
            continue
        values = table.to_numpy(dtype=float)
        forest = RandomForestRegressor(64, min_samples_leaf=2, random_state=seed % 2**32)
        error = np.mean((forest.fit(values, ranks).predict(values) - ranks) ** 2)
        added = []
        for column in range(values.shape[1]):
            shuffled = np.tile(values, (_SHUFFLES, 1))
            rng.shuffle(shuffled[:, column])
            errors = forest.predict(shuffled) - np.tile(ranks, _SHUFFLES)
            added.append(max(0.0, np.mean(errors**2) - error))
        for parameter, each in zip(table.columns, added, strict=True):
            yield {"arm": arm, "parameter": parameter, "importance": each / (sum(added) or 1)}
