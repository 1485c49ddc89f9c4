import os
import signal
import time
from pathlib import Path

import pytest


def test_solve_then_validate(cbctt, instance_file, tmp_path):
    output = tmp_path / "best.sol"
    [solved] = cbctt.json("solve", instance_file, "--iterations", 50_000, "-o", output)
    [checked] = cbctt.json("validate", instance_file, output)
    assert (solved["is_feasible"], solved["iterations"]) == (True, 50_000)
    assert (checked["is_feasible"], checked["cost"]) == (True, solved["cost"])
    assert cbctt("solve", instance_file, "--iterations", 50_000).stdout == output.read_text()


def test_solve_improves_a_timetable_in_place_on_two_cores(cbctt, instance_file, tmp_path):
    best = tmp_path / "best.sol"
    [first] = cbctt.json("solve", instance_file, "--iterations", 100, "-o", best)
    options = ["--start", best, "-o", best, "--workers", 2, "--iterations", 20_000]
    [second] = cbctt.json("solve", instance_file, *options)
    assert (second["solver"], second["iterations"]) == ("anneal", 40_000)
    assert cbctt.json("validate", instance_file, best)[0]["cost"] == second["cost"] < first["cost"]


def test_an_infeasible_timetable_is_a_negative_answer(cbctt, instance_file, tmp_path):
    (tmp_path / "one.sol").write_text("c00 r0 0 0\n")
    report = cbctt("validate", instance_file, tmp_path / "one.sol", code=1).stdout
    assert "course c01 needs" in report
    assert report.splitlines()[-1].startswith("infeasible")


def test_accents_are_printed_under_an_ascii_locale(cbctt, instance_file, tmp_path):
    instance_file.write_bytes(instance_file.read_bytes().replace(b"c01", "été".encode()))
    (tmp_path / "none.sol").touch()
    run = cbctt.start("validate", instance_file, tmp_path / "none.sol", PYTHONIOENCODING="ascii")
    assert "course été needs" in run.communicate()[0]


def test_bad_input_names_file_and_line(cbctt, instance_file):
    instance_file.write_text(instance_file.read_text().replace("Days: 5", "Days: five"))
    message = cbctt("solve", instance_file, code=2).stderr
    assert message.startswith(f"error: {instance_file}:4: Days must be a whole number")


def test_solve_refuses_an_output_that_would_lose_work(cbctt, instance_file, tmp_path):
    before = instance_file.read_text()
    for output in (instance_file, tmp_path / "absent" / "best.sol", tmp_path):
        assert str(output) in cbctt("solve", instance_file, "-o", output, code=2).stderr
    assert instance_file.read_text() == before


def test_ctrl_c_keeps_the_best_timetable(cbctt, instance_file, tmp_path):
    cbctt("solve", instance_file, "--iterations", 1)
    started = time.monotonic()
    cbctt("solve", instance_file, "--iterations", 1)
    start_up = time.monotonic() - started
    process = cbctt.start("solve", instance_file, "--seconds", 3_600, "-o", tmp_path / "best.sol")
    time.sleep(1 + 3 * start_up)
    os.killpg(process.pid, signal.SIGINT)
    process.communicate(timeout=30)
    assert process.returncode == 130
    cbctt("validate", instance_file, tmp_path / "best.sol")


@pytest.mark.parametrize(
    ("arguments", "code", "also_unwanted"),
    [
        (["--help"], 0, {"numpy", "duckdb"}),
        (["solve", "term one.ectt", "--iterations", 1], 0, {"duckdb", "pandas"}),
        (["validate", "term one.ectt", os.devnull], 1, {"numba", "duckdb"}),
        (["sql", "select 1"], 2, {"numba", "pandas"}),
    ],
)
def test_quick_commands_import_little(
    cbctt, instance_file, monkeypatch, arguments, code, also_unwanted
):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    log = cbctt(*arguments, cwd=Path(instance_file).parent, code=code).stderr
    imported = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "typer" in imported
    assert not imported & {"prefect", "dbt", "sklearn", *also_unwanted}
