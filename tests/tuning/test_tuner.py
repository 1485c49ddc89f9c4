"""A study's tuning from instances to marts, with the batches run here instead of by Prefect."""

import shutil
from itertools import islice
from threading import Event

import pytest

from cbctt import read_parameters, solve, write_instance, write_timetable
from cbctt.flows import computing
from cbctt.flows.fitting import fit_models
from cbctt.flows.headlines import headlines
from cbctt.flows.reporting import read_studies
from cbctt.flows.study_file import read_study
from cbctt.flows.tuning import arms
from cbctt.flows.watching import Watcher
from cbctt.flows.work import Crew
from cbctt.report.page import render_page
from cbctt.report.sections import tuning
from cbctt.solver.synthetic import make_impossible_instances, make_synthetic_instances
from cbctt.warehouse.inventory import known_study
from cbctt.warehouse.refresh import refresh
from cbctt.warehouse.workspace import Workspace
from tests.unattended.lab import rows

INSTANCES = {each.name: each for each in make_synthetic_instances()[:8]}
FIRST, *_, LAST = INSTANCES
STUDY = """
name = "../spring"
instances = ["term"]

[tuning]
arms = ["given", "random", "selected", "structured"]
iterations = 2_000
runs = 36
trial_runs = 4
test = ["unseen"]
test_runs = 2
"""
OUTSIDE = """
instances = ["unseen/twin.ectt"]

[tuning]
solver = "mine"
runs = 12
trial_runs = 1

[solvers.mine]
command = "cp {effort}.sol --suffix={instance} {output}"
parameters.effort = {default = "low", choices = ["low", "high", "missing"]}
"""


def run_here(rounds):
    for work in rounds:
        work.land(work.compute(work.jobs, Event()))


def compute(root, text=STUDY, most_rounds=None):
    (root / "spring.toml").write_text(text)
    study, workspace = read_study(root / "spring.toml"), Workspace(root)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(arms, "SELECTOR_INSTANCES", 40)
        for module in (arms, computing):
            patch.setattr(module, "run_in_batches", lambda work, *_: run_here([work]))
        patch.setattr(
            computing, "run_in_rounds", lambda _, rounds, *__: run_here(islice(rounds, most_rounds))
        )
        inputs = computing.read_inputs(study, workspace)
        return computing.compute(
            study, root, inputs, workspace, Crew(1, 1), Watcher(workspace, dict)
        )


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    root = tmp_path_factory.mktemp("files")
    for folder in ("term", "unseen"):
        (root / folder).mkdir()
    for each in (*INSTANCES.values(), *make_impossible_instances()):
        write_instance(
            each, root / ("unseen" if each.name == LAST else "term") / f"{each.name}.ectt"
        )
    write_instance(INSTANCES[FIRST], root / "unseen" / "twin.ectt")
    return root


@pytest.fixture(scope="module")
def halfway(files, tmp_path_factory):
    root = shutil.copytree(files, tmp_path_factory.mktemp("halfway"), dirs_exist_ok=True)
    compute(root, most_rounds=4)
    return root


@pytest.fixture(scope="module")
def tuned(halfway, tmp_path_factory):
    root = shutil.copytree(halfway, tmp_path_factory.mktemp("tuned"), dirs_exist_ok=True)
    compute(root)
    study = read_study(root / "spring.toml")
    refresh(Workspace(root), lambda connection: fit_models(connection, study, 1))
    return root


def test_an_interrupted_tuning_ends_as_one_that_was_not(halfway, tuned, tmp_path):
    root = shutil.copytree(halfway, tmp_path, dirs_exist_ok=True)
    cut, resumed = (known_study(Workspace(each), "../spring").record for each in (root, tuned))
    assert len(cut.trials) < len(resumed.trials)
    # The verdicts stay, since a check's time limit is the one thing that depends on the machine.
    shutil.rmtree(Workspace(root).landing / "runs")
    compute(root)
    whole = known_study(Workspace(root), "../spring").record
    assert (whole.trials, whole.tests, whole.runs) == (resumed.trials, resumed.tests, resumed.runs)


def test_a_finished_tuning_has_nothing_new(tuned):
    assert compute(tuned)[:2] == (0, False)


def test_no_arm_sees_a_test_instance_or_its_twin(tuned):
    assert rows(tuned, "select distinct instance from marts.tuning_test_runs order by all") == [
        (FIRST,),
        (LAST,),
    ]
    assert rows(
        tuned,
        "select arm, origin, count(distinct instance_id), bool_or(instance like '%impossible%') "
        "from marts.tuning_runs inner join marts.instances using (instance, instance_id) "
        "anti join marts.tuning_test_runs using (instance_id) group by all order by all",
    ) == [
        ("given", "real", 4, False),
        *((arm, "artificial", 4, False) for arm in ("random", "selected", "structured")),
    ]


def test_the_marts_agree_with_each_other(tuned):
    assert rows(
        tuned,
        """
        select
            bool_and(ours.normalised_cost = least(10, (ours.cost + 10) / (theirs.cost + 10))),
            bool_and(ours.seed = theirs.seed and ours.instance_id = theirs.instance_id)
        from marts.tuning_runs as ours
        inner join marts.tuning_runs as theirs using (arm, position)
        where theirs.trial = 0
        """,
    ) == [(True, True)]
    assert (
        rows(
            tuned,
            "select min(best_so_far) = sum(normalised_cost) filter (is_best), "
            "max(runs_so_far) <= 36 from marts.tuning_trials group by arm",
        )
        == [(True, True)] * 4
    )
    assert rows(tuned, "select planned_runs - finished_runs from marts.studies") == [(0,)]


def test_a_parameter_file_repeats_its_arms_test(tuned):
    runs = rows(tuned, "select arm, instance, seed, cost from marts.tuning_test_runs")
    assert len(runs) == 5 * 2 * 2
    for arm, instance, seed, cost in runs:
        file = tuned / "tuned" / f"..%2Fspring-{arm}.toml"
        parameters = None if arm == "default" else read_parameters(file)
        again = solve(
            INSTANCES[instance], "hls", iterations=2_000, seed=seed, parameters=parameters
        )
        assert again.cost == cost


def test_the_report_and_the_headlines_show_it(tuned):
    [study] = read_studies(Workspace(tuned))
    section = tuning.section(study)
    assert len(section.blocks) == 6
    [(mean,)] = rows(tuned, "select avg(cost) from marts.tuning_test_runs where arm = 'default'")
    assert {row[2] for row in section.blocks[0].rows} == {f"{mean:,.1f}"}
    assert "Which parameters matter" in render_page([study], "0")
    assert "gap_closed" in headlines(Workspace(tuned), "../spring")


def test_an_outside_solver_gets_its_parameters_on_its_command_line(files, tmp_path):
    root = shutil.copytree(files, tmp_path, dirs_exist_ok=True)
    for effort, iterations in (("low", 1), ("high", 50_000)):
        timetable = solve(INSTANCES[FIRST], "hls", iterations=iterations).timetable
        write_timetable(timetable, root / f"{effort}.sol")
    computed = compute(root, OUTSIDE)
    [file] = computed.parameter_files
    assert read_parameters(file).outside == {"mine": {"effort": "high"}}
    assert computed.runs == 3
