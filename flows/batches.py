"""Spreads jobs over the flow's workers, in batches large enough to be worth a Prefect task."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from threading import Event
from typing import Any, NamedTuple, TypeVar

from prefect import task
from prefect.cache_policies import NO_CACHE
from prefect.futures import as_completed

from cbctt.flows.console import progress

Job = TypeVar("Job")

_MAX_BATCH_SECONDS = 10.0
_MIN_BATCH_SECONDS = 0.25
_BATCHES_PER_WORKER = 20


class Work(NamedTuple):
    title: str
    do: Callable[[Sequence[Any], Event], object]
    """Does some jobs. The event tells it to land what it has finished and return."""
    jobs: Sequence[Any]
    seconds: Sequence[float]
    """The expected time of each job."""

    def duration(self, workers: int) -> float:
        return max([sum(self.seconds) / workers, *self.seconds])


def run_in_batches(work: Work, workers: int) -> None:
    """On Ctrl-C, or when a batch fails, the others are told to stop."""
    title, do, jobs, seconds = work
    if not jobs:
        return
    stop = Event()
    share = sum(seconds) / (workers * _BATCHES_PER_WORKER)
    batches = _split(jobs, seconds, min(max(share, _MIN_BATCH_SECONDS), _MAX_BATCH_SECONDS))
    named = _run_batch.with_options(name=title)
    try:
        with progress(title, sum(seconds)) as advance:
            futures = {named.submit(partial(do, batch, stop)): length for batch, length in batches}
            for future in as_completed(list(futures)):
                future.result()
                advance(futures[future])
    finally:
        stop.set()


@task(cache_policy=NO_CACHE, persist_result=False)
def _run_batch(call: Callable[[], object]) -> None:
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
