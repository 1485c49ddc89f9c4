"""Starts a study from a program or the command line."""

import os
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from joblib import cpu_count

from cbctt.flows.prefect_server import ensure_server
from cbctt.flows.study_file import read_study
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
) -> "Outcome":
    """Run a study file or a built-in study, on every core by default."""
    parsed = read_study(study, [instances] if isinstance(instances, str | Path) else instances)
    workers = cpu_count() if workers is None else workers
    check_workers(workers)
    root = Path(workspace).absolute()
    make_folder(root)

    # The server starts up while Prefect and the models are imported.
    ensure_server()
    from prefect import get_client
    from prefect.settings import PREFECT_API_URL, temporary_settings
    from prefect.task_runners import ThreadPoolTaskRunner

    from cbctt.flows.study_flow import study_flow

    flow = study_flow.with_options(task_runner=ThreadPoolTaskRunner(max_workers=workers))
    with temporary_settings({PREFECT_API_URL: os.environ["PREFECT_API_URL"]}):
        if error := get_client(sync_client=True).api_healthcheck():
            raise InputError(f"the Prefect server at PREFECT_API_URL does not answer: {error}")
        return flow(parsed, root, workers)
