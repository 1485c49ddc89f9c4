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
_PLAINEST = "short_run"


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


class _Fit(NamedTuple):
    errors: Floats
    """Absolute, on the log scale, of each instance when its group is held out."""
    model: Model


def fit_models(features: Features, costs: Floats, groups: NDArray[np.intp]) -> dict[str, Model]:
    """The best model of each feature set by held-out error, and as `CHOSEN` the one to use.

    The best of many is partly the luckiest, so it must clearly beat the plainest to replace it.
    """
    fits = (_fit(features, design, to_log_cost(costs), groups) for design in features.designs())
    best: dict[str, _Fit] = {}
    for fit in sorted(fits, key=lambda fit: fit.errors.mean()):
        best.setdefault(fit.model.feature_set, fit)
    first = next(iter(best.values()))
    plain = best.get(_PLAINEST, first)
    is_exact = np.allclose(first.errors, 0)
    chosen = first if is_exact or _is_clear(plain.errors - first.errors, groups) else plain
    return {CHOSEN: chosen.model} | {name: fit.model for name, fit in best.items()}


def half_width(errors: Floats) -> float:
    """The conformal bound on a new error. Too few errors for one are taken to be normal."""
    rank = math.ceil(round(LEVEL * (len(errors) + 1), 9))
    if rank <= len(errors):
        return float(np.sort(np.abs(errors))[rank - 1])
    return float(stdtrit(len(errors), (1 + LEVEL) / 2) * np.sqrt(np.mean(errors**2)))


def _is_clear(gains: Floats, groups: NDArray[np.intp]) -> bool:
    """Whether the groups' mean gains lie two standard errors above 0."""
    _, group, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    means = np.bincount(group, gains) / sizes
    return bool(means.mean() > 2 * means.std(ddof=1) / math.sqrt(len(means)))


def _fit(features: Features, design: Design, target: Floats, groups: NDArray[np.intp]) -> _Fit:
    base, logs = features.anchored(design.anchor)
    ridge = fit_ridge(logs[:, design.columns], target - base, groups)
    is_used = ridge.coefficients != 0
    columns = design.columns[is_used]
    model = Model(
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
    return _Fit(np.abs(ridge.errors), model)
