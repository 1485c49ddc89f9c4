"""Feature selection by correlation, for many training sets at once."""

import numpy as np
from numpy.typing import NDArray

THRESHOLD = 0.9


def is_constant(
    variance: NDArray[np.float64], mean: NDArray[np.float64], count: int
) -> NDArray[np.bool_]:
    """Whether a spread is no more than the rounding error of summing `count` values."""
    return variance <= (count * np.finfo(np.float64).eps * mean) ** 2


def correlate(
    x: NDArray[np.float64], y: NDArray[np.float64], is_training: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """Pearson's r per training set and feature; NaN where the feature or the target is constant.

    The training sets are of one size, and each holds more than half of the rows.
    """
    # The median of all rows lies within the range of any majority of them. Sums of squares around
    # it therefore do not cancel, however far out a held-out value is.
    values = np.column_stack([x, y])
    median = np.median(values, axis=0)
    values -= median
    count = int(is_training[0].sum())
    weights = is_training / count
    mean = weights @ values
    variance = weights @ values**2 - mean**2
    covariance = weights @ (values * values[:, -1:]) - mean * mean[:, -1:]
    variance[is_constant(variance, median, count)] = np.nan
    correlation: NDArray[np.float64] = covariance / np.sqrt(variance * variance[:, -1:])
    return correlation[:, :-1]


def select(correlation: NDArray[np.float64]) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """The features of each training set, and whether it fell back on its best for lack of any."""
    is_selected = np.abs(correlation) > THRESHOLD
    is_fallback = is_selected.sum(axis=1) == 0
    rows = np.flatnonzero(is_fallback)
    # Rounding leaves a tie to the order of the columns rather than to floating-point noise.
    strength = np.nan_to_num(np.abs(correlation[rows]), nan=-1).round(12)
    is_selected[rows, strength.argmax(axis=1)] = strength.max(axis=1) >= 0
    return is_selected, is_fallback
