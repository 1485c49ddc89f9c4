"""Credible intervals that stay wide when a few instances all give the same result."""

import numpy as np
from numpy.typing import NDArray
from scipy.stats import beta

_TAILS = (0.025, 0.975)
_GRID = (np.arange(400) + 0.5) / 400


def plausible_means(
    values: NDArray[np.float64], weights: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Equally likely values of the population mean of `values`, which lie between 0 and 1.

    This is the Bayesian bootstrap with half an observation added at each end, as the beta
    distribution of the same mean and variance. For values of 0 and 1 it is Jeffreys' posterior.
    """
    values, weights = np.append(values, [0, 1]), np.append(weights, [0.5, 0.5])
    mean = np.average(values, weights=weights)
    variance = np.average((values - mean) ** 2, weights=weights) / (weights.sum() + 1)
    concentration = mean * (1 - mean) / variance - 1
    return np.asarray(beta.ppf(_GRID, mean * concentration, (1 - mean) * concentration))


def interval(name: str, estimate: float, plausible: NDArray[np.float64]) -> dict[str, float]:
    """The estimate and the central 95% of `plausible`, widened if need be to hold the estimate."""
    low, high = np.quantile(plausible, _TAILS)
    return {name: estimate, f"{name}_low": min(low, estimate), f"{name}_high": max(high, estimate)}
