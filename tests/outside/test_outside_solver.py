import shlex
import sys
import uuid
from dataclasses import replace
from threading import Event

import pytest

from cbctt import InputError
from cbctt.flows.study_file import read_study
from cbctt.solver.outside import OutsideSolver
from tests.unattended.lab import marked, wait_for


def words(how, *more):
    return [sys.executable, "solver.py", how, "{instance}", "{output}", "{seed}", *more]


@pytest.fixture
def run(lab, solved):
    def run(how, *more, grace_seconds=60):
        solver = OutsideSolver.declare("theirs", words(how, *more), lab)
        solver = replace(solver, grace_seconds=grace_seconds)
        return solver.run(next(iter(solved)), 0.1, 0, Event())

    return run


def test_its_timetable_is_scored_by_us_and_timed(run, solved):
    result, ours = run("good"), next(iter(solved.values()))
    assert (result.outcome, result.cost) == ("feasible", ours.cost)
    assert sorted(result.timetable) == sorted(ours.timetable)
    assert 0.05 <= result.cpu_seconds <= result.wall_seconds + 0.02


@pytest.mark.parametrize(
    ("how", "outcome", "reason"),
    [
        ("crash", "crashed", "exit code 1; its output ends:\nout of ideas"),
        ("abort", "crashed", "signal 9"),
        ("short", "infeasible", "1 hard violation, the first that course"),
        ("garbage", "unreadable", "timetable.sol:1: expected 4 fields"),
        ("silent", "no_timetable", "wrote no timetable"),
    ],
)
def test_a_failure_is_recorded_as_what_it_is(run, how, outcome, reason):
    result = run(how)
    assert (result.outcome, result.cost, result.timetable) == (outcome, None, None)
    assert reason in result.reason


def test_an_overrun_is_ended_with_its_children(run, monkeypatch):
    monkeypatch.setenv("LAB_MARK", mark := uuid.uuid4().hex)
    assert run("hang", grace_seconds=1).outcome == "overran"
    wait_for(lambda: not marked(mark), 5)


def test_it_does_not_outlive_a_killed_caller(cbctt, lab, tmp_path):
    mark, scratch = uuid.uuid4().hex, tmp_path / "scratch"
    scratch.mkdir()
    arguments = ["solve", "term/synthetic-01.ectt", "--command", shlex.join(words("hang"))]
    process = cbctt.start(*arguments, "--seconds", 500, cwd=lab, LAB_MARK=mark, TMPDIR=str(scratch))
    wait_for((lab / "started").exists)
    process.kill()
    process.communicate()
    wait_for(lambda: not marked(mark), 5)
    assert not list(scratch.iterdir())


def test_cost_over_time_keeps_the_improvements_that_can_be_true(run, lab, solved):
    cost = next(iter(solved.values())).cost
    lines = f'\nseconds,cost\n"0","{cost + 9}",\n1e-2 {cost + 4}\n0.02,{cost + 6}\n\n7;{cost - 1}\n'
    (lab / "progress.txt").write_text(lines)
    result = run("good", "{progress}")
    points = [(0, cost + 9), (0.01, cost + 4), (result.cpu_seconds, cost)]
    assert [point[1:] for point in result.progress] == points
    (lab / "progress.txt").write_text("0,900\nsoon\n")
    result = run("good", "{progress}")
    assert (result.cost, result.progress) == (cost, ())
    assert "progress.csv:2: " in result.reason


def test_the_version_follows_the_program_its_files_and_its_arguments(lab, solved):
    (lab / "lib").mkdir()

    def declare(how="good"):
        return OutsideSolver.declare("theirs", words(how), lab, ["lib"])

    first = declare()
    (lab / "solver.py").touch()
    assert declare().version == first.version != declare("short").version
    (lab / "lib" / "weights").write_text("1")
    second = declare()
    (lab / "solver.py").write_text("# rebuilt")
    assert len({first.version, second.version, declare().version}) == 3
    with pytest.raises(InputError, match=r"solver\.py: theirs has changed"):
        second.run(next(iter(solved)), 1, 0, Event())


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ('[solvers.x]\ncommand = "a {instance}"', r":3: .*needs the placeholder \{output\}"),
        ('[solvers.x]\ncommand = "a {instance} > {output}"', ":3: .*no shell"),
        ('[solvers.x]\ncommand = "a {instance} {output} {sead}"', 'did you mean "seed"'),
        ('[solvers.x]\ncomand = "a"', ':3: unknown key .*did you mean "command"'),
        ('[solvers.sa]\ncommand = "a {instance} {output}"', ":2: .*one of ours"),
        ('[solving]\nsolvers = ["sa", "hsl"]', ':3: .*no solver "hsl"'),
        (
            '[solving]\nsolvers = "x"\niterations = 5\n'
            '[solvers.x]\ncommand = "a {instance} {output}"',
            ":4: x is an outside solver, and needs a budget in seconds",
        ),
        ('[cluster]\naddress = "a"\nclass = "b"', ":2: .*one of the two"),
    ],
)
def test_a_faulty_declaration_is_explained(lab, tables, message):
    (lab / "s.toml").write_text(f'instances = "term"\n{tables}\n')
    with pytest.raises(InputError, match=message):
        read_study(lab / "s.toml")


def test_solve_tries_it_once_and_shows_its_errors(cbctt, lab, tmp_path):
    (lab / "s.toml").write_text(f'instances = "itc2007"\nsolvers.x.command = {words("by-seed")}\n')
    arguments = [
        "solve",
        lab / "term/synthetic-01.ectt",
        "--study",
        lab / "s.toml",
        "--solver",
        "x",
    ]
    assert "CPU seconds" in cbctt(*arguments, "-o", "best.sol", cwd=tmp_path).stdout
    cbctt("validate", arguments[1], tmp_path / "best.sol")
    assert "out of ideas" in cbctt(*arguments, "--seed", 1, code=1).stdout
    missing = cbctt(*arguments[:2], "--command", "./none {instance} {output}", code=2)
    assert 'no program "./none"' in missing.stderr
