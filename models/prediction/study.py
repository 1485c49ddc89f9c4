"""Fits and scores a model for each solver of a study."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import pandas as pd

from cbctt.models.prediction import schema
from cbctt.models.prediction.features import Features
from cbctt.models.prediction.model import CHOSEN
from cbctt.models.prediction.stored import model_row, range_rows, term_rows
from cbctt.models.prediction.validation import (
    LEAST_TRAINING_INSTANCES,
    Dataset,
    held_out_estimates,
    score,
)
from cbctt.models.tables import Notes, Row, build_table

LEAST_INSTANCES = LEAST_TRAINING_INSTANCES + 1


def fit_predictions(
    targets: pd.DataFrame, features: pd.DataFrame, probe_version: str, seed: int
) -> schema.PredictionModels:
    """`features` is as `Features.from_rows` takes it. The order of rows does not matter.

    `targets` has `instance`, `instance_id`, `family`, `solver`, `budget`, `budget_unit`, `runs`,
    `feasible_runs` and `mean_cost`.
    """
    notes = Notes()
    tables: dict[str, list[Row]] = defaultdict(list)

    def add(table: str, rows: Iterable[Row], **key: object) -> None:
        tables[table] += ({**key, **row} for row in rows)

    for solver, own in targets.groupby("solver"):
        dataset = make_dataset(own, features, notes)
        count = len(dataset.costs)
        if count < LEAST_INSTANCES:
            needs = f"it needs {LEAST_INSTANCES} distinct instances and has {count}"
            notes.add("no_model", f"{solver} has no model: {needs}.")
            continue
        model = dataset.fit()[CHOSEN]
        about = {**_describe_runs(own), "probe_version": probe_version, "instances": count}
        add("models", [model_row(model)], solver=solver, **about)
        add("terms", term_rows(model), solver=solver)
        add("ranges", range_rows(dataset.features, model), solver=solver)
        protocols = {"nested": dataset.fold_splits(seed), "families": dataset.family_splits()}
        for protocol, splits in protocols.items():
            for name, estimates in held_out_estimates(dataset, splits).groupby("feature_set"):
                key = {"protocol": protocol, "solver": solver, "feature_set": name}
                add("scores", [score(estimates)], **key, instances=count, splits=len(splits))
                means = estimates.groupby("instance_id", as_index=False).mean(numeric_only=True)
                add("held_out", (dict(row) for _, row in means.iterrows()), **key)
    return schema.PredictionModels(
        build_table(schema.MODELS, tables["models"]),
        build_table(schema.TERMS, tables["terms"]),
        build_table(schema.RANGES, tables["ranges"]),
        build_table(schema.SCORES, tables["scores"]),
        build_table(schema.HELD_OUT, tables["held_out"]),
        notes.table(),
    )


def make_dataset(targets: pd.DataFrame, feature_rows: pd.DataFrame, notes: Notes) -> Dataset:
    """From one solver's targets, the instances that have a cost and a whole probe."""
    targets = targets.sort_values(["instance_id", "instance"]).drop_duplicates("instance_id")
    ids = targets["instance_id"]
    features = Features.from_rows(feature_rows, ids.tolist())
    costs = targets["mean_cost"].to_numpy(float, na_value=np.nan)
    for row, is_probed in zip(targets.to_dict("records"), features.has_timetables, strict=True):
        instance, solver = row["instance"], row["solver"]
        if not row["feasible_runs"]:
            notes.add("instance_left_out", f"{solver} has no feasible run on {instance}.")
        elif not is_probed:
            notes.add("instance_left_out", f"{instance} has no current probe with timetables.")
        elif row["feasible_runs"] < row["runs"]:
            notes.add("runs_left_out", f"{solver} has infeasible runs on {instance}.")
    families, _ = pd.factorize(targets["family"].astype("string").fillna(ids))
    dataset = Dataset(ids.to_numpy(str), families, features, costs)
    return dataset.take(features.has_timetables & np.isfinite(costs))


def _describe_runs(targets: pd.DataFrame) -> Row:
    budgets = targets[["budget", "budget_unit"]].drop_duplicates()
    is_known = len(budgets) == 1 and budgets.notna().all(axis=None)
    distinct = targets.drop_duplicates("instance_id")
    rate = distinct["feasible_runs"].sum() / distinct["runs"].sum()
    return {**(dict(budgets.iloc[0]) if is_known else {}), "feasibility_rate": rate}
