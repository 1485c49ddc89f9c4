"""Every regression of a study, under both protocols."""

from collections.abc import Hashable
from functools import lru_cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from cbctt.models.regression import schema
from cbctt.models.regression.cross_validation import Selection, cross_validate
from cbctt.models.regression.datasets import Dataset, build_datasets
from cbctt.models.regression.splits import held_out_masks
from cbctt.models.regression.summary import Summary, summarise
from cbctt.models.tables import Notes, Row, build_table

_PROTOCOLS = {"paper": Selection.BEFORE_SPLITTING, "nested": Selection.IN_EACH_SPLIT}
_BASELINES = ("instance_features", "short_run")
_SINGLE_FEATURE = ("group_a", "short_run")


def fit_regressions(
    networks: pd.DataFrame,
    landscape_features: pd.DataFrame,
    instance_features: pd.DataFrame,
    performance: pd.DataFrame,
    baselines: pd.DataFrame,
    seed: int,
) -> schema.Regressions:
    """Cross-validate a model per protocol, sampler, budget, solver and feature set.

    docs/regression.md lists the frames' columns. A model that cannot be fitted has no rows, and a
    note says why. The seed matters only where there are too many splits to try them all.
    """
    notes = Notes()
    masks = lru_cache(maxsize=4)(held_out_masks)
    summaries: dict[Hashable, Summary] = {}
    scores: list[Row] = []
    features: list[Row] = []
    predictions: list[Row] = []
    for dataset in build_datasets(
        networks, landscape_features, instance_features, performance, baselines, notes
    ):
        for protocol, selection in _PROTOCOLS.items():
            is_held_out = masks(_groups(dataset, protocol), seed)
            if not len(is_held_out):
                notes.add(
                    "no_model",
                    f"No {protocol} model predicts {dataset.solver} from {dataset.sampling}: "
                    "so many instances are twins that holding them out leaves too few to train on.",
                )
                continue
            for feature_set, (values, cpu_seconds) in dataset.feature_sets.items():
                key = (protocol, *_identity(dataset, feature_set))
                if key not in summaries:
                    own = Selection.NONE if feature_set in _SINGLE_FEATURE else selection
                    summaries[key] = _validate(values, dataset.target, is_held_out, own)
                summary = summaries[key]
                model = dataset.sampling._asdict() | {
                    "protocol": protocol,
                    "solver": dataset.solver,
                    "feature_set": feature_set,
                    "is_baseline": feature_set in _BASELINES,
                    "prediction_cpu_seconds": cpu_seconds,
                    "solver_cpu_seconds": dataset.solver_cpu_seconds,
                }
                scores.append({**model, **summary.score})
                features += ({**model, **row} for row in summary.features)
                predictions += ({**model, **row} for row in summary.predictions)
    return schema.Regressions(
        build_table(schema.SCORES, scores),
        build_table(schema.FEATURES, features),
        build_table(schema.PREDICTIONS, predictions),
        notes.table(),
    )


def _validate(
    values: pd.DataFrame, target: pd.Series, is_held_out: NDArray[np.bool_], selection: Selection
) -> Summary:
    # The matrices are so small that further threads would only spin.
    with threadpool_limits(1, "blas"):
        x, y = values.to_numpy(dtype=float), target.to_numpy()
        return summarise(cross_validate(x, y, is_held_out, selection), values, target)


def _groups(dataset: Dataset, protocol: str) -> tuple[Hashable, ...]:
    """Equal labels for the instances that a split must keep together."""
    index = dataset.target.index
    return tuple(index.get_level_values("instance_id") if protocol == "nested" else index)


def _identity(dataset: Dataset, feature_set: str) -> tuple[Hashable, ...]:
    """What a model's data depend on: a baseline is the same fit under several samplings."""
    sampling = dataset.sampling
    source = {"instance_features": (), "short_run": (sampling.budget, sampling.budget_unit)}
    return feature_set, source.get(feature_set, sampling), dataset.solver, *dataset.target.index
