"""Whole studies, through the command."""

import json
import os
import re
import signal
import time
from dataclasses import replace

import pytest

from cbctt import read_instance, solve, validate, write_instance
from cbctt.solver.instance import Course
from cbctt.solver.synthetic import make_synthetic_instances
from cbctt.solver.timetable import Lecture

STUDY = """
instances = ["term"]

[sampling]
runs = 3
iterations = [20_000, 40_000]

[solving]
solvers = ["hls", "sa"]
runs = 2
iterations = 60_000

[feasibility]
generate = 30
seconds = 0.2
repeats = 1

[parameters.hill_climbing]
max_idle = 1_000
"""


@pytest.fixture(scope="module")
def workspace(cbctt, tmp_path_factory):
    """A study of eight instances, a twin, an impossible instance and a broken file."""
    root = tmp_path_factory.mktemp("a lab's [work]")
    (root / "term").mkdir()
    instances = make_synthetic_instances()[:8]
    for instance in instances:
        write_instance(instance, root / "term" / f"{instance.name}.ectt")
    write_instance(instances[0], root / "term" / "twin.ctt")
    overfull = (*instances[0].courses, Course("extra", "t", 26, 1, 1))
    write_instance(replace(instances[0], courses=overfull), root / "term" / "overfull.ectt")
    (root / "term" / "broken.ectt").write_text("Name: broken\n")
    (root / "spring.toml").write_text(STUDY)
    done = cbctt("run", "spring.toml", "--workers", 2, cwd=root, code=3)
    (root / "first.log").write_text(done.stderr + done.stdout)
    return root


@pytest.fixture(scope="module")
def sql(cbctt, workspace):
    return lambda query: cbctt.json("sql", query, "--workspace", workspace)


def test_the_study_says_what_it_does(workspace):
    log = (workspace / "first.log").read_text()
    assert log.index("this will take about") < log.index("searching: ")
    assert "broken.ectt:1: the header has no" in log
    assert "overfull is infeasible, so it is not searched: course extra has 26 lectures" in log
    assert "overfull is infeasible: course extra" in log
    assert "R² on held-out instances" in log


def test_the_marts_and_results_are_whole(sql):
    [counts] = sql("""
        select
            (select count(*) from marts.instances where origin = 'real') as names,
            (select count(distinct instance_id) from marts.instances) as instances,
            (select count(*) from marts.networks where plateaus > 0) as networks,
            (select count(cost) from marts.solver_runs) as solved,
            (select count(r2) from results.regression_scores where not is_baseline) as models
    """)
    assert counts == {
        "names": 10,
        "instances": 9 + 30,
        "networks": 9 * 2 * 2,
        "solved": 9 * 2 * 2,
        "models": 2 * (2 * 2 * 2 * 3),
    }


def test_verdicts_and_witnesses_are_stored(sql, workspace):
    verdicts = {row["instance"]: row for row in sql("from marts.feasibility")}
    assert len(verdicts) == 10 + 30
    assert verdicts["overfull"]["reason"].startswith("course extra has 26 lectures")
    assert verdicts["twin"]["fold"] == verdicts["synthetic-01"]["fold"]
    check_id = verdicts["twin"]["check_id"]
    rows = sql(f"select course, room, day, slot from marts.witnesses where check_id = '{check_id}'")
    instance = read_instance(workspace / "term" / "twin.ctt")
    assert validate(instance, [Lecture(**row) for row in rows]).is_feasible


def test_one_infeasible_instance_is_too_few_for_most_models(sql, workspace):
    models = {row["model"] for row in sql("from results.feasibility_scores")}
    assert "always feasible" in models
    assert not models & {"FP^R", "FP^AC", "FP^AS"}
    assert re.search(r"FP\^R.* cannot be trained", (workspace / "first.log").read_text())


def test_a_stored_run_is_valid_and_can_be_repeated(sql, workspace):
    [run] = sql("from marts.solver_runs where instance = 'twin' and solver = 'sa' and seed = 1")
    rows = sql(
        f"select course, room, day, slot from marts.timetables where run_id = '{run['run_id']}'"
    )
    instance = read_instance(workspace / "term" / "twin.ctt")
    stored = [Lecture(**row) for row in rows]
    assert validate(instance, stored).cost == run["cost"]
    assert set(stored) == set(solve(instance, "sa", iterations=60_000, seed=1).timetable)


def test_dbt_tests_pass_in_the_workspace(cbctt, workspace):
    assert "ERROR=0" in cbctt("dbt", "test", "--workspace", workspace).stdout


def test_running_again_computes_nothing(cbctt, workspace, sql):
    features = "from marts.landscape_features order by all"
    before = sql(features), sql("select run_id, finished_at from marts.runs order by all")
    done = cbctt("run", "spring.toml", "--json", cwd=workspace, code=3)
    assert json.loads(done.stdout)["computed_runs"] == 0
    assert "nothing is new" in done.stderr
    assert (sql(features), sql("select run_id, finished_at from marts.runs order by all")) == before


def test_sql_cannot_write(cbctt, workspace):
    done = cbctt("sql", "delete from raw.runs", "--workspace", workspace, code=2)
    assert "read-only" in done.stderr


def test_ctrl_c_ends_a_study_and_keeps_its_finished_runs(cbctt, instance_file, tmp_path):
    study = f"instances = ['{instance_file.name}']\n[solving]\nruns = 1000\nseconds = 0.05\n"
    (tmp_path / "long.toml").write_text(study)

    def interrupt():
        process = cbctt.start("run", "long.toml", "--workers", 2, cwd=tmp_path)
        log = ""
        while "will take" not in log:
            log += process.stderr.readline()
            assert process.poll() is None, log
        time.sleep(3)
        os.killpg(process.pid, signal.SIGINT)
        # The pipes close only when every process that the study started has ended.
        log += process.communicate(timeout=30)[1]
        assert (process.returncode, "Traceback" in log) == (130, False), log
        return int(re.search(r"([\d,]+) to compute", log)[1].replace(",", ""))

    planned = interrupt()
    assert planned >= 3_000
    assert 0 < interrupt() < planned
