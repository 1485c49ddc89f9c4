"""Each solver's expected cost on an instance, from its probe and a workspace's stored models."""

import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from threading import Event
from typing import NamedTuple

import pandas as pd

from cbctt.flows.plan import probe_plan
from cbctt.flows.prediction_models import read_features
from cbctt.flows.records import instance_row
from cbctt.flows.searching import search_anywhere
from cbctt.flows.stored_models import read_models
from cbctt.models.prediction.features import Features
from cbctt.models.prediction.stored import outside_ranges, restore_model
from cbctt.solver.arguments import of_type
from cbctt.solver.feasibility.screening import screen
from cbctt.solver.instance import Instance
from cbctt.warehouse.connection import Say
from cbctt.warehouse.landing import (
    RunRecord,
    StudyInstance,
    StudyRecord,
    StudyRun,
    land_instances,
    land_runs,
    land_study,
)
from cbctt.warehouse.scratch import scratch_marts
from cbctt.warehouse.workspace import Workspace

log = logging.getLogger(__name__)

_SCRATCH_STUDY = "probe"


class SolverCost(NamedTuple):
    """The mean cost of a solver's feasible runs, with a 90% interval."""

    solver: str
    predicted_cost: float
    low: float
    high: float
    budget: float | None
    budget_unit: str | None
    training_instances: int
    feasibility_rate: float
    """Of the solver's runs in the study."""
    outside_training: tuple[str, ...]
    """How the instance is unlike all that the model has seen. The interval may then not hold."""


class Prediction(NamedTuple):
    study: str
    costs: tuple[SolverCost, ...]
    sampling_cpu_seconds: float
    reason: str | None = None
    """Why there are no costs: the instance is infeasible, or the probe found no timetable."""


class Probe(NamedTuple):
    features: Features
    cpu_seconds: float


def predict(
    instance: Instance, workspace: Path | str = ".", study: str | None = None, say: Say = log.info
) -> Prediction:
    """Predict from the models of `study`, by default the latest study that has any."""
    of_type(instance, Instance, "the instance")
    home = Workspace(Path(workspace))
    stored = read_models(home, study, say)
    if reason := screen(instance):
        return Prediction(stored.study, (), 0.0, f"it is infeasible: {reason}")
    features, cpu_seconds = run_probe(instance, home, say)
    if not features.has_timetables.all():
        reason = "the probe found no timetable; `cbctt check` may tell whether there is one"
        return Prediction(stored.study, (), cpu_seconds, reason)

    def costs_of(row: pd.Series) -> SolverCost:
        solver = row["solver"]
        model = restore_model(row.to_dict(), stored.terms[stored.terms["solver"] == solver])
        predicted, low, high = (each.item() for each in model.estimate(features))
        has_budget = pd.notna(row["budget"])
        outside = outside_ranges(features, stored.ranges[stored.ranges["solver"] == solver])
        return SolverCost(
            solver,
            predicted,
            low,
            high,
            row["budget"] if has_budget else None,
            row["budget_unit"] if has_budget else None,
            row["instances"],
            row["feasibility_rate"],
            tuple(outside),
        )

    costs = tuple(costs_of(row) for _, row in stored.models.iterrows())
    return Prediction(stored.study, costs, cpu_seconds)


def run_probe(instance: Instance, workspace: Workspace, say: Say = log.info) -> Probe:
    """The instance's features as a study would give them. The workspace stays as it is."""
    plan = probe_plan(instance)
    records = [search_anywhere(run, Event()) for run in plan.missing]
    land = partial(_land, instance, plan.members, records)
    with scratch_marts(workspace, land, ["probe_features", "instance_features"], say) as marts:
        rows = read_features(marts, _SCRATCH_STUDY)
    cpu_seconds = sum(record.cpu_seconds or 0 for record in records)
    return Probe(Features.from_rows(rows, [instance.instance_id]), cpu_seconds)


def _land(
    instance: Instance, members: Sequence[StudyRun], runs: Sequence[RunRecord], scratch: Workspace
) -> None:
    named = StudyInstance(instance.name, instance.instance_id, "")
    land_study(scratch, StudyRecord(_SCRATCH_STUDY, "{}", 0, [named], members, []))
    land_instances(scratch, [instance_row(instance)])
    land_runs(scratch, runs)
