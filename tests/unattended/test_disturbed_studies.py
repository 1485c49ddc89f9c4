"""However a study is disturbed, it ends with the tables of one that was not."""

import os
import random
import signal
import subprocess
import sys
import time
import uuid
from pathlib import Path

import distributed
import pytest

from cbctt.warehouse.status import read_status
from cbctt.warehouse.workspace import Workspace
from tests.unattended.lab import STUDY, marked, read_until, rows, set_up, tables, wait_for


@pytest.fixture(scope="module")
def reference(cbctt, tmp_path_factory):
    root = set_up(tmp_path_factory.mktemp("reference"))
    cbctt("run", "spring.toml", cwd=root)
    found = tables(root)
    assert found["results.regression_scores"]
    return found


def test_kills_at_random_moments(cbctt, reference, tmp_path):
    root, mark, rng = set_up(tmp_path), uuid.uuid4().hex, random.Random(5)
    # After each of these lines, the stage that it announces takes longer than the delay.
    for stage, delay, ending in [
        ("searching: 20%", 0.5, signal.SIGKILL),
        ("building and testing", 3, signal.SIGINT),
        ("fitting the regressions", 0.1, signal.SIGKILL),
    ]:
        process = cbctt.start("run", "spring.toml", "--workers", 1, cwd=root, LAB_MARK=mark)
        read_until(process, stage)
        time.sleep(rng.uniform(0, delay))
        (os.killpg if ending == signal.SIGINT else os.kill)(process.pid, ending)
        assert "Traceback" not in process.communicate(timeout=60)[1]
        wait_for(lambda: not marked(mark), 20)
        assert [each["state"] for each in read_status(Workspace(root))["studies"]] == [
            "interrupted"
        ]
    [outcome] = cbctt.json("run", "spring.toml", cwd=root)
    assert outcome["computed_runs"] == 0
    assert tables(root) == reference
    assert cbctt.json("status", cwd=root)[0]["is_healthy"]


def test_two_studies_at_once_and_one_watched(cbctt, reference, tmp_path):
    root = set_up(tmp_path)
    (root / "autumn.toml").write_text(STUDY.replace('"hls", "sa"', '"sa"'))
    spring = cbctt.start("run", "spring.toml", "--workers", 1, cwd=root, CBCTT_PUBLISH_SECONDS="0")
    read_until(spring, "building and testing")
    autumn = cbctt.start("run", "autumn.toml", "--workers", 1, cwd=root)
    wait_for((root / "warehouse.duckdb").exists)
    [(planned, finished, finished_at)] = rows(
        root,
        "select planned_runs, finished_runs, finished_at from marts.studies where study = 'spring'",
    )
    assert (0 < finished < planned, finished_at) == (True, None)

    for process in (spring, autumn):
        log = process.communicate(timeout=300)[1]
        assert process.returncode == 0, log
    assert tables(root) == reference
    assert rows(
        root,
        "select study from marts.studies where finished_runs = planned_runs "
        "and study in (select study from results.regression_scores) order by all",
    ) == [("autumn",), ("spring",)]


def test_a_cluster_that_loses_a_worker(cbctt, reference, tmp_path):
    root, elsewhere = set_up(tmp_path / "lab"), tmp_path / "node"
    elsewhere.mkdir()
    scheduler = distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None)
    command = [Path(sys.executable).with_name("dask"), "worker", scheduler.scheduler_address]
    command += ["--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", "--no-dashboard"]
    with scheduler, distributed.Client(scheduler, set_as_default=False) as client:
        workers = [subprocess.Popen(command, cwd=elsewhere) for _ in range(2)]
        try:
            client.wait_for_workers(2, timeout=120)
            study = cbctt.start("run", "spring.toml", "--cluster", command[2], cwd=root)
            log = read_until(study, "searching: 10%")
            # Whoever holds unfinished jobs now.
            busy = next(address for address, tasks in client.processing().items() if tasks)
            os.kill(client.run(os.getpid)[busy], signal.SIGKILL)
            log += study.communicate(timeout=300)[1]
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert study.returncode == 0, log
    assert "on 2 workers" in log
    assert tables(root) == reference
    assert not list(elsewhere.iterdir())
