import os
import re
import signal
import subprocess
import sys
import uuid
from pathlib import Path

import httpx
import yaml

from cbctt import write_instance
from cbctt.flows.scheduled_run import SCHEDULER_PID
from cbctt.flows.study_flow import study_flow
from tests.unattended.lab import INSTANCES, marked, read_until, rows, set_up, wait_for


def test_a_schedule_fires_and_picks_up_new_files(cbctt, tmp_path):
    root, mark = set_up(tmp_path, instances=2), uuid.uuid4().hex
    first, second = sorted((root / "term").iterdir())
    # A sixth field counts seconds.
    server = cbctt.start("serve", "spring.toml", "--cron", "* * * * * */4", cwd=root, LAB_MARK=mark)
    try:
        log = read_until(server, "serving the deployment")
        address, user, password = re.search(
            r"at (\S+), with the password (\w+):(\S+)", log
        ).groups()
        assert address.startswith("http://127.0.0.1:")

        def ask(what, auth=(user, password)):
            return httpx.post(
                f"{address}/api/{what}/filter", auth=auth, trust_env=False, timeout=60
            )

        # This run has read its instances by now.
        log += read_until(server, "to compute")
        write_instance(INSTANCES[2], root / "term" / "new.ectt")
        write_instance(INSTANCES[3], second)
        (root / "term" / "bad.ectt").write_text("Name: bad\n")
        log += read_until(server, "to compute")
        [(planned, missing), (now_planned, now_missing)] = (
            map(int, counts) for counts in re.findall(r"(\d+) runs, (\d+) to compute", log)
        )
        assert (missing, now_planned, now_missing) == (planned, planned * 3 // 2, planned)
        wait_for(lambda: len(ask("artifacts").json()) >= 2)

        assert "waiting for another" not in log
        assert ask("artifacts", auth=None).status_code == 401
        assert any("bad.ectt:1:" in each["data"] for each in ask("artifacts").json())
        assert all("mean_cost" in each["data"] for each in ask("artifacts").json())
        runs = ask("flow_runs").json()
        assert "CANCELLED" in {run["state_type"] for run in runs}
        completed = [run["name"] for run in runs if run["state_type"] == "COMPLETED"]
        assert completed
        assert all(name.startswith("spring 20") for name in completed)
        read_until(server, "3 instances")
    finally:
        server.kill()
        server.communicate(timeout=60)
    wait_for(lambda: not marked(mark), 20)
    assert rows(
        root,
        "select instance, is_current, count(*) > 0 from marts.instances "
        "inner join marts.runs using (instance_id) group by all order by all",
    ) == [
        ("new", True, True),
        (first.stem, True, True),
        (second.stem, False, True),
        (second.stem, True, True),
    ]


def test_the_shipped_deployment_fits_the_flow():
    project = yaml.safe_load((Path(__file__).parents[2] / "prefect.yaml").read_text())
    [deployment] = project["deployments"]
    assert deployment["entrypoint"] == f"{study_flow.fn.__module__}.{study_flow.fn.__name__}"
    assert deployment["parameters"].keys() <= study_flow.parameters.properties.keys()


def test_ctrl_c_while_a_run_starts_prints_no_traceback():
    code = "import signal, cbctt.cli.main; signal.raise_signal(signal.SIGINT)"
    environment = os.environ | {SCHEDULER_PID: str(os.getpid())}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True)
    assert (done.returncode, done.stderr) == (-signal.SIGINT, b"")
