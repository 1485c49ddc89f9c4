"""The result tables of the regressions."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from cbctt.models.tables import Column, Notes


class Regressions(NamedTuple):
    scores: pd.DataFrame
    features: pd.DataFrame
    predictions: pd.DataFrame
    notes: pd.DataFrame


_MODEL = {
    "protocol": Column(
        "string", "paper selects features before splitting; nested does so inside each split."
    ),
    "sampler": Column("string", "The sampler whose networks give the landscape features."),
    "budget": Column("float64", "The budget of one sampler run."),
    "budget_unit": Column("string", "The unit of the budget."),
    "solver": Column("string", "The solver whose mean final cost is predicted."),
    "feature_set": Column(
        "string", "selected, group_a, without_group_a, or a baseline: instance_features, short_run."
    ),
}
SCORES = _MODEL | {
    "is_baseline": Column("bool", "The model uses no landscape feature."),
    "r2": Column("float64", "R² of the held-out predictions of all splits, pooled."),
    "mean_split_r2": Column(
        "float64", "Mean R² of the splits whose held-out costs differ; NULL if there are none."
    ),
    "mean_absolute_log_error": Column(
        "float64", "Mean of |ln(predicted + 1) − ln(actual + 1)|; predictions below 0 count as 0."
    ),
    "spearman": Column("float64", "Rank correlation of the pooled predictions with actual costs."),
    "instances": Column("int64", "Instances in the model; twins count once for each name."),
    "splits": Column("int64", "Splits into training and held-out instances."),
    "is_fallback": Column(
        "bool", "On all instances no feature passed the threshold, so the best one was taken."
    ),
    "fallback_share": Column("float64", "Share of splits in which no feature passed."),
    "prediction_cpu_seconds": Column(
        "float64", "Mean CPU seconds of search that one instance's features take."
    ),
    "solver_cpu_seconds": Column("float64", "Mean CPU seconds of one run of the predicted solver."),
}
FEATURES = _MODEL | {
    "feature": Column("string", "A feature that the fit on all instances or some split selected."),
    "correlation": Column("float64", "Pearson correlation with the target on all instances."),
    "is_selected": Column("bool", "The fit on all instances uses the feature."),
    "coefficient": Column(
        "float64", "Cost per unscaled unit in the fit on all instances; 0 if not selected."
    ),
    "intercept": Column("float64", "A prediction is intercept + sum(coefficient × value)."),
    "selected_share": Column("float64", "Share of splits that selected the feature."),
}
PREDICTIONS = _MODEL | {
    "instance": Column("string", "The instance's name."),
    "instance_id": Column("string", "The instance's identity, which twins share."),
    "actual": Column("float64", "The solver's mean final cost over its feasible runs."),
    "predicted_mean": Column("float64", "Mean of the instance's held-out predictions."),
    "predicted_std": Column("float64", "Population standard deviation of those predictions."),
    "predicted_min": Column("float64", "The lowest of those predictions."),
    "predicted_max": Column("float64", "The highest of those predictions."),
    "predictions": Column("int64", "Splits that held the instance out."),
}

COMMENTS: Mapping[str, str] = {
    name: column.comment
    for name, column in (SCORES | FEATURES | PREDICTIONS | dict(Notes.COLUMNS)).items()
}
DESCRIPTIONS = {
    "scores": "One row per study, protocol, sampler, budget, solver and feature set: a model.",
    "features": "One row per model and feature that any of its fits uses.",
    "predictions": "One row per model and instance, over the splits that hold it out.",
    "notes": "One row per study and thing that was left out or not fitted.",
}
