"""The flow that runs a study: read, plan, check, search, refresh."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from prefect import flow, task
from prefect.cache_policies import NO_CACHE

from cbctt.flows.batches import Work, run_in_batches
from cbctt.flows.checking import checking_work, instance_row, real_checks, with_folds
from cbctt.flows.console import describe_duration, say
from cbctt.flows.fitting import fit_models, model_seconds
from cbctt.flows.plan import Plan, plan_runs
from cbctt.flows.searching import searching_work
from cbctt.flows.sources import Inputs, read_sources
from cbctt.flows.study import Study
from cbctt.solver.feasibility.screening import screen
from cbctt.solver.instance import Instance
from cbctt.solver.kernels.jit import announce_compiling
from cbctt.solver.wording import amount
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

_REFRESH_SECONDS = 15


class Outcome(NamedTuple):
    study: str
    computed_runs: int
    skipped: tuple[str, ...]
    """What was wrong with each input that the study went on without."""


@flow(name="cbctt-study", flow_run_name="{study.name}", persist_result=False)
def study_flow(study: Study, root: Path, workers: int) -> Outcome:
    workspace = Workspace(root)
    inputs = _read_inputs(study, workspace)
    instances = list(inputs.instances.values())
    with announce_compiling(say):
        impossible = _refuted(instances)
        plan = _plan(study, [each for each in instances if each not in impossible], workspace)
        # The real instances' verdicts come first: they decide the folds, and so the generators.
        real = real_checks(study, instances if study.feasibility else impossible)
        run_in_batches(checking_work(workspace, "checking real instances", real), workers)
        real, artificial = with_folds(study, real, workspace) if study.feasibility else (real, [])
        stages = [
            searching_work(workspace, plan.missing),
            checking_work(workspace, "generating and checking", artificial),
        ]
    _say_duration(stages, model_seconds(study), workers)
    for stage in stages:
        run_in_batches(stage, workers)

    members = [
        StudyInstance(each.name, each.instance_id, str(path))
        for path, each in inputs.instances.items()
    ]
    checks = [each.member for each in (*real, *artificial)]
    definition = study.model_dump_json()
    land_study(
        workspace,
        StudyRecord(
            study.name, definition, study.seed, members, plan.members, _budgets(study), checks
        ),
    )
    set_aside = _refresh(workspace, study, workers)
    return Outcome(study.name, len(plan.missing), (*inputs.skipped, *set_aside))


@task(name="refreshing", cache_policy=NO_CACHE, persist_result=False)
def _refresh(workspace: Workspace, study: Study, workers: int) -> list[str]:
    fit = partial(fit_models, study=study, workers=workers)
    return [str(each) for each in refresh(workspace, fit, say).set_aside]


def _read_inputs(study: Study, workspace: Workspace) -> Inputs:
    inputs = read_sources(study.instances, study.exclude, workspace.root)
    say(f"{study.name}: {amount(len(inputs.instances), 'instance')}")
    for problem in inputs.skipped:
        say(f"skipped {problem}")
    if inputs.idle_exclusions:
        say(f"there is nothing to exclude by the name {' or '.join(inputs.idle_exclusions)}")
    land_instances(workspace, [instance_row(each) for each in inputs.instances.values()])
    return inputs


def _plan(study: Study, instances: Iterable[Instance], workspace: Workspace) -> Plan:
    plan = plan_runs(study, instances, known_runs(workspace, say))
    if plan.members:
        say(f"{amount(len(plan.members), 'run')}, {len(plan.missing):,} to compute")
    return plan


def _refuted(instances: Iterable[Instance]) -> list[Instance]:
    impossible = []
    for instance in instances:
        if reason := screen(instance):
            say(f"{instance.name} is infeasible, so it is not searched: {reason}")
            impossible.append(instance)
    return impossible


def _say_duration(stages: Iterable[Work], model_cpu_seconds: float, workers: int) -> None:
    seconds = sum(stage.duration(workers) for stage in stages) + model_cpu_seconds / workers
    duration = describe_duration(seconds + _REFRESH_SECONDS)
    say(f"this will take about {duration} on {amount(workers, 'worker')}")


def _budgets(study: Study) -> list[StudyBudget]:
    if not study.sampling:
        return []
    return [
        StudyBudget(sampler, budget.amount, budget.unit)
        for sampler in study.sampling.samplers
        for budget in study.sampling.budgets
    ]
