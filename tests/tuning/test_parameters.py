"""Spaces, and the files that hold a point of one."""

import pytest

from cbctt import InputError, Parameters, read_parameters, solve, write_instance
from cbctt.flows.parameter_file import format_parameters
from cbctt.flows.study_file import read_study
from cbctt.solver.search.algorithms import ALGORITHMS
from cbctt.solver.search.space import make_space
from cbctt.solver.span import Span
from cbctt.solver.synthetic import make_synthetic_instances

HLS = make_space("hls", None, Parameters(), {})
TUNED = HLS.parameters({"phases.great_deluge": False, "moves.room_weight": 0})
INSTANCE = make_synthetic_instances()[0]


def test_a_move_is_left_out_of_every_phase_of_the_solver():
    phases = TUNED.hill_climbing, TUNED.great_deluge, TUNED.annealing, TUNED.perturbation
    assert [each.room_weight for each in phases] == [0, 0, 0, 1]
    assert TUNED.hill_climbing.lecture_weight == 0.1


def test_a_study_replaces_and_adds_spans():
    spans = {"annealing": dict.fromkeys(("temperature", "time_weight"), Span(choices=(2,)))}
    dimensions = make_space("hls", None, Parameters(), spans).dimensions
    assert dimensions.keys() - HLS.dimensions.keys() == {"annealing.time_weight"}
    assert dimensions["annealing.temperature"].span.choices == (2,)


@pytest.mark.parametrize("solver", [each for each in ALGORITHMS if each.kind == "solver"])
def test_each_solver_runs_at_each_end_of_its_space(solver):
    space = make_space(solver.name, None, Parameters(), {})
    assert len(space.dimensions) >= 8
    for name, dimension in space.dimensions.items():
        for value in dimension.span.ends[0], dimension.span.ends[-1]:
            parameters = space.parameters({name: value})
            assert solve(INSTANCE, solver.name, iterations=200, parameters=parameters).is_feasible


def test_a_file_holds_what_differs_and_a_study_reads_it(tmp_path):
    parameters = Parameters(phases=TUNED.phases, outside={'my "own".exe': {"mode": "é"}})
    (tmp_path / "best.toml").write_text(format_parameters("hls", parameters), encoding="utf-8")
    assert read_parameters(tmp_path / "best.toml") == parameters
    assert "annealing" not in format_parameters("hls", parameters)

    (tmp_path / "best.toml").write_text(format_parameters("hls", TUNED))
    (tmp_path / "study.toml").write_text('instances = "synthetic"\nparameters = "best.toml"')
    assert read_study(tmp_path / "study.toml").parameters == TUNED


def test_a_fault_is_reported_in_the_parameter_file(tmp_path):
    (tmp_path / "best.toml").write_text("[annealing]\ntemprature = 1")
    (tmp_path / "study.toml").write_text('instances = "synthetic"\nparameters = "best.toml"')
    with pytest.raises(InputError, match=r'best.toml:2: .*did you mean "temperature"'):
        read_study(tmp_path / "study.toml")


def test_solve_takes_the_files_solver_and_refuses_one_that_would_ignore_it(cbctt, tmp_path):
    write_instance(INSTANCE, tmp_path / "a.ectt")
    (tmp_path / "best.toml").write_text(format_parameters("hls", TUNED))
    command = ["solve", "a.ectt", "--params", "best.toml", "--iterations", 3_000]
    [result] = cbctt.json(*command, cwd=tmp_path)
    tuned, default = (solve(INSTANCE, "hls", iterations=3_000, parameters=p) for p in (TUNED, None))
    assert result["cost"] == tuned.cost != default.cost
    refused = cbctt(*command, "--solver", "anneal", cwd=tmp_path, code=2)
    assert "none of these parameters changes anneal" in refused.stderr
