"""A model as rows of the result tables, and back."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from cbctt.models.prediction.features import Features
from cbctt.models.prediction.model import Model
from cbctt.models.tables import Row

_SCALARS = ("feature_set", "anchor", "penalty", "intercept", "half_width")
_TERMS = ("feature", "coefficient", "mean", "lowest", "highest")

# Among all features, nearly any new instance would hold some record.
_TELLING = ("lectures", "curricula", "rooms", "timeslots", "room_occupancy", "conflict_density")
_MARGIN = 1.25


def model_row(model: Model) -> Row:
    return {name: getattr(model, name) for name in _SCALARS}


def term_rows(model: Model) -> Iterator[Row]:
    columns = (model.features, model.coefficients, model.means, model.lowest, model.highest)
    return (dict(zip(_TERMS, term, strict=True)) for term in zip(*columns, strict=True))


def restore_model(row: Mapping[Any, Any], terms: pd.DataFrame) -> Model:
    feature_set, anchor, penalty, intercept, half_width = (row[name] for name in _SCALARS)
    return Model(
        feature_set,
        None if pd.isna(anchor) else anchor,
        penalty,
        intercept,
        half_width,
        terms["feature"].tolist(),
        *(terms[name].to_numpy(float) for name in _TERMS[1:]),
    )


def range_rows(features: Features, model: Model) -> Iterator[Row]:
    """What the model has seen of an instance's size, tightness and cost."""
    for name, values in zip(features.names, features.values.T, strict=True):
        if name in (*_TELLING, model.anchor) and np.isfinite(values).any():
            yield {"feature": name, "lowest": np.nanmin(values), "highest": np.nanmax(values)}


def outside_ranges(features: Features, ranges: pd.DataFrame) -> Iterator[str]:
    """Each way in which the one instance in `features` is clearly unlike those seen."""
    [values] = features.values
    value_of = dict(zip(features.names, values, strict=True))
    for name, lowest, highest in ranges[["feature", "lowest", "highest"]].to_numpy().tolist():
        value = value_of[name]
        if value * _MARGIN < lowest or value > highest * _MARGIN:
            yield f"{name} is {_brief(value)}, against {_brief(lowest)} to {_brief(highest)}"


def _brief(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"
