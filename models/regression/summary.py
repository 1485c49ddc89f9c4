"""A cross-validated model as rows of the result tables."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import spearmanr

from cbctt.models.regression.cross_validation import CrossValidation
from cbctt.models.tables import Row


class Summary(NamedTuple):
    score: Row
    features: list[Row]
    predictions: list[Row]


def summarise(result: CrossValidation, features: pd.DataFrame, target: pd.Series) -> Summary:
    return Summary(
        _score(result, target.to_numpy()),
        _features(result, list(features.columns)),
        _predictions(result, target),
    )


def _score(result: CrossValidation, y: NDArray[np.float64]) -> Row:
    actual, predicted = y[result.held_out], result.predicted
    squared_error = (predicted - actual) ** 2
    varies = np.ptp(actual, axis=1) > 0
    split_r2 = 1 - squared_error[varies].mean(axis=1) / actual[varies].var(axis=1)
    log_error = np.log1p(predicted.clip(min=0)) - np.log1p(actual)
    can_rank = np.ptp(predicted) > 0
    return {
        "r2": 1 - squared_error.mean() / actual.var(),
        "mean_split_r2": split_r2.mean() if varies.any() else np.nan,
        "mean_absolute_log_error": np.abs(log_error).mean(),
        "spearman": spearmanr(actual.ravel(), predicted.ravel()).statistic if can_rank else np.nan,
        "instances": len(y),
        "splits": len(predicted),
        "is_fallback": result.overall.is_fallback[0],
        "fallback_share": result.fallback_share,
    }


def _features(result: CrossValidation, names: list[str]) -> list[Row]:
    is_selected = result.overall.is_selected[0]
    return [
        {
            "feature": names[column],
            "correlation": result.correlation[column],
            "is_selected": is_selected[column],
            "coefficient": result.overall.coefficients[0, column],
            "intercept": result.overall.intercept[0],
            "selected_share": result.selected_share[column],
        }
        for column in np.flatnonzero(is_selected | (result.selected_share > 0))
    ]


def _predictions(result: CrossValidation, target: pd.Series) -> list[Row]:
    rows: list[Row] = []
    for row, ((instance, instance_id), actual) in enumerate(zip(target.index, target, strict=True)):
        predicted = result.predicted[result.held_out == row]
        rows.append(
            {
                "instance": instance,
                "instance_id": instance_id,
                "actual": actual,
                "predicted_mean": predicted.mean(),
                "predicted_std": predicted.std(),
                "predicted_min": predicted.min(),
                "predicted_max": predicted.max(),
                "predictions": len(predicted),
            }
        )
    return rows
