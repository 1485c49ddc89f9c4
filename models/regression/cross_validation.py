"""One linear model, fitted on all instances and on the training part of every split."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbctt.models.regression.least_squares import fit_stack
from cbctt.models.regression.selection import correlate, select

# Splits are fitted in batches of about this many values, which bounds the memory.
_BATCH_VALUES = 2_000_000


class Selection(Enum):
    NONE = auto()
    BEFORE_SPLITTING = auto()
    IN_EACH_SPLIT = auto()


class Fits(NamedTuple):
    """A row per training set."""

    is_selected: NDArray[np.bool_]
    is_fallback: NDArray[np.bool_]
    coefficients: NDArray[np.float64]
    intercept: NDArray[np.float64]


class CrossValidation(NamedTuple):
    correlation: NDArray[np.float64]
    overall: Fits
    selected_share: NDArray[np.float64]
    fallback_share: float
    held_out: NDArray[np.intp]
    """Splits × held-out instances: their row numbers."""
    predicted: NDArray[np.float64]
    """Shaped like `held_out`."""


def cross_validate(
    x: NDArray[np.float64],
    y: NDArray[np.float64],
    is_held_out: NDArray[np.bool_],
    selection: Selection,
) -> CrossValidation:
    everything = np.ones((1, len(y)), dtype=bool)
    correlation = correlate(x, y, everything)
    if selection is Selection.NONE:
        chosen = np.ones_like(correlation, dtype=bool), np.zeros(1, dtype=bool)
    else:
        chosen = select(correlation)
    overall = _fit(x, y, everything, *chosen)

    splits = len(is_held_out)
    held_out = _row_numbers(is_held_out)
    predicted = np.empty(held_out.shape)
    selections, fallbacks = np.zeros(x.shape[1]), 0
    step = max(1, _BATCH_VALUES // x.size)
    for start in range(0, splits, step):
        batch = slice(start, start + step)
        is_training = ~is_held_out[batch]
        if selection is Selection.IN_EACH_SPLIT:
            is_selected, is_fallback = select(correlate(x, y, is_training))
        else:
            is_selected, is_fallback = (part.repeat(len(is_training), axis=0) for part in chosen)
        fits = _fit(x, y, is_training, is_selected, is_fallback)
        everyone = fits.coefficients @ x.T + fits.intercept[:, None]
        predicted[batch] = np.take_along_axis(everyone, held_out[batch], axis=1)
        selections += is_selected.sum(axis=0)
        fallbacks += int(is_fallback.sum())
    return CrossValidation(
        correlation[0], overall, selections / splits, fallbacks / splits, held_out, predicted
    )


def _fit(
    x: NDArray[np.float64],
    y: NDArray[np.float64],
    is_training: NDArray[np.bool_],
    is_selected: NDArray[np.bool_],
    is_fallback: NDArray[np.bool_],
) -> Fits:
    """Training sets with equally many features form one stack, whichever features those are."""
    training = _row_numbers(is_training)
    coefficients = np.zeros(is_selected.shape)
    intercept = y[training].mean(axis=1)
    widths = is_selected.sum(axis=1)
    for width in np.unique(widths[widths > 0]):
        stack = np.flatnonzero(widths == width)
        rows, columns = training[stack], _row_numbers(is_selected[stack])
        coefficients[stack[:, None], columns], intercept[stack] = fit_stack(
            x[rows[:, None, :], columns[:, :, None]], y[rows]
        )
    return Fits(is_selected, is_fallback, coefficients, intercept)


def _row_numbers(masks: NDArray[np.bool_]) -> NDArray[np.intp]:
    """The positions that each mask sets; all masks set equally many."""
    positions: NDArray[np.intp] = np.flatnonzero(masks) % masks.shape[1]
    return positions.reshape(len(masks), -1)
