"""The regressions' feature sets and scores, by the names that a reader sees."""

from typing import Any

import pandas as pd

from cbctt.report.rows import records

_FEATURE_SETS = {
    "selected": "all selected features",
    "group_a": "group A's mean cost",
    "without_group_a": "all but group A's mean",
    "short_run": "one short solver run",
    "instance_features": "instance features",
}
SCORES = {
    "r2": "R²",
    "mean_absolute_log_error": "Mean absolute log error",
    "spearman": "Rank correlation",
}


def describe(feature_set: Any) -> str:
    return _FEATURE_SETS.get(feature_set, str(feature_set))


def feature_sets(scores: pd.DataFrame) -> list[str]:
    present = set(scores["feature_set"])
    return [name for name in _FEATURE_SETS if name in present] + sorted(present - {*_FEATURE_SETS})


def medians(scores: pd.DataFrame) -> list[Any]:
    """A row for each feature set, the highest R² first."""
    rows = scores.groupby("feature_set", as_index=False)[list(SCORES)].median()
    return records(rows.sort_values("r2", ascending=False))
