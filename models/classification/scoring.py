"""Scores of a model's answers, and its paired comparison with a control.

Repeats test the same instances again, so they sharpen each instance's share of right answers but
add no instances. `weights` makes twins add up to one instance in the intervals.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cbctt.models.classification.answers import Answers
from cbctt.models.classification.intervals import interval, plausible_means
from cbctt.models.tables import Row

_TIE = 1e-12


def score(answers: Answers, weights: NDArray[np.float64], is_fixed: bool = False) -> Row:
    """`is_fixed` marks a rule whose scores are the same on any instances, and so are certain."""
    is_tested, is_correct = answers.is_tested, answers.is_correct
    times = is_tested.sum(axis=0).clip(min=1)
    totals, hits, plausible = [], [], []
    # The Selector's classes differ between repeats, so an instance has a share in each.
    for in_class in (answers.actual, ~answers.actual):
        share = (is_tested & in_class).sum(axis=0) / times
        right = (is_correct & in_class).sum(axis=0) / times
        totals.append(share.sum())
        hits.append(right.sum())
        plausible.append(plausible_means(right / np.where(share > 0, share, 1), share * weights))
    sensitivity, specificity = (h / n if n else np.nan for h, n in zip(hits, totals, strict=True))
    row: dict[str, object] = {
        "accuracy": sum(hits) / sum(totals),
        "sensitivity": sensitivity,
        "specificity": specificity,
        "instances": is_tested.any(axis=0).sum(),
        "true_positives": hits[0],
        "false_negatives": totals[0] - hits[0],
        "true_negatives": hits[1],
        "false_positives": totals[1] - hits[1],
        "training_instances": answers.training_instances,
        "repeats": answers.repeats,
    }
    if all(totals):
        rates = np.array([sensitivity]), np.array([specificity])
        first, second = rates if is_fixed else (plausible[0][:, None], plausible[1])
        prevalence = totals[0] / sum(totals)
        row |= interval("balanced_accuracy", (sensitivity + specificity) / 2, (first + second) / 2)
        row |= interval(
            "matthews", _matthews(*rates, prevalence)[0], _matthews(first, second, prevalence)
        )
    return row


def _matthews(
    sensitivity: NDArray[np.float64], specificity: NDArray[np.float64], prevalence: float
) -> NDArray[np.float64]:
    """0 for a model that always gives the same answer."""
    positive = prevalence * sensitivity + (1 - prevalence) * (1 - specificity)
    negative = prevalence * (1 - sensitivity) + (1 - prevalence) * specificity
    spread = np.where(positive * negative > 0, positive * negative, np.inf)
    coefficient = (sensitivity + specificity - 1) * np.sqrt(prevalence * (1 - prevalence) / spread)
    return np.asarray(coefficient.clip(-1, 1))


def compare(
    model: Answers, control: Answers, is_feasible: NDArray[np.bool_], weights: NDArray[np.float64]
) -> Iterator[Row]:
    """A row per metric. Both were tested on the same instances in the same repeats."""
    gain = np.where(model.is_tested, model.is_correct.astype(float) - control.is_correct, np.nan)
    is_tested = model.is_tested.any(axis=0)
    classes = []
    for metric, in_class in (("sensitivity", is_feasible), ("specificity", ~is_feasible)):
        if (members := in_class & is_tested).any():
            by_instance = np.nanmean(gain[:, members], axis=0)
            plausible = 2 * plausible_means((by_instance + 1) / 2, weights[members]) - 1
            by_repeat = gain[model.is_tested[:, is_tested].all(axis=1)][:, members].mean(axis=1)
            classes.append((by_instance.mean(), plausible, by_repeat))
            yield _comparison(metric, *classes[-1])
    if len(classes) == 2:
        (mean, plausible, by_repeat), (other_mean, other_plausible, other_by_repeat) = classes
        yield _comparison(
            "balanced_accuracy",
            (mean + other_mean) / 2,
            (plausible[:, None] + other_plausible) / 2,
            (by_repeat + other_by_repeat) / 2,
        )


def _comparison(
    metric: str, difference: float, plausible: NDArray[np.float64], by_repeat: NDArray[np.float64]
) -> Row:
    bounds = interval("difference", difference, plausible)
    is_better, is_worse = bounds["difference_low"] > 0, bounds["difference_high"] < 0
    return {
        "metric": metric,
        **bounds,
        "outcome": "better" if is_better else "worse" if is_worse else "inconclusive",
        "repeats_won": (by_repeat > _TIE).sum(),
        "repeats_tied": (np.abs(by_repeat) <= _TIE).sum(),
        "repeats_lost": (by_repeat < -_TIE).sum(),
    }
