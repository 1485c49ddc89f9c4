"""Predict feasibility, and select artificial instances. docs/classification.md has the method."""

from cbctt.models.classification.folds import FOLDS, NO_FOLD, assign_folds
from cbctt.models.classification.instances import FEATURE_SETS, PAPER_FEATURES, TIGHTNESS_FEATURES
from cbctt.models.classification.schema import COMMENTS, DESCRIPTIONS, FeasibilityModels
from cbctt.models.classification.selector import Selector, train_selector
from cbctt.models.classification.study import fit_feasibility_models

__all__ = [
    "COMMENTS",
    "DESCRIPTIONS",
    "FEATURE_SETS",
    "FOLDS",
    "NO_FOLD",
    "PAPER_FEATURES",
    "TIGHTNESS_FEATURES",
    "FeasibilityModels",
    "Selector",
    "assign_folds",
    "fit_feasibility_models",
    "train_selector",
]
