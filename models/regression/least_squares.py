"""A stack of small regressions, each equal to scikit-learn's StandardScaler + LinearRegression."""

import numpy as np
from numpy.typing import NDArray

from cbctt.models.regression.selection import is_constant

# LinearRegression's default `tol`: singular values below this share of the largest count as zero.
CUTOFF = 1e-6
# The normal equations serve up to this condition number, well short of the cutoff's 1e12.
_MAX_CONDITION = 1e10
_RIDGE = 1e-14


def fit_stack(
    x: NDArray[np.float64], y: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Coefficients on the unscaled features, and intercepts. `x` is fits × features × rows."""
    rows = x.shape[2]
    x_mean, y_mean = x.mean(axis=2), y.mean(axis=1)
    centred = x - x_mean[:, :, None]
    variance = np.einsum("sfr,sfr->sf", centred, centred) / rows
    # An infinite scale turns a constant feature into zeros, and its coefficient too.
    scale = np.sqrt(np.where(is_constant(variance, x_mean, rows), np.inf, variance))
    centred /= scale[:, :, None]
    coefficients = _solve(centred, (y - y_mean[:, None])[:, :, None])[:, :, 0] / scale
    return coefficients, y_mean - (coefficients * x_mean).sum(axis=1)


def _solve(x: NDArray[np.float64], y: NDArray[np.float64]) -> NDArray[np.float64]:
    """Minimum-norm least squares: by the normal equations where safe, as an SVD costs far more."""
    _, features, rows = x.shape
    if features >= rows:
        return _solve_by_svd(x, y)
    # Standardised features fix the Gram matrix's trace, which bounds its largest eigenvalue. The
    # ridge keeps a singular matrix invertible, and refinement removes its effect on the others.
    trace = features * rows
    inverse = np.linalg.inv(x @ x.mT + _RIDGE * trace * np.eye(features))
    solution: NDArray[np.float64] = inverse @ (x @ y)
    for _ in range(2):
        solution += inverse @ (x @ (y - x.mT @ solution))
    is_unsafe = trace * np.linalg.norm(inverse, axis=(1, 2)) > _MAX_CONDITION
    if is_unsafe.any():
        solution[is_unsafe] = _solve_by_svd(x[is_unsafe], y[is_unsafe])
    return solution


def _solve_by_svd(x: NDArray[np.float64], y: NDArray[np.float64]) -> NDArray[np.float64]:
    solution: NDArray[np.float64] = np.linalg.pinv(x.mT, rcond=CUTOFF) @ y
    return solution
