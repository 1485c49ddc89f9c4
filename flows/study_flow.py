"""The flow that runs a study: read, plan, search, refresh."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from duckdb import DuckDBPyConnection
from prefect import flow, task
from prefect.cache_policies import NO_CACHE

from cbctt.flows.console import say
from cbctt.flows.fitting import fit_regressions
from cbctt.flows.plan import plan_runs
from cbctt.flows.searching import search
from cbctt.flows.sources import read_sources
from cbctt.flows.study import Study
from cbctt.solver.counts import count
from cbctt.solver.feasibility.counting import refute
from cbctt.solver.instance import Instance
from cbctt.solver.search.solve import load_kernels
from cbctt.warehouse.inventory import known_runs
from cbctt.warehouse.landing import (
    StudyBudget,
    StudyInstance,
    StudyRecord,
    land_instances,
    land_study,
)
from cbctt.warehouse.refresh import refresh
from cbctt.warehouse.workspace import Workspace


class Outcome(NamedTuple):
    study: str
    computed_runs: int
    skipped: tuple[str, ...]
    """What was wrong with each input that the study went on without."""


@flow(name="cbctt-study", flow_run_name="{study.name}", persist_result=False)
def study_flow(study: Study, root: Path, workers: int) -> Outcome:
    workspace = Workspace(root)
    inputs = read_sources(study.instances, study.exclude, workspace.root)
    for problem in inputs.skipped:
        say(f"skipped {problem}")
    instances = list(inputs.instances.values())
    plan = plan_runs(study, instances, known_runs(workspace, say))
    say(
        f"{study.name}: {len(instances):,} instances, {len(plan.members):,} runs, "
        f"{len(plan.missing):,} to compute"
    )
    impossible = _report_impossible(instances) if plan.members else set()
    land_instances(
        workspace,
        [{"instance_id": each.instance_id, **count(each)._asdict()} for each in instances],
    )
    if plan.missing:
        load_kernels(lambda: say("compiling the search kernels, once"))
        search(workspace, plan.missing, impossible, workers)
    members = [
        StudyInstance(each.name, each.instance_id, str(path))
        for path, each in inputs.instances.items()
    ]
    definition = study.model_dump_json()
    land_study(
        workspace,
        StudyRecord(study.name, definition, study.seed, members, plan.members, _budgets(study)),
    )
    set_aside = _refresh(workspace, study)
    return Outcome(study.name, len(plan.missing), (*inputs.skipped, *set_aside))


@task(name="refreshing", cache_policy=NO_CACHE, persist_result=False)
def _refresh(workspace: Workspace, study: Study) -> list[str]:
    def fit(connection: DuckDBPyConnection) -> None:
        fit_regressions(connection, study)

    return [str(each) for each in refresh(workspace, fit, say).set_aside]


def _report_impossible(instances: Iterable[Instance]) -> set[str]:
    impossible = set()
    for instance in instances:
        if reason := refute(instance):
            say(f"{instance.name} is infeasible, so its runs end at once: {reason}")
            impossible.add(instance.instance_id)
    return impossible


def _budgets(study: Study) -> list[StudyBudget]:
    if not study.sampling:
        return []
    return [
        StudyBudget(sampler, budget.amount, budget.unit)
        for sampler in study.sampling.samplers
        for budget in study.sampling.budgets
    ]
