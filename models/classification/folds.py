"""The outer folds of the real instances."""

import numpy as np
import pandas as pd

from cbctt.models.classification.shuffle import lots

FOLDS = 3
NO_FOLD = -1


def assign_folds(real: pd.DataFrame, seed: int) -> pd.Series:
    """A fold in `range(FOLDS)` for each row: stratified by `verdict`, one per `instance_id`.

    At least two distinct instances lie outside every fold, as its generator needs. With only two in
    all, neither can be held out, and both get `NO_FOLD`.
    """
    distinct = real.sort_values("verdict").drop_duplicates("instance_id")
    ids = distinct.assign(lot=lots(distinct["instance_id"], seed, "folds")).sort_values(
        ["verdict", "lot"]
    )["instance_id"]
    dealt = np.arange(len(ids)) % FOLDS if len(ids) >= FOLDS else np.full(len(ids), NO_FOLD)
    return real["instance_id"].map(pd.Series(dealt, index=ids)).astype("int64").rename("fold")
