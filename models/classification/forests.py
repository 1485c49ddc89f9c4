"""Random forests on undersampled, balanced training sets."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier

from cbctt.models.classification.shuffle import lots

# With one instance of each class, half of the trees would see a single class.
MIN_PER_CLASS = 2

Rows = NDArray[np.intp]
"""Positions in the table of labelled instances."""


class TooFewInstancesError(ValueError):
    """A class is too small to train on."""


class Forest(NamedTuple):
    classifier: RandomForestClassifier
    training: Rows

    def probability(self, x: NDArray[np.float64]) -> NDArray[np.float64]:
        """Of the positive class."""
        return np.asarray(self.classifier.predict_proba(x)[:, 1]) if len(x) else np.zeros(0)

    def predict(self, x: NDArray[np.float64]) -> NDArray[np.bool_]:
        return is_positive(self.probability(x))


def is_positive(probability: NDArray[np.float64]) -> NDArray[np.bool_]:
    """A tie is negative, as in scikit-learn's `predict`."""
    return probability > 0.5


class Trainer:
    """Trains the forests of one repeat on one feature set.

    Undersampling keeps the instances with the lowest lots. So a training set depends on no instance
    outside its pool, and pools that differ only in instances with high lots share one fit.
    """

    def __init__(
        self, instances: pd.DataFrame, features: Sequence[str], seed: int, repeat: int
    ) -> None:
        self.x = instances[list(features)].to_numpy(dtype=float)
        self.is_feasible = (instances["verdict"] == "feasible").to_numpy(dtype=bool)
        self.real = np.flatnonzero(instances["origin"] == "real")
        self.artificial = np.flatnonzero(instances["origin"] == "artificial")
        self.repeat = repeat
        self._seed = seed
        random_state = int(lots(pd.Series(["trees"]), seed, repeat)[0]) % 2**32
        self._untrained = RandomForestClassifier(random_state=random_state)
        self._names = instances["instance"] + " " + instances["instance_id"]
        self._lots: dict[str, NDArray[np.uint64]] = {}
        self._forests: dict[bytes, Forest] = {}

    def shuffle(self, rows: Rows, draw: str) -> Rows:
        """Positions in `rows`, in the random order that `draw` names."""
        if draw not in self._lots:
            self._lots[draw] = lots(self._names, self._seed, draw)
        return np.argsort(self._lots[draw][rows], kind="stable")

    def fit_feasibility(self, rows: Rows, pool: str, size: int | None = None) -> Forest:
        """Trained on `size` of the rows, or as many as can be balanced. `pool` describes them."""
        return self._fit(rows, self.is_feasible[rows], ("feasible", "infeasible"), pool, size)

    def fit_selector(self, rows: Rows, is_selected: NDArray[np.bool_], pool: str) -> Forest:
        return self._fit(rows, is_selected, ("selected", "not selected"), pool, None)

    def _fit(
        self,
        rows: Rows,
        labels: NDArray[np.bool_],
        classes: tuple[str, str],
        pool: str,
        size: int | None,
    ) -> Forest:
        order = self.shuffle(rows, f"{classes[0]} {self.repeat}")
        positives, negatives = order[labels[order]], order[~labels[order]]
        each = min(len(positives), len(negatives)) if size is None else size // 2
        if each < MIN_PER_CLASS:
            raise TooFewInstancesError(
                f"of {pool}, {len(positives)} {_are(len(positives))} {classes[0]} and "
                f"{len(negatives)} {_are(len(negatives))} {classes[1]}, "
                f"and a forest needs at least {MIN_PER_CLASS} of each"
            )
        kept = np.concatenate([positives[:each], negatives[:each]])
        training = rows[kept]
        # Positives come first, so the rows also tell the labels.
        key = training.tobytes()
        if key not in self._forests:
            classifier = clone(self._untrained).fit(self.x[training], labels[kept])
            self._forests[key] = Forest(classifier, training)
        return self._forests[key]


def _are(count: int) -> str:
    return "is" if count == 1 else "are"
