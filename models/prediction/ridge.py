"""Ridge regression whose penalty is chosen by holding out each group of instances in turn."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbctt.models.prediction.features import Floats

# Per instance and standardised feature.
PENALTIES = np.geomspace(1e-4, 10, 11)
_LEAST_DEVIATION = 1e-9


class Ridge(NamedTuple):
    penalty: float
    intercept: float
    means: Floats
    coefficients: Floats
    """Of each feature's distance from its mean, unscaled."""
    errors: Floats
    """Of each instance, when its group is held out."""


def fit_ridge(values: Floats, target: Floats, groups: NDArray[np.intp]) -> Ridge:
    """The fit with the least mean absolute held-out error. NaN stands for a feature's mean."""
    count = len(target)
    is_known = ~np.isnan(values)
    means = np.nansum(values, axis=0) / np.maximum(is_known.sum(axis=0), 1)
    centred = np.where(is_known, values - means, 0)
    deviations = centred.std(axis=0)
    varies = deviations > _LEAST_DEVIATION
    scales = np.divide(1, deviations, out=np.zeros_like(deviations), where=varies)
    scaled = centred * scales

    # Features outnumber instances, so this solves for a weight per instance.
    penalties = PENALTIES * count * max(1, varies.sum())
    inverses = np.linalg.inv(scaled @ scaled.T + penalties[:, None, None] * np.eye(count))
    weights = inverses @ (target - target.mean())
    residual_makers = penalties[:, None, None] * inverses - 1 / count
    # A group's held-out errors follow from its residuals and its own block of that matrix.
    blocks = residual_makers * (groups[:, None] == groups)
    errors = np.linalg.solve(blocks, (penalties[:, None] * weights)[..., None])[..., 0]

    best = np.abs(errors).mean(axis=1).argmin()
    coefficients = scaled.T @ weights[best] * scales
    return Ridge(float(PENALTIES[best]), float(target.mean()), means, coefficients, errors[best])
