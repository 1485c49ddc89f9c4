"""How well a forest tells real instances from others, and how far apart they lie."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from sklearn.ensemble import RandomForestClassifier

from cbctt.models.classification.intervals import interval, plausible_means

MIN_GROUPS = 3
"""Of each class in a trial: one to score, and two to train on."""

_FOLDS = 5


def discriminate(
    instances: pd.DataFrame, features: Sequence[str], seed: int, trees: int = 100
) -> dict[str, float]:
    """`auc`, with a 95% interval, of forests that tell the rows with `is_real` from the others.

    Each `trial` is cross-validated on its own. The rows of a `group` share a fold, and count as
    one observation, in however many trials they are.
    """
    rng = np.random.default_rng(seed)
    scored = pd.concat(
        trial.assign(placement=_cross_validate(trial, features, rng, trees))
        for _, trial in instances.groupby("trial")
    )
    auc = float(scored["placement"][scored["is_real"]].mean())
    # As in DeLong's method, the errors from sampling the two classes add in quadrature.
    errors = []
    for _, rows in scored.groupby("is_real"):
        means = rows.groupby("group")["placement"].mean().to_numpy()
        ends = interval("auc", means.mean(), plausible_means(means, np.ones(len(means))))
        errors.append((ends["auc"] - ends["auc_low"], ends["auc_high"] - ends["auc"]))
    below, above = np.linalg.norm(errors, axis=0).tolist()
    return {"auc": auc, "auc_low": max(auc - below, 0), "auc_high": min(auc + above, 1)}


def _cross_validate(
    trial: pd.DataFrame, features: Sequence[str], rng: np.random.Generator, trees: int
) -> NDArray[np.float64]:
    """For each row, the share of the other class in its fold that it is rightly ranked against.

    Scores of different forests are never compared, since pooling them biases an AUC downwards.
    """
    x, is_real = trial[list(features)].to_numpy(float), trial["is_real"].to_numpy(bool)
    classes = [np.flatnonzero(is_real), np.flatnonzero(~is_real)]
    groups = [pd.factorize(trial["group"].iloc[rows])[0] for rows in classes]
    count = min(_FOLDS, *(int(own.max(initial=-1)) + 1 for own in groups))
    if count < MIN_GROUPS:
        raise ValueError(f"a trial needs {MIN_GROUPS} groups of each class, and has {count}")
    folds = np.empty(len(trial), np.int64)
    for rows, own in zip(classes, groups, strict=True):
        folds[rows] = rng.permutation(own.max() + 1)[own] % count
    placements = np.empty(len(trial))
    for fold in range(count):
        pools = [rng.permutation(rows[folds[rows] != fold]) for rows in classes]
        training = np.concatenate([pool[: min(map(len, pools))] for pool in pools])
        forest = RandomForestClassifier(trees, random_state=int(rng.integers(2**32)))
        scores = forest.fit(x[training], is_real[training]).predict_proba(x)[:, 1]
        real, other = (rows[folds[rows] == fold] for rows in classes)
        wins = (np.sign(scores[real, None] - scores[other]) + 1) / 2
        placements[real], placements[other] = wins.mean(axis=1), wins.mean(axis=0)
    return placements


def nearest_distances(instances: pd.DataFrame, reference: pd.DataFrame) -> NDArray[np.float64]:
    """From each row to the nearest of `reference`: the root mean square of standard scores.

    Features are taken as arsinh, which is near logarithmic for counts and near linear for shares.
    Those that are constant in the reference are left out.
    """
    points, known = (np.arcsinh(each.to_numpy(float)) for each in (instances, reference))
    varies = np.ptp(known, axis=0) > 1e-9
    spread = known[:, varies].std(axis=0) * np.sqrt(varies.sum())
    return np.asarray(cdist(points[:, varies] / spread, known[:, varies] / spread).min(axis=1))
