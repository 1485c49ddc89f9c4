"""The result tables of the feasibility models."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from cbctt.models.tables import Column, Notes


class FeasibilityModels(NamedTuple):
    scores: pd.DataFrame
    artificial_scores: pd.DataFrame
    comparisons: pd.DataFrame
    predictions: pd.DataFrame
    selection: pd.DataFrame
    pca: pd.DataFrame
    pca_loadings: pd.DataFrame
    distributions: pd.DataFrame
    tests: pd.DataFrame
    notes: pd.DataFrame


_PROTOCOL = {
    "protocol": Column(
        "string", "paper pools all instances; nested keeps the tested real ones from every step."
    ),
    "feature_set": Column("string", "paper: the ten features; tightness: those and tightness."),
}
_MODEL = _PROTOCOL | {"model": Column("string", "The model or control.")}
_ORIGIN = {"origin": Column("string", "real or artificial.")}
_FEATURE = {"feature": Column("string", "The instance feature.")}
_COUNT = {"instances": Column("int64", "Instances that the row covers.")}
_INSTANCE = _ORIGIN | {
    "instance": Column("string", "The instance's name."),
    "instance_id": Column("string", "The instance's identity, which twins share."),
    "verdict": Column("string", "feasible, infeasible or unknown."),
    "fold": Column("int64", "The outer fold that tests a real instance or made an artificial one."),
}

SCORES = {
    **_MODEL,
    "tested_on": Column(
        "string", "real, artificial, or unsettled: artificial ones that counting does not settle."
    ),
    "is_control": Column("bool", "The row is a control, to compare the models with."),
    "accuracy": Column("float64", "Share of right answers."),
    "balanced_accuracy": Column("float64", "Mean of sensitivity and specificity."),
    "balanced_accuracy_low": Column("float64", "Lower end of its 95% credible interval."),
    "balanced_accuracy_high": Column("float64", "Upper end of its 95% credible interval."),
    "sensitivity": Column(
        "float64", "Share of right answers on positives: feasible, or for the Selector selected."
    ),
    "specificity": Column("float64", "Share of right answers on negatives."),
    "matthews": Column("float64", "Matthews correlation coefficient of the mean confusion counts."),
    "matthews_low": Column("float64", "Lower end of its 95% credible interval."),
    "matthews_high": Column("float64", "Upper end of its 95% credible interval."),
    **_COUNT,
    "true_positives": Column("float64", "Positives called positive, as a mean over repeats."),
    "false_negatives": Column("float64", "Positives called negative, as a mean over repeats."),
    "true_negatives": Column("float64", "Negatives called negative, as a mean over repeats."),
    "false_positives": Column("float64", "Negatives called positive, as a mean over repeats."),
    "unknown_instances": Column(
        "int64", "Instances of that origin left out for lack of a verdict."
    ),
    "training_instances": Column("float64", "Mean size of the model's balanced training set."),
    "repeats": Column("int64", "Repeats in which the model was trained, in its worst fold."),
}
COMPARISONS = _MODEL | {
    "control": Column("string", "The random selection that the model is compared with."),
    "metric": Column("string", "balanced_accuracy, sensitivity or specificity, on real instances."),
    "difference": Column("float64", "The model's score minus the control's, paired by instance."),
    "difference_low": Column("float64", "Lower end of its 95% credible interval."),
    "difference_high": Column("float64", "Upper end of its 95% credible interval."),
    "outcome": Column("string", "better or worse if the interval excludes 0, else inconclusive."),
    "repeats_won": Column("int64", "Repeats in which the model scored above the control."),
    "repeats_tied": Column("int64", "Repeats in which both scored the same."),
    "repeats_lost": Column("int64", "Repeats in which the model scored below the control."),
}
PREDICTIONS = {
    **_MODEL,
    **_INSTANCE,
    "probability": Column("float64", "Mean probability given to the positive class."),
    "positive_share": Column("float64", "Share of the predictions that said positive."),
    "correct_share": Column("float64", "Share of the predictions that were right."),
    "predictions": Column("int64", "Repeats that tested the model on the instance."),
}
SELECTION = {
    **_PROTOCOL,
    **_INSTANCE,
    "selected_share": Column("float64", "Share of repeats in which FP^R predicted it rightly."),
    "is_selected": Column("bool", "FP^R predicted it rightly in more than half of the repeats."),
    "picked_share": Column(
        "float64", "Share of the Selectors not trained on it that picked it; NULL if none."
    ),
}
PCA = _INSTANCE | {
    "pc1": Column("float64", "First principal component of the ten standardised features."),
    "pc2": Column("float64", "Second principal component of the ten standardised features."),
}
PCA_LOADINGS = {
    "component": Column("string", "pc1 or pc2."),
    **_FEATURE,
    "loading": Column("float64", "The standardised feature's weight in the component."),
    "explained_share": Column("float64", "Share of all variance that the component explains."),
}
DISTRIBUTIONS = {
    **_ORIGIN,
    "subset": Column("string", "all, feasible, infeasible, selected or not_selected."),
    **_FEATURE,
    **_COUNT,
    "scaled_min": Column("float64", "Minimum, with the feature scaled to 0–1 over all instances."),
    "scaled_p25": Column("float64", "First quartile on that scale."),
    "scaled_median": Column("float64", "Median on that scale."),
    "scaled_p75": Column("float64", "Third quartile on that scale."),
    "scaled_max": Column("float64", "Maximum on that scale."),
}
TESTS = {
    "first_group": Column("string", "The first group of instances: its origin and subset."),
    "second_group": Column("string", "The group that it is compared with."),
    **_FEATURE,
    "first_instances": Column("int64", "Instances in the first group."),
    "second_instances": Column("int64", "Instances in the second group."),
    "superiority": Column(
        "float64", "Share of pairs in which the first group's value is higher; a tie counts half."
    ),
    "p_value": Column("float64", "Two-sided p-value of the Wilcoxon rank-sum test."),
    "holm_p_value": Column("float64", "The p-value, Holm-corrected over the two groups' features."),
    "is_significant": Column("bool", "The corrected p-value is under 0.05."),
}

_TABLES = SCORES, COMPARISONS, PREDICTIONS, SELECTION, PCA, PCA_LOADINGS, DISTRIBUTIONS, TESTS
COMMENTS: Mapping[str, str] = {
    name: column.comment for table in (*_TABLES, Notes.COLUMNS) for name, column in table.items()
}
DESCRIPTIONS = {
    "scores": "One row per study, protocol, feature set and model name: a model.",
    "artificial_scores": "One row per nested model and set of held-out artificial instances.",
    "comparisons": "One row per model with a random control, and metric.",
    "predictions": "One row per model and instance that it was tested on, over the repeats.",
    "selection": "One row per study, protocol, feature set and artificial instance.",
    "pca": "One row per study and instance, with its principal components.",
    "pca_loadings": "One row per study, principal component and feature.",
    "distributions": "One row per study, group of instances and feature.",
    "tests": "One row per study, pair of groups of instances and feature.",
    "notes": "One row per study and thing that was left out or not trained.",
}
