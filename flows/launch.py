"""Starts a study from a program or the command line, once or on a schedule."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cbctt.flows.console import say
from cbctt.flows.prefect_server import ensure_server
from cbctt.flows.scheduled_run import SCHEDULER_PID
from cbctt.flows.study import Study
from cbctt.flows.study_file import BUILT_IN, read_study
from cbctt.solver.errors import InputError
from cbctt.solver.formats.text import make_folder
from cbctt.solver.search.solve import check_workers

if TYPE_CHECKING:
    from cbctt.flows.study_flow import Outcome


def run_study(
    study: str | PathLike[str] = "demo",
    *,
    instances: Sequence[str | PathLike[str]] = (),
    workspace: str | PathLike[str] = ".",
    workers: int | None = None,
    cluster: str | None = None,
) -> "Outcome":
    """Run a study file or a built-in study, on every core or at a Dask scheduler's address."""
    parsed, parameters = _flow_parameters(study, instances, workspace, workers, cluster)
    with _prefect(is_scheduling=False):
        from joblib import cpu_count

        from cbctt.flows.compiling import compile_side_by_side
        from cbctt.flows.study_flow import study_flow

        # A study with solvers makes the probe, which takes the kernels of every search.
        if parsed.solving:
            compile_side_by_side(workers or cpu_count())
        outcome: Outcome = study_flow(**parameters)
        return outcome


def serve_study(
    study: str | PathLike[str],
    cron: str,
    *,
    timezone: str | None = None,
    instances: Sequence[str | PathLike[str]] = (),
    workspace: str | PathLike[str] = ".",
    workers: int | None = None,
    cluster: str | None = None,
) -> None:
    """Run a study as a Prefect deployment, at the times that `cron` gives, until interrupted."""
    parsed, parameters = _flow_parameters(study, instances, workspace, workers, cluster)
    with _prefect(is_scheduling=True):
        from cbctt.flows.schedule import serve

        os.environ[SCHEDULER_PID] = str(os.getpid())
        serve(parsed.name, parameters, cron, timezone)


def _flow_parameters(
    study: str | PathLike[str],
    instances: Sequence[str | PathLike[str]],
    workspace: str | PathLike[str],
    workers: int | None,
    cluster: str | None,
) -> tuple[Study, dict[str, Any]]:
    """Checked before Prefect starts, and with paths that hold in any folder."""
    instances = [instances] if isinstance(instances, str | Path) else instances
    parsed = read_study(study, instances)
    if workers is not None:
        check_workers(workers)
    make_folder(root := Path(workspace).absolute())
    is_built_in = str(study) in BUILT_IN
    names_families = is_built_in and str(study) != "demo"  # Folders here may stand for them.
    return parsed, {
        "study": str(study if is_built_in else Path(study).absolute()),
        "instances": parsed.instances if instances or names_families else None,
        "workspace": str(root),
        "workers": workers,
        "cluster": cluster,
    }


@contextmanager
def _prefect(*, is_scheduling: bool) -> Iterator[None]:
    # The server starts up while Prefect and the models are imported.
    if ensure_server(is_scheduling) and is_scheduling:
        address = os.environ["PREFECT_API_URL"].removesuffix("/api")
        say(f"Prefect is at {address}, with the password {os.environ['PREFECT_API_AUTH_STRING']}")
    from prefect import get_client
    from prefect.settings import PREFECT_API_AUTH_STRING, PREFECT_API_URL, temporary_settings

    import cbctt.flows.study_flow  # noqa: F401

    settings = (PREFECT_API_URL, PREFECT_API_AUTH_STRING)
    with temporary_settings({s: os.environ[s.name] for s in settings if s.name in os.environ}):
        if error := get_client(sync_client=True).api_healthcheck():
            raise InputError(f"the Prefect server at PREFECT_API_URL does not answer: {error}")
        yield
