"""Spreads jobs over the flow's workers, in batches large enough to be worth a Prefect task."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from threading import Event
from typing import TypeVar

from prefect import task
from prefect.cache_policies import NO_CACHE
from prefect.futures import as_completed

from cbctt.flows.console import progress

Job = TypeVar("Job")

_MAX_BATCH_SECONDS = 10.0
_MIN_BATCH_SECONDS = 0.25
_BATCHES_PER_WORKER = 20


def run_in_batches(
    title: str,
    work: Callable[[Sequence[Job], Event], None],
    jobs: Sequence[Job],
    seconds: Sequence[float],
    workers: int,
) -> None:
    """Call `work` on batches of jobs, given each job's expected time.

    The event tells `work` to land what it has finished and return: on Ctrl-C, or when another
    batch has failed.
    """
    stop = Event()
    share = sum(seconds) / (workers * _BATCHES_PER_WORKER)
    batches = _split(jobs, seconds, min(max(share, _MIN_BATCH_SECONDS), _MAX_BATCH_SECONDS))
    named = _run_batch.with_options(name=title)
    try:
        with progress(title, sum(seconds)) as advance:
            futures = {
                named.submit(partial(work, batch, stop)): length for batch, length in batches
            }
            for future in as_completed(list(futures)):
                future.result()
                advance(futures[future])
    finally:
        stop.set()


@task(cache_policy=NO_CACHE, persist_result=False)
def _run_batch(call: Callable[[], None]) -> None:
    # A closure keeps Prefect from walking through every instance in search of futures.
    call()


def _split(
    jobs: Sequence[Job], seconds: Sequence[float], target: float
) -> Iterator[tuple[list[Job], float]]:
    """Longest jobs first, so that the workers finish together."""
    batch: list[Job] = []
    length = 0.0
    for index in sorted(range(len(jobs)), key=lambda index: -seconds[index]):
        batch.append(jobs[index])
        length += seconds[index]
        if length >= target:
            yield batch, length
            batch, length = [], 0.0
    if batch:
        yield batch, length
