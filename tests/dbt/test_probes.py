"""The probe's marts, built in a scratch database from what dbt compiled for the sample."""

import shutil
from dataclasses import replace

import pytest

from cbctt.flows.prediction_models import read_features
from cbctt.flows.probe import probe_version
from cbctt.warehouse.dbt_process import target_path
from cbctt.warehouse.landing import StudyBudget, land_instances, land_runs, land_study
from cbctt.warehouse.scratch import scratch_marts
from cbctt.warehouse.workspace import Workspace
from tests.dbt import naive_twin, sample
from tests.warehouse.records import sampler_run, solver_run, study

MARTS = ["probe_features", "instance_features"]
FROM_IGRAPH = {"components", "transitivity", "degree_assortativity", "cost_assortativity"}
SHAPES = ["bell", "flat", "stuck", "silent"]


def probe_of(shape, seed_shift=0):
    runs = []
    for index, part in enumerate(probe_version().split()):
        algorithm, version, seed = part.split(":")
        key = {"instance_id": shape, "algorithm": algorithm, "algorithm_version": version}
        key["seed"] = int(seed) + seed_shift
        if algorithm.startswith("ils"):
            costs = [int(cost) for cost in sample.SHAPES[shape]()]
            runs.append(sampler_run(f"{shape} {index}", costs, **key))
        else:
            runs.append(solver_run(f"{shape} {index}", 20 + index, **key))
    return runs


PROBES = {shape: probe_of(shape) for shape in SHAPES}
PROBES |= {"narrow": probe_of("narrow", seed_shift=-100), "skewed": probe_of("skewed")[:-1]}


def land(workspace):
    runs = [run for probe in PROBES.values() for run in probe]
    record = study("probed", {shape: shape for shape in PROBES}, runs)
    members = [member._replace(role="probe") for member in record.runs]
    land_study(workspace, replace(record, runs=members))
    land_instances(workspace, sample.INSTANCES)
    land_runs(workspace, runs)


def features_by(workspace):
    said = []
    with scratch_marts(workspace, land, MARTS, said.append) as connection:
        rows = read_features(connection, "probed")
    return rows.sort_values(["instance_id", "feature"], ignore_index=True), said


@pytest.fixture(scope="module")
def features(built):
    rows, said = features_by(built)
    assert said == []
    return rows


@pytest.mark.parametrize("shape", SHAPES)
def test_a_probes_network_equals_its_twin(features, shape):
    run = PROBES[shape][-1]
    trace = naive_twin.cut(run, StudyBudget(run.algorithm, run.budget, run.budget_unit))
    twin = naive_twin.Network([trace]).features() | {"cost": run.cost}
    expected = {
        name: float("nan") if value is None else value
        for name, value in twin.items()
        if name not in FROM_IGRAPH
    }
    own = features.query("instance_id == @shape and kind == 'sampler'")
    assert dict(own[["measure", "value"]].to_numpy()) == pytest.approx(expected, nan_ok=True)


def test_runs_of_one_solver_are_told_apart(features):
    values = dict(features.query("instance_id == 'bell'")[["feature", "value"]].to_numpy())
    assert (values["anneal_1_cost"], values["anneal_2_cost"], values["hls_1_cost"]) == (20, 21, 22)
    # The run first improves on its constructed cost after 400 of its 1,000 iterations.
    assert values["hls_1_early_cost"] == 72
    assert values["lectures"] == 20


def test_an_old_or_unfinished_probe_gives_no_features(features):
    assert set(features["instance_id"]) == set(SHAPES)


def test_dbt_itself_gives_the_same_if_its_compiled_files_are_damaged(built, features, tmp_path):
    damaged = Workspace(tmp_path)
    target = shutil.copytree(target_path(built, "write"), target_path(damaged, "write"))
    [compiled] = (target / "compiled").rglob("probe_features.sql")
    compiled.write_text("select from")
    rows, said = features_by(damaged)
    assert "starting dbt" in said[0]
    assert rows.equals(features)
