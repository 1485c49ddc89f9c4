"""The features, and the one table of real and artificial instances that the models work on."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from cbctt.models.classification.folds import FOLDS, NO_FOLD
from cbctt.models.tables import Notes

PAPER_FEATURES = (
    "lectures",
    "teachers",
    "courses",
    "curricula",
    "rooms",
    "periods_per_day",
    "days",
    "timeslots",
    "unavailabilities",
    "space",
)
TIGHTNESS_FEATURES = (
    "room_occupancy",
    "conflict_density",
    "available_share",
    "max_course_load",
    "max_teacher_load",
    "max_curriculum_load",
    "max_load",
    "colouring_load",
)
ALL_FEATURES = PAPER_FEATURES + TIGHTNESS_FEATURES
FEATURE_SETS: Mapping[str, tuple[str, ...]] = {"paper": PAPER_FEATURES, "tightness": ALL_FEATURES}
_VERDICTS = ("feasible", "infeasible", "unknown")
_LABELS = ("instance", "instance_id", "verdict")


def stack_instances(
    real: pd.DataFrame,
    artificial: pd.DataFrame,
    features: Sequence[str],
    notes: Notes,
    others: Sequence[str] = (),
) -> pd.DataFrame:
    """Both frames in a fixed order, with `origin`, less the rows that no model can use."""
    columns = [*_LABELS, *others, *features]
    parts = []
    for origin, frame in (("real", real), ("artificial", artificial)):
        if missing := [name for name in columns if name not in frame]:
            raise ValueError(f"the {origin} instances have no column {', '.join(missing)}")
        if strange := set(frame["verdict"]) - set(_VERDICTS):
            raise ValueError(f"a verdict is one of {', '.join(_VERDICTS)}, not {strange.pop()!r}")
        part = frame[columns].astype(dict.fromkeys(_LABELS, str) | dict.fromkeys(features, float))
        part = part.sort_values(["instance_id", "instance", *others]).assign(origin=origin)
        parts.append(_usable(part, origin, features, notes))
    return pd.concat(parts, ignore_index=True)


def _usable(part: pd.DataFrame, origin: str, features: Sequence[str], notes: Notes) -> pd.DataFrame:
    is_finite = np.isfinite(part[list(features)].to_numpy())
    if lacking := (~is_finite.all(axis=1)).sum():
        names = ", ".join(np.array(features)[~is_finite.all(axis=0)])
        notes.add(
            "null_feature",
            f"Left out for lack of a value of {names}: {lacking} of the {origin} instances.",
        )
    usable: pd.DataFrame = part[is_finite.all(axis=1)]
    # A copy in another fold would be tested by a model that was trained on it.
    if origin == "artificial" and (copies := usable["instance_id"].duplicated().sum()):
        notes.add("duplicate", f"Left out as copies of others: {copies} of the {origin} instances.")
        usable = usable.drop_duplicates("instance_id")
    if unknown := (usable["verdict"] == "unknown").sum():
        notes.add(
            "unknown_verdict",
            f"The verdict of {unknown} of the {len(usable)} {origin} instances is unknown: "
            "no model is trained or tested on them.",
        )
    return usable


def labelled(instances: pd.DataFrame) -> pd.DataFrame:
    return instances[instances["verdict"] != "unknown"].reset_index(drop=True)


def check_folds(instances: pd.DataFrame) -> None:
    if not instances["fold"].isin([NO_FOLD, *range(FOLDS)]).all():
        raise ValueError(f"a fold is a number from 0 to {FOLDS - 1}, as assign_folds gives it")
    real = instances[instances["origin"] == "real"]
    is_split = real.groupby("instance_id")["fold"].transform("nunique") > 1
    if is_split.any():
        raise ValueError(f"twins must share a fold: {', '.join(real['instance'][is_split])}")
