"""One solver's model: a correction to the cost of a probe run, and an interval around it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from cbctt.models.prediction.features import (
    Design,
    Features,
    Floats,
    from_log_cost,
    to_log_cost,
)
from cbctt.models.prediction.ridge import fit_ridge

LEVEL = 0.9
CHOSEN = "chosen"


class Estimates(NamedTuple):
    predicted_cost: Floats
    low: Floats
    high: Floats


class Model(NamedTuple):
    feature_set: str
    anchor: str | None
    penalty: float
    intercept: float
    half_width: float
    """Of the interval on the log scale, in units of an instance's spread."""
    features: Sequence[str]
    coefficients: Floats
    means: Floats
    lowest: Floats
    highest: Floats

    def estimate(self, features: Features) -> Estimates:
        columns = {name: column for column, name in enumerate(features.names)}
        base, logs = features.anchored(None if self.anchor is None else columns[self.anchor])
        # Only the anchor extrapolates. A slope holds no further than it was seen.
        values = logs[:, [columns[name] for name in self.features]].clip(self.lowest, self.highest)
        centre = base + self.intercept + np.nan_to_num(values - self.means) @ self.coefficients
        reach = self.half_width * features.spread
        return Estimates(*(from_log_cost(centre + side * reach) for side in (0, -1, 1)))


def fit_models(features: Features, costs: Floats, groups: NDArray[np.intp]) -> dict[str, Model]:
    """The best model of each feature set, and as `CHOSEN` the best of all, by held-out error."""
    fits = sorted(
        (_fit(features, design, to_log_cost(costs), groups) for design in features.designs()),
        key=lambda fit: fit[0],
    )
    models = {CHOSEN: fits[0][1]}
    for _, model in fits:
        models.setdefault(model.feature_set, model)
    return models


def half_width(errors: Floats) -> float:
    """The conformal bound on a new error. Too few errors for one are taken to be normal."""
    rank = math.ceil(round(LEVEL * (len(errors) + 1), 9))
    if rank <= len(errors):
        return float(np.sort(np.abs(errors))[rank - 1])
    return float(stdtrit(len(errors), (1 + LEVEL) / 2) * np.sqrt(np.mean(errors**2)))


def _fit(
    features: Features, design: Design, target: Floats, groups: NDArray[np.intp]
) -> tuple[float, Model]:
    base, logs = features.anchored(design.anchor)
    ridge = fit_ridge(logs[:, design.columns], target - base, groups)
    is_used = ridge.coefficients != 0
    columns = design.columns[is_used]
    return float(np.abs(ridge.errors).mean()), Model(
        design.feature_set,
        None if design.anchor is None else features.names[design.anchor],
        ridge.penalty,
        ridge.intercept,
        half_width(ridge.errors / features.spread),
        [features.names[column] for column in columns],
        ridge.coefficients[is_used],
        ridge.means[is_used],
        np.nanmin(logs[:, columns], axis=0),
        np.nanmax(logs[:, columns], axis=0),
    )
