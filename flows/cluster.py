"""A Dask cluster as a study's crew.

Each batch stays a Prefect task of the flow, which sends the jobs to a worker and lands what comes
back. So workers need neither the workspace's disk nor a way to the Prefect server.
"""

import hashlib
import inspect
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from threading import Event, Thread
from typing import Any

from cbctt.flows.console import say
from cbctt.flows.plan import cpu_model
from cbctt.flows.study import Cluster
from cbctt.flows.work import Compute, Crew
from cbctt.solver import errors
from cbctt.solver.errors import InputError

try:
    import distributed
    from distributed.client import ClosedClientError, FutureCancelledError
except ImportError:
    raise InputError('a cluster needs the extra "cluster": install cbctt[cluster]') from None

# Enough to keep workers busy that join later, and to make an adaptive cluster grow.
_LEAST_BATCHES_UNDER_WAY = 256
_POLL_SECONDS = 0.5
_LOOPBACK_DASHBOARD = {"dashboard_address": "127.0.0.1:0"}


@contextmanager
def cluster_crew(cluster: Cluster) -> Iterator[Crew]:
    with ExitStack() as stack:
        logging.getLogger("distributed").setLevel(logging.ERROR)
        try:
            client = stack.enter_context(_runner(cluster)).client
        except Exception as error:  # A cluster class may raise anything.
            raise InputError(f"cannot use {cluster.address or cluster.class_}: {error}") from error
        if not client.nthreads():
            say("waiting for the cluster's first worker")
        call = partial(_call, client)
        [cpu] = call(_worker_cpu, (), Event())
        workers = max(1, sum(client.nthreads().values()))
        yield Crew(workers, max(2 * workers, _LEAST_BATCHES_UNDER_WAY), call, lambda: cpu)


def _runner(cluster: Cluster) -> Any:
    from prefect.utilities.importtools import from_qualified_name
    from prefect_dask.task_runners import DaskTaskRunner

    if cluster.class_ is None:
        return DaskTaskRunner(address=cluster.address)
    make, options = from_qualified_name(cluster.class_), dict(cluster.options)
    # Dask's dashboard would listen on every interface. dask-jobqueue has both of these arguments,
    # and refuses the second.
    takes = inspect.signature(make).parameters
    if "scheduler_options" in takes:
        options["scheduler_options"] = _LOOPBACK_DASHBOARD | options.get("scheduler_options", {})
    elif "dashboard_address" in takes:
        options = _LOOPBACK_DASHBOARD | options
    return DaskTaskRunner(cluster_class=make, cluster_kwargs=options, adapt_kwargs=cluster.adapt)


def _call(client: Any, compute: Compute, jobs: Sequence[Any], stop: Event) -> list[Any]:
    # A closure keeps Dask from walking through the jobs. It sends them again if a worker is lost.
    try:
        future = client.submit(_on_worker, partial(compute, jobs), _code_hash(), pure=False)
        while not stop.is_set():
            with suppress(TimeoutError):
                return list(future.result(_POLL_SECONDS))
        future.release()
    except (distributed.KilledWorker, ClosedClientError, FutureCancelledError) as error:
        raise InputError(f"the cluster failed; finished runs are kept: {error}") from error
    return []


def _on_worker(compute: Callable[[Event], list[Any]], code_hash: str) -> list[Any]:
    worker, stop = distributed.get_worker(), Event()
    if _code_hash() != code_hash:
        raise InputError(f"the worker {worker.address} has another version of cbctt")
    task = worker.state.tasks[worker.get_current_task()]

    def stop_if_unwanted() -> None:
        # Dask marks a task whose client has let go of it, but cannot interrupt it.
        while not stop.wait(_POLL_SECONDS):
            if task.state == "cancelled":
                stop.set()

    Thread(target=stop_if_unwanted, daemon=True).start()
    try:
        return compute(stop)
    finally:
        stop.set()


def _worker_cpu(_jobs: Sequence[Any], _stop: Event) -> list[Any]:
    return [cpu_model()]


@cache
def _code_hash() -> str:
    """Runs are stored under the flow's versions of the algorithms, so a worker's must be those."""
    sources = sorted(Path(errors.__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
