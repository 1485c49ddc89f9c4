from dataclasses import replace
from threading import Event

import pytest

from cbctt.flows.checking import checking_work, real_checks, with_folds
from cbctt.flows.study import Study
from cbctt.solver.generator import Generator
from cbctt.solver.synthetic import make_impossible_instances, make_synthetic_instances
from cbctt.warehouse.inventory import known_verdicts
from cbctt.warehouse.workspace import Workspace

INSTANCES = make_synthetic_instances()[:6] + make_impossible_instances()[:3]
STUDY = Study(name="any", instances="any", seed=4, feasibility={"generate": 9, "seconds": 0.1})


@pytest.fixture
def checked(tmp_path):
    workspace, checks = Workspace(tmp_path), real_checks(STUDY, INSTANCES)
    work = checking_work(workspace, "checking", checks)
    work.land(work.compute(work.jobs, Event()))
    return workspace, checks


def test_no_generator_sees_the_instances_that_test_its_fold(checked):
    workspace, checks = checked
    real, artificial = with_folds(STUDY, checks, workspace)
    assert sorted(each.member.fold for each in real[6:]) == [0, 1, 2]
    assert [each.member.fold for each in artificial] == [0, 1, 2] * 3
    for index, check in enumerate(artificial):
        others = [each.make_instance() for each in real if each.member.fold != check.member.fold]
        assert len(others) == 6
        assert check.make_instance().instance_id == Generator(others).generate(4, index).instance_id


def test_a_verdict_is_computed_once(checked):
    workspace, _ = checked
    assert sorted(known_verdicts(workspace).values()) == ["feasible"] * 6 + ["infeasible"] * 3
    landed = set(workspace.landing.rglob("*.parquet"))
    again = real_checks(STUDY, [*INSTANCES, replace(INSTANCES[0], name="twin")])
    assert not checking_work(workspace, "checking", again).jobs
    assert set(workspace.landing.rglob("*.parquet")) == landed


def test_a_stopped_check_is_not_stored(checked, tmp_path):
    _, checks = checked
    workspace, stop = Workspace(tmp_path / "other"), Event()
    stop.set()
    assert not checking_work(workspace, "checking", []).compute(checks, stop)


def test_one_instance_is_checked_though_nothing_can_be_generated_from_it(checked):
    workspace, checks = checked
    real, artificial = with_folds(STUDY, checks[:1], workspace)
    assert (len(real), artificial) == (1, [])
