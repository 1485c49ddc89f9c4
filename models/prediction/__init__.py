"""Predict a solver's mean cost on a new instance from a probe. docs/predict.md has the method."""
