import json
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from cbctt import InputError, write_instance
from cbctt.flows.predicting import predict, run_probe
from cbctt.flows.prediction_models import read_features
from cbctt.models.prediction.features import Features
from cbctt.solver.instance import Room
from cbctt.solver.synthetic import make_impossible_instances, make_synthetic_instances
from cbctt.warehouse.connection import connect, read
from cbctt.warehouse.query import query
from cbctt.warehouse.workspace import Workspace

KNOWN = make_synthetic_instances()[6]


def file_of(instance, folder):
    path = folder / "spring.ectt"
    write_instance(instance, path)
    return path


@pytest.fixture
def changed(demo, tmp_path):
    """A copy of the demo after some SQL."""

    def change(sql):
        workspace = Workspace(shutil.copytree(demo, tmp_path / "changed"))
        with connect(workspace.database, read_only=False) as connection:
            connection.execute(sql)
        return workspace.root

    return change


def test_a_training_instance_gets_the_features_that_it_has_in_the_marts(demo):
    with read(Workspace(demo)) as connection:
        stored = Features.from_rows(read_features(connection, "demo"), [KNOWN.instance_id])
    said = []
    fresh, _ = run_probe(KNOWN, Workspace(demo), said.append)
    assert said == []
    assert fresh.names == stored.names
    np.testing.assert_array_equal(fresh.values, stored.values)
    assert fresh.values[0, fresh.names.index("ils_neutral_1_plateaus")] > 1


def test_the_probe_stays_out_of_the_studys_own_marts(demo):
    def rows(sql):
        return query(Workspace(demo), sql)[1]

    assert rows("select count(*) from marts.probe_runs") == [(20 * 4,)]
    for mart in ("solver_runs", "baseline_runs", "plateaus"):
        assert not rows(f"from marts.{mart} semi join marts.probe_runs using (run_id)")
    assert rows("select count(*) from marts.networks") == [(20 * 2 * 2,)]


def test_json_has_a_line_per_solver_and_the_warehouse_stays_as_it_is(cbctt, demo, tmp_path):
    before = Workspace(demo).database.stat().st_mtime_ns
    lines = cbctt.json("predict", file_of(KNOWN, tmp_path), "--workspace", demo)
    assert Workspace(demo).database.stat().st_mtime_ns == before
    assert not list(Workspace(demo).landing.rglob("*.parquet"))
    sql = "select solver, mean_cost from marts.solver_performance where instance = ? order by all"
    actual = query(Workspace(demo), sql, [KNOWN.name])[1]
    for line, (solver, cost) in zip(lines, actual, strict=True):
        assert (line["solver"], line["study"], line["budget"]) == (solver, "demo", 100_000)
        assert line["low"] < line["predicted_cost"] < line["high"]
        assert line["predicted_cost"] == pytest.approx(cost, rel=0.3)
        assert line["sampling_cpu_seconds"] > 0
        assert line["outside_training"] == []


def test_the_answer_names_its_study_and_budget_and_its_doubts(cbctt, changed, tmp_path):
    workspace = changed(
        "update results.prediction_models set budget = null, feasibility_rate = 0.5 "
        "where solver = 'sa'"
    )
    small = make_synthetic_instances()[1]
    halls = tuple(Room(f"hall{number}", 200) for number in range(8))
    roomy = file_of(replace(small, rooms=small.rooms + halls), tmp_path)
    done = cbctt("predict", roomy, cwd=workspace)
    title, _, hls, _, sa = done.stdout.splitlines()
    assert 'the study "demo"' in title
    assert "100,000 iterations" in hls
    assert "not stated" in sa
    assert "sa found a timetable in only 50%" in done.stderr
    assert "spring lies outside" in done.stderr
    assert "rooms is 12, against 4 to 8" in done.stderr


def test_an_infeasible_instance_gets_its_reason(cbctt, demo, tmp_path):
    path = file_of(make_impossible_instances()[0], tmp_path)
    [line] = cbctt.json("predict", path, cwd=demo, code=1)
    assert line["predicted_cost"] is None
    assert line["reason"].startswith("it is infeasible: ")


def test_without_models_it_says_what_to_run(cbctt, changed, tmp_path):
    done = cbctt("predict", file_of(KNOWN, tmp_path), cwd=tmp_path, code=2)
    assert "`cbctt run demo`" in done.stderr
    with pytest.raises(InputError, match="`cbctt run demo`"):
        predict(KNOWN, changed("drop table results.prediction_models"))


def test_a_misspelt_study_gets_a_suggestion(demo):
    with pytest.raises(InputError, match='did you mean "demo"'):
        predict(KNOWN, demo, "dem")


def test_the_latest_study_with_the_current_probe_answers(changed):
    copies = "(values ('earlier', -1), ('later', 1), ('outdated', 2)) as copies (name, days)"
    workspace = changed(f"""
        insert into raw.studies
        select studies.* replace (name as study, landed_at + to_days(days) as landed_at)
        from raw.studies, {copies};
        insert into results.prediction_models
        select prediction_models.* replace (name as study) from results.prediction_models, {copies};
        update results.prediction_models set probe_version = 'old' where study = 'outdated';
    """)
    said, impossible = [], make_impossible_instances()[0]
    assert predict(impossible, workspace, say=said.append).study == "later"
    assert '"outdated" were fitted to another version of the probe' in said[-1]
    assert predict(impossible, workspace, "earlier").study == "earlier"
    with pytest.raises(InputError, match="another version of the probe: run that study again"):
        predict(KNOWN, workspace, "outdated")


def test_predicting_imports_neither_prefect_nor_dbt():
    code = "import json, sys, cbctt.flows.predicting; print(json.dumps(list(sys.modules)))"
    modules = json.loads(subprocess.check_output([sys.executable, "-c", code]))
    assert "duckdb" in modules
    assert not {"prefect", "dbt", "sklearn"} & set(modules)
