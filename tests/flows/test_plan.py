from dataclasses import replace

from cbctt.flows.plan import plan_runs
from cbctt.flows.study import Study
from cbctt.solver.synthetic import make_synthetic_instances
from cbctt.warehouse.inventory import KnownRun

FIRST, SECOND, *_ = make_synthetic_instances()


def missing(instances=(FIRST,), known=(), cpu="any", **tables):
    study = Study(name="any", instances=["any"], **tables)
    stored = [KnownRun(run.run_id, run.series_id, run.budget.amount) for run in known]
    plan = plan_runs(study, instances, stored, workers_cpu=lambda: cpu)
    probes = {member.run_id for member in plan.members if member.role == "probe"}
    return [run for run in plan.missing if run.run_id not in probes]


def test_one_sampler_run_serves_every_budget_and_each_has_a_baseline():
    runs = missing(
        sampling={"samplers": "ils_strict", "runs": 2, "iterations": [20, 10]},
        solving={"solvers": "sa", "runs": 1, "iterations": 20},
        seed=3,
    )
    assert [(run.algorithm.name, run.budget.amount, run.seed) for run in runs] == [
        ("ils_strict", 20, 3_000_000),
        ("ils_strict", 20, 3_000_001),
        ("sa", 20, 3_000_000),
        ("sa", 10, 3_999_999),
        ("sa", 20, 3_999_999),
    ]


def test_only_new_instances_and_runs_are_missing():
    solving = {"solvers": "sa", "runs": 2, "iterations": 20}
    known = missing(solving=solving)
    assert not missing([FIRST, replace(FIRST, name="twin")], known, solving=solving)
    assert len(missing([FIRST, SECOND], known, solving=solving | {"runs": 3})) == 1 + 3


def test_a_longer_run_serves_a_sampler_but_not_a_solver():
    def tables(iterations):
        return {"sampling": {"iterations": iterations}}, {"solving": {"iterations": iterations}}

    (long_sampling, long_solving), (short_sampling, short_solving) = tables(20), tables(10)
    assert not missing(known=missing(**long_sampling), **short_sampling)
    assert missing(known=missing(**short_sampling), **long_sampling)
    assert missing(known=missing(**long_solving), **short_solving)


def test_a_parameter_renews_only_the_runs_that_read_it():
    solving = {"runs": 1, "iterations": 20}
    changed = {"great_deluge": {"upper_ratio": 1.2}}
    runs = missing(known=missing(solving=solving), solving=solving, parameters=changed)
    assert [run.algorithm.name for run in runs] == ["hls", "hls_strict"]


def test_another_cpu_renews_only_runs_in_seconds():
    tables = {"sampling": {"runs": 1, "iterations": 5}, "solving": {"runs": 1, "seconds": 5}}
    known = missing(**tables)
    assert not missing(known=known, **tables)
    assert [run.budget.unit for run in missing([FIRST], known, "new", **tables)] == ["seconds"] * 3
