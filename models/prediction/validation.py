"""Scores on held-out instances. Every choice that makes a model is made again in each split."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cbctt.models.prediction.features import Features, Floats
from cbctt.models.prediction.model import Model, fit_models

FOLDS, REPEATS = 5, 10
LEAST_TRAINING_INSTANCES = 4
_LEAST_FAMILIES = 3
# Below this cost, an error counts as a share of it, so that 3 points are 15%.
_LEAST_COST = 20


class Dataset(NamedTuple):
    """A solver's distinct instances."""

    instance_ids: NDArray[np.str_]
    families: NDArray[np.intp]
    """An instance of no known family has a number to itself."""
    features: Features
    costs: Floats

    def take(self, rows: NDArray[np.bool_]) -> "Dataset":
        return Dataset(
            self.instance_ids[rows], self.families[rows], self.features.take(rows), self.costs[rows]
        )

    def fit(self) -> dict[str, Model]:
        """Relatives flatter each other, so a fit holds out whole families where it can."""
        groups = self.families if len(self.family_splits()) else np.arange(len(self.costs))
        return fit_models(self.features, self.costs, groups)

    def family_splits(self) -> NDArray[np.bool_]:
        """A row per family, marking its instances; none unless there are families to spare."""
        splits: NDArray[np.bool_] = np.unique(self.families)[:, None] == self.families
        has_enough = _LEAST_FAMILIES <= len(splits) < len(self.families)
        leaves_enough = (~splits).sum(axis=1).min() >= LEAST_TRAINING_INSTANCES
        return splits if has_enough and leaves_enough else splits[:0]

    def fold_splits(self, seed: int) -> NDArray[np.bool_]:
        """A row per fold of each repeat, marking the instances that it holds out."""
        rng = np.random.default_rng(seed)
        folds = [rng.permutation(len(self.costs)) % FOLDS for _ in range(REPEATS)]
        return np.array([each == fold for each in folds for fold in range(FOLDS)])


def held_out_estimates(dataset: Dataset, splits: NDArray[np.bool_]) -> pd.DataFrame:
    """A row per split, feature set and held-out instance."""

    def rows() -> Iterator[tuple[object, ...]]:
        for is_held_out in splits:
            test = dataset.take(is_held_out)
            for name, model in dataset.take(~is_held_out).fit().items():
                estimates = model.estimate(test.features)
                for row in zip(test.instance_ids, test.costs, *estimates, strict=True):
                    yield name, *row

    columns = ["feature_set", "instance_id", "actual", "predicted_cost", "low", "high"]
    return pd.DataFrame(rows(), columns=columns)


def score(estimates: pd.DataFrame) -> dict[str, float]:
    """The pooled scores of one feature set's estimates."""
    actual, predicted, low, high = (
        estimates[["actual", "predicted_cost", "low", "high"]].to_numpy(float).T
    )
    scale = np.maximum(actual, _LEAST_COST)
    varies = np.ptp(actual) > 0
    # The logarithm and back can move a bound that equals the cost by its last digit.
    is_covered = (low.round(9) <= actual.round(9)) & (actual.round(9) <= high.round(9))
    return {
        "r2": 1 - np.mean((predicted - actual) ** 2) / actual.var() if varies else np.nan,
        "mean_absolute_log_error": np.abs(np.log1p(predicted) - np.log1p(actual)).mean(),
        "median_error": float(np.median(np.abs(predicted - actual) / scale)),
        "coverage": is_covered.mean(),
        "median_width": float(np.median((high - low) / scale)),
    }
