"""The flow that runs a study: read, plan, check, search, refresh, report."""

from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from joblib import cpu_count
from prefect import flow, task
from prefect.cache_policies import NO_CACHE
from prefect.runtime import flow_run

from cbctt.flows.artifacts import attach_headlines
from cbctt.flows.batches import run_in_batches
from cbctt.flows.checking import checking_work, real_checks, with_folds
from cbctt.flows.console import describe_duration, say
from cbctt.flows.fitting import fit_models, model_seconds
from cbctt.flows.headlines import headlines
from cbctt.flows.membership import study_record
from cbctt.flows.plan import plan_runs
from cbctt.flows.records import enrol
from cbctt.flows.reporting import update_report
from cbctt.flows.scheduled_run import if_scheduled
from cbctt.flows.searching import searching_work
from cbctt.flows.sources import Inputs, read_sources
from cbctt.flows.study import Cluster, Study
from cbctt.flows.study_file import read_study, study_path
from cbctt.flows.watching import Watcher
from cbctt.flows.work import Crew, Work
from cbctt.solver.feasibility.screening import screen
from cbctt.solver.instance import Instance
from cbctt.solver.kernels.jit import announce_compiling
from cbctt.solver.wording import amount
from cbctt.warehouse.inventory import known_runs, known_study
from cbctt.warehouse.landing import land_study
from cbctt.warehouse.refresh import is_up_to_date, refresh
from cbctt.warehouse.status import StudyStatus
from cbctt.warehouse.workspace import Workspace

_REFRESH_SECONDS = 15


class Outcome(NamedTuple):
    study: str
    computed_runs: int
    skipped: tuple[str, ...]
    """What was wrong with each input that the study went on without."""
    headlines: str
    """The main results, as text."""


def _run_name() -> str:
    return f"{Path(flow_run.parameters['study']).stem} {datetime.now():%Y-%m-%d %H.%M.%S}"


@flow(name="cbctt-study", flow_run_name=_run_name, persist_result=False)
def study_flow(
    study: str = "demo",
    instances: list[str] | None = None,
    workspace: str = ".",
    workers: int | None = None,
    cluster: str | None = None,
) -> Outcome:
    """Run a study file or a built-in study, as it and its instances are now."""
    home, path = Workspace(Path(workspace)), study_path(study).absolute()
    workers = workers or cpu_count()
    with if_scheduled(), StudyStatus(home, str(path), say) as status:
        parsed = read_study(study, instances or ())
        status.begin(parsed.name)
        inputs = _read_inputs(parsed, home)
        status.update(failed_files=inputs.skipped)
        with _crew(Cluster(address=cluster) if cluster else parsed.cluster, workers) as crew:
            watcher = Watcher(home, status.update)
            computed, is_new = _compute(parsed, path.parent, inputs, home, crew, watcher)
        set_aside = watcher.set_aside
        if is_new or not is_up_to_date(home, say):
            set_aside += _refresh(home, parsed, workers)
        else:
            say("nothing is new")
        update_report(home)
        skipped = (*inputs.skipped, *set_aside)
        outcome = Outcome(parsed.name, computed, skipped, headlines(home, parsed.name))
        attach_headlines(outcome.study, outcome.headlines, skipped)
        return outcome


def _compute(
    study: Study, folder: Path, inputs: Inputs, workspace: Workspace, crew: Crew, watcher: Watcher
) -> tuple[int, bool]:
    """Land the study and what it lacks. Returns the runs computed, and whether anything changed."""
    instances = list(inputs.instances.values())
    solvers = study.solving.solvers if study.solving else []
    outside = {
        name: study.outside_solver(name, folder) for name in solvers if name in study.solvers
    }
    members = enrol(workspace, inputs.instances)
    with announce_compiling(say):
        impossible = _refuted(instances)
        possible = [each for each in instances if each not in impossible]
        plan = plan_runs(study, possible, known_runs(workspace, say), outside, crew.cpu_model)
        if plan.members:
            say(f"{amount(len(plan.members), 'run')}, {len(plan.missing):,} to compute")
        # The real instances' verdicts come first: they decide the folds, and so the generators.
        real = real_checks(study, instances if study.feasibility else impossible)
        run_in_batches(checking_work(workspace, "checking real instances", real), crew)
        real, artificial = with_folds(study, real, workspace) if study.feasibility else (real, [])
        stages = [
            searching_work(workspace, plan.missing),
            checking_work(workspace, "generating and checking", artificial),
        ]
    known = known_study(workspace, study.name, say)
    checks = [each.member for each in (*real, *artificial)]
    record = study_record(study, members, plan.members, checks, known.record if known else None)
    jobs = sum(len(stage.jobs) for stage in stages)
    if not jobs and known == (record, True):
        return 0, False
    land_study(workspace, record)
    _say_duration(stages, model_seconds(study), crew.workers)
    watcher.expect(jobs)
    for stage in stages:
        run_in_batches(stage, crew, watcher.note_landed)
    return len(plan.missing), True


def _crew(cluster: Cluster | None, workers: int) -> AbstractContextManager[Crew]:
    if cluster is None:
        return nullcontext(Crew(workers, workers))
    from cbctt.flows.cluster import cluster_crew

    return cluster_crew(cluster)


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
    return inputs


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
