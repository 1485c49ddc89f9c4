"""The flow that runs a study: read, plan, check, search, refresh, report."""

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
from cbctt.flows.computing import compute, read_inputs
from cbctt.flows.console import say
from cbctt.flows.fitting import fit_models
from cbctt.flows.headlines import headlines
from cbctt.flows.reporting import update_report
from cbctt.flows.scheduled_run import if_scheduled
from cbctt.flows.study import Cluster, Study
from cbctt.flows.study_file import read_study, study_path
from cbctt.flows.watching import Watcher
from cbctt.flows.work import Crew
from cbctt.warehouse.refresh import is_up_to_date, refresh
from cbctt.warehouse.status import StudyStatus
from cbctt.warehouse.workspace import Workspace


class Outcome(NamedTuple):
    study: str
    computed_runs: int
    skipped: tuple[str, ...]
    """What was wrong with each input that the study went on without."""
    headlines: str
    """The main results, as text."""
    parameter_files: tuple[str, ...] = ()
    """One for each arm of the study's tuning."""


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
        inputs = read_inputs(parsed, home)
        status.update(failed_files=inputs.skipped)
        with _crew(Cluster(address=cluster) if cluster else parsed.cluster, workers) as crew:
            watcher = Watcher(home, status.update)
            computed = compute(parsed, path.parent, inputs, home, crew, watcher)
        set_aside = watcher.set_aside
        if computed.is_new or not is_up_to_date(home, say):
            set_aside += _refresh(home, parsed, workers)
        else:
            say("nothing is new")
        update_report(home)
        skipped = (*inputs.skipped, *set_aside)
        files = tuple(map(str, computed.parameter_files))
        outcome = Outcome(parsed.name, computed.runs, skipped, headlines(home, parsed.name), files)
        attach_headlines(outcome.study, outcome.headlines, skipped)
        return outcome


def _crew(cluster: Cluster | None, workers: int) -> AbstractContextManager[Crew]:
    if cluster is None:
        return nullcontext(Crew(workers, workers))
    from cbctt.flows.cluster import cluster_crew

    return cluster_crew(cluster)


@task(name="refreshing", cache_policy=NO_CACHE, persist_result=False)
def _refresh(workspace: Workspace, study: Study, workers: int) -> list[str]:
    fit = partial(fit_models, study=study, workers=workers)
    return [str(each) for each in refresh(workspace, fit, say).set_aside]
