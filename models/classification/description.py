"""How groups of instances differ: principal components, distributions and rank-sum tests."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import mannwhitneyu
from sklearn.decomposition import PCA
from sklearn.preprocessing import minmax_scale, scale

from cbctt.models.classification.instances import ALL_FEATURES, PAPER_FEATURES
from cbctt.models.comparison import holm
from cbctt.models.tables import Notes, Row

SIGNIFICANCE = 0.05
_COMPONENTS = ("pc1", "pc2")
_QUANTILES = {"min": 0, "p25": 0.25, "median": 0.5, "p75": 0.75, "max": 1}
_COMPARED = (
    ("real all", "artificial all"),
    ("real feasible", "real infeasible"),
    ("artificial feasible", "artificial infeasible"),
    ("artificial selected", "artificial not_selected"),
    ("real all", "artificial selected"),
    ("real all", "artificial not_selected"),
)

Groups = dict[str, NDArray[np.bool_]]
"""The instances of each origin and subset that has any."""


def principal_components(instances: pd.DataFrame, notes: Notes) -> tuple[pd.DataFrame, list[Row]]:
    """Each instance's coordinates, and the components' loadings."""
    x = instances[list(PAPER_FEATURES)].to_numpy()
    if len(np.unique(x, axis=0)) <= len(_COMPONENTS):
        notes.add("no_pca", "There is no PCA: it needs three instances whose features differ.")
        return pd.DataFrame(), []
    pca = PCA(len(_COMPONENTS), svd_solver="full")
    coordinates = pca.fit_transform(scale(x))
    loadings: list[Row] = [
        {"component": name, "feature": feature, "loading": loading, "explained_share": share}
        for name, axis, share in zip(
            _COMPONENTS, pca.components_, pca.explained_variance_ratio_, strict=True
        )
        for feature, loading in zip(PAPER_FEATURES, axis, strict=True)
    ]
    return instances.assign(**dict(zip(_COMPONENTS, coordinates.T, strict=True))), loadings


def find_groups(instances: pd.DataFrame, selection: pd.DataFrame) -> Groups:
    """`selection` has `instance_id` and `is_selected` for the artificial instances."""
    verdict, ids = instances["verdict"], instances["instance_id"]
    subsets = {"all": ids.notna()} | {name: verdict == name for name in ("feasible", "infeasible")}
    chosen = {
        name: ids.isin(selection["instance_id"][selection["is_selected"] == is_selected])
        for name, is_selected in (("selected", True), ("not_selected", False))
    }
    groups = {
        f"{origin} {subset}": ((instances["origin"] == origin) & members).to_numpy(dtype=bool)
        for origin, its_subsets in (("real", subsets), ("artificial", subsets | chosen))
        for subset, members in its_subsets.items()
    }
    return {name: members for name, members in groups.items() if members.any()}


def distributions(instances: pd.DataFrame, groups: Groups) -> Iterator[Row]:
    if not groups:
        return
    scaled = minmax_scale(instances[list(ALL_FEATURES)].to_numpy(dtype=float))
    for name, members in groups.items():
        origin, subset = name.split()
        quantiles = np.quantile(scaled[members], list(_QUANTILES.values()), axis=0)
        for feature, values in zip(ALL_FEATURES, quantiles.T, strict=True):
            yield {
                "origin": origin,
                "subset": subset,
                "feature": feature,
                "instances": members.sum(),
            } | {f"scaled_{key}": value for key, value in zip(_QUANTILES, values, strict=True)}


def rank_sum_tests(instances: pd.DataFrame, groups: Groups, notes: Notes) -> Iterator[Row]:
    x = instances[list(ALL_FEATURES)].to_numpy()
    for names in _COMPARED:
        if empty := [name for name in names if name not in groups]:
            notes.add("no_test", f"No rank-sum test covers the group '{empty[0]}': it is empty.")
            continue
        first, second = (x[groups[name]] for name in names)
        # One call per feature, since SciPy picks the exact test only where a call has no ties.
        results = [mannwhitneyu(*pair) for pair in zip(first.T, second.T, strict=True)]
        corrected = holm(np.array([result.pvalue for result in results]))
        for feature, result, p_value in zip(ALL_FEATURES, results, corrected, strict=True):
            yield {
                "first_group": names[0],
                "second_group": names[1],
                "feature": feature,
                "first_instances": len(first),
                "second_instances": len(second),
                "superiority": result.statistic / (len(first) * len(second)),
                "p_value": result.pvalue,
                "holm_p_value": p_value,
                "is_significant": p_value < SIGNIFICANCE,
            }
