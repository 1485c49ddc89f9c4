"""Predict a solver's mean cost from landscape features. docs/regression.md has the method."""

from cbctt.models.regression.schema import COMMENTS, DESCRIPTIONS, Regressions
from cbctt.models.regression.study import fit_regressions

__all__ = ["COMMENTS", "DESCRIPTIONS", "Regressions", "fit_regressions"]
