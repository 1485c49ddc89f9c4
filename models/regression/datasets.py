"""From long input frames to one table of features and targets per sampler, budget and solver."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from cbctt.models.regression.selection import is_constant
from cbctt.models.regression.splits import FOLDS
from cbctt.models.tables import Notes

GROUP_A = "group_a_mean_cost"
SHORT_RUN = "short_run_cost"
MIN_INSTANCES = FOLDS
_INSTANCE = ["instance", "instance_id"]


class Sampling(NamedTuple):
    sampler: str
    budget: float
    budget_unit: str

    def __str__(self) -> str:
        return f"{self.sampler} at {self.budget:,.12g} {self.budget_unit}"


class Candidates(NamedTuple):
    """The features that a model may use, and the mean CPU seconds that they take to get."""

    values: pd.DataFrame
    cpu_seconds: float


class Dataset(NamedTuple):
    """Its frames and its target are indexed alike, by instance and instance_id."""

    sampling: Sampling
    solver: str
    target: pd.Series
    solver_cpu_seconds: float
    feature_sets: dict[str, Candidates]


def build_datasets(
    networks: pd.DataFrame,
    landscape_features: pd.DataFrame,
    instance_features: pd.DataFrame,
    performance: pd.DataFrame,
    baselines: pd.DataFrame,
    notes: Notes,
) -> Iterator[Dataset]:
    if networks.empty or performance.empty:
        notes.add("no_model", "No regression is fitted: that takes both sampler and solver runs.")
        return
    by_network = _widen(landscape_features, "network_id")
    by_instance = _widen(instance_features, "instance_id")
    everyone = pd.concat([networks[_INSTANCE], performance[_INSTANCE]]).drop_duplicates()
    instances = _by_instance(everyone).index
    solvers = {
        str(solver): _with_cost(str(solver), _by_instance(rows).reindex(instances), notes)
        for solver, rows in performance.groupby("solver", observed=True)
    }
    for _, rows in networks.groupby(list(Sampling._fields), observed=True):
        sampler, budget, unit = rows.iloc[0][list(Sampling._fields)]
        sampling = Sampling(sampler, float(budget), unit)
        sampled = _with_plateaus(sampling, _by_instance(rows).reindex(instances), notes)
        at_budget = baselines[(baselines["budget"] == budget) & (baselines["budget_unit"] == unit)]
        for solver, solved in solvers.items():
            solved = solved[solved.index.isin(sampled.index)]
            index, target = solved.index, solved["mean_cost"].astype(float)
            if not _can_be_modelled(target, f"{solver} from {sampling}", notes):
                continue
            used = sampled.loc[index]
            short_runs = _by_instance(at_budget[at_budget["solver"] == solver]).reindex(index)
            feature_sets = _feature_sets(
                Candidates(
                    by_network.reindex(used["network_id"]).set_axis(index),
                    _mean(used["sampling_cpu_seconds"]),
                ),
                by_instance.reindex(index.get_level_values("instance_id")).set_axis(index),
                Candidates(
                    short_runs["cost"].astype(float).to_frame(SHORT_RUN),
                    _mean(short_runs["cpu_seconds"]),
                ),
                sampling,
                solver,
                notes,
            )
            yield Dataset(sampling, solver, target, _mean(solved["mean_cpu_seconds"]), feature_sets)


def _by_instance(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.astype(dict.fromkeys(_INSTANCE, str)).set_index(_INSTANCE).sort_index()


def _widen(features: pd.DataFrame, key: str) -> pd.DataFrame:
    # Twins may each bring a copy of the rows that they share.
    distinct = features.drop_duplicates([key, "feature"]).astype({"feature": str, "value": float})
    return distinct.pivot(index=key, columns="feature", values="value").sort_index(axis=1)


def _mean(values: pd.Series) -> float:
    return float(values.astype(float).mean())


def _names(instances: Iterable[tuple[str, str]]) -> str:
    return ", ".join(name for name, _ in instances)


def _with_cost(solver: str, performance: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    was_run, has_cost = performance["runs"].notna(), performance["mean_cost"].notna()
    for is_lacking, reason in (
        (~was_run, "it has no run there"),
        (was_run & ~has_cost, "it found no feasible timetable there"),
    ):
        if names := _names(performance.index[is_lacking]):
            notes.add("instance_left_out", f"The models of {solver} leave out {names}: {reason}.")
    solved = performance[has_cost]
    if names := _names(solved.index[solved["feasible_runs"] < solved["runs"]]):
        notes.add(
            "runs_left_out",
            f"Some runs of {solver} found no feasible timetable for {names}: "
            "the target is the mean cost of the other runs.",
        )
    return solved


def _with_plateaus(sampling: Sampling, networks: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    has_plateau = networks["plateaus"].astype(float) > 0
    if names := _names(networks.index[~has_plateau]):
        notes.add(
            "instance_left_out",
            f"The models from {sampling} leave out {names}: the sampler reached no plateau there.",
        )
    return networks[has_plateau]


def _can_be_modelled(target: pd.Series, subject: str, notes: Notes) -> bool:
    distinct = target.index.get_level_values("instance_id").nunique()
    if distinct < MIN_INSTANCES:
        reason = f"a regression needs at least {MIN_INSTANCES} distinct instances, not {distinct}"
    elif _constant_columns(target.to_frame()):
        reason = f"its mean cost is {target.iloc[0]:g} on every instance"
    else:
        return True
    notes.add("no_model", f"No model predicts {subject}: {reason}.")
    return False


def _constant_columns(frame: pd.DataFrame) -> list[str]:
    values = frame.to_numpy(dtype=float)
    return list(frame.columns[is_constant(values.var(axis=0), values.mean(axis=0), len(values))])


def _usable(features: pd.DataFrame, subject: str, notes: Notes) -> pd.DataFrame:
    is_missing = ~np.isfinite(features.to_numpy(dtype=float))
    gaps: dict[str, list[str]] = {}
    for column in np.flatnonzero(is_missing.any(axis=0)):
        names = _names(features.index[is_missing[:, column]])
        gaps.setdefault(names, []).append(features.columns[int(column)])
    for names, columns in gaps.items():
        notes.add(
            "null_feature",
            f"{subject} leave out {', '.join(columns)}: there is no value for {names}.",
        )
    complete: pd.DataFrame = features.loc[:, ~is_missing.any(axis=0)]
    if constant := _constant_columns(complete):
        notes.add(
            "constant_feature",
            f"{subject} leave out {', '.join(constant)}: the value is the same on every instance.",
        )
    return complete.drop(columns=constant)


def _feature_sets(
    landscape: Candidates,
    instance_features: pd.DataFrame,
    short_run: Candidates,
    sampling: Sampling,
    solver: str,
    notes: Notes,
) -> dict[str, Candidates]:
    subject = f"The models from {sampling}"
    instance = _usable(instance_features, subject, notes)
    both = pd.concat([instance, _usable(landscape.values, subject, notes)], axis=1)
    short = _usable(short_run.values, f"The models of {solver} from {sampling}", notes)
    feature_sets = {
        "selected": Candidates(both, landscape.cpu_seconds),
        "group_a": Candidates(both.loc[:, both.columns == GROUP_A], landscape.cpu_seconds),
        "without_group_a": Candidates(both.loc[:, both.columns != GROUP_A], landscape.cpu_seconds),
        "instance_features": Candidates(instance, 0.0),
        "short_run": Candidates(short, short_run.cpu_seconds),
    }
    for name in [name for name, candidates in feature_sets.items() if candidates.values.empty]:
        del feature_sets[name]
        notes.add(
            "no_model",
            f"The {name} model of {solver} from {sampling} is not fitted: "
            "none of its features varies and has a value for every instance.",
        )
    return feature_sets
