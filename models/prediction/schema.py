"""The result tables of the prediction models."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from cbctt.models.tables import Column, Notes


class PredictionModels(NamedTuple):
    models: pd.DataFrame
    terms: pd.DataFrame
    ranges: pd.DataFrame
    scores: pd.DataFrame
    held_out: pd.DataFrame
    notes: pd.DataFrame


_SOLVER = {"solver": Column("string", "The solver whose mean final cost is predicted.")}
_INSTANCES = {"instances": Column("int64", "Instances in the model; twins count once.")}
_FEATURE = {"feature": Column("string", "A feature, as in instance_features or probe_features.")}
_FEATURE_SET = {
    "feature_set": Column(
        "string",
        "instance_features, landscape, short_run, short_run_landscape, solver_runs or all; "
        "chosen is what `predict` uses: short_run, unless another is clearly better.",
    )
}
_PROTOCOL = {
    "protocol": Column(
        "string", "nested holds out a fifth of the instances at a time, families a whole family."
    )
}
MODELS = {
    **_SOLVER,
    "budget": Column("float64", "The budget of the solver's runs; NULL if unknown or mixed."),
    "budget_unit": Column("string", "The unit of the budget."),
    "probe_version": Column("string", "The algorithm, version and seed of each run of the probe."),
    **_INSTANCES,
    "feasibility_rate": Column("float64", "Share of the solver's runs that found a timetable."),
    **_FEATURE_SET,
    "anchor": Column("string", "The cost in the probe that the model corrects; NULL if none."),
    "penalty": Column("float64", "The ridge penalty, per instance and standardised feature."),
    "intercept": Column("float64", "The correction when every term is at its mean."),
    "half_width": Column("float64", "Half the 90% interval in log cost, per unit of spread."),
}
TERMS = {
    **_SOLVER,
    **_FEATURE,
    "coefficient": Column("float64", "Log cost per unit of the term, the feature's logarithm."),
    "mean": Column("float64", "The term's mean in training, which also stands in for NULL."),
    "lowest": Column("float64", "The lowest value in training."),
    "highest": Column("float64", "The highest value in training."),
}
RANGES = {name: TERMS[name] for name in ("solver", "feature", "lowest", "highest")}
SCORES = {
    **_PROTOCOL,
    **_SOLVER,
    **_FEATURE_SET,
    "r2": Column("float64", "R² of the held-out predictions of all splits, pooled."),
    "mean_absolute_log_error": Column("float64", "Mean of |ln(predicted + 1) − ln(actual + 1)|."),
    "median_error": Column("float64", "Median of |predicted − actual| / max(actual, 20)."),
    "coverage": Column("float64", "Share of the held-out costs within their 90% intervals."),
    "median_width": Column("float64", "Median of (high − low) / max(actual, 20)."),
    **_INSTANCES,
    "splits": Column("int64", "Splits into training and held-out instances."),
}
HELD_OUT = {
    **_PROTOCOL,
    **_SOLVER,
    **_FEATURE_SET,
    "instance_id": Column("string", "The instance's identity, which twins share."),
    "actual": Column("float64", "The solver's mean final cost over its feasible runs."),
    "predicted_cost": Column("float64", "Mean of the instance's held-out predictions."),
    "low": Column("float64", "Mean lower end of their 90% intervals."),
    "high": Column("float64", "Mean upper end of their 90% intervals."),
}

COMMENTS: Mapping[str, str] = {
    name: column.comment
    for name, column in (MODELS | TERMS | SCORES | HELD_OUT | dict(Notes.COLUMNS)).items()
}
DESCRIPTIONS = {
    "models": "One row per study and solver that `predict` has a model for.",
    "terms": "One row per study, solver and feature in its model.",
    "ranges": "One row per study, solver and feature by which an instance can be unfamiliar.",
    "scores": "One row per study, protocol, solver and feature set.",
    "held_out": "One row per study, protocol, solver, feature set and instance_id.",
    "notes": "One row per study and thing that was left out or not fitted.",
}
