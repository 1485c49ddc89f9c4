"""Spreads jobs over a study's workers, in batches large enough to be worth a Prefect task."""

import gc
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from threading import Event
from typing import Any

from prefect import task
from prefect.cache_policies import NO_CACHE
from prefect.futures import PrefectFuture, as_completed
from prefect.task_runners import ThreadPoolTaskRunner

from cbctt.flows.console import progress
from cbctt.flows.work import Crew, Work

_MAX_BATCH_SECONDS = 10.0
_MIN_BATCH_SECONDS = 0.25
_BATCHES_PER_WORKER = 20


def run_in_batches(
    work: Work, crew: Crew, on_landed: Callable[[int], None] = lambda _: None
) -> None:
    """`on_landed` gets the number of jobs in each batch, and holds up no worker while it runs.

    On Ctrl-C, or when a batch fails, the others land what they have finished.
    """
    if work.jobs:
        run_in_rounds(work.title, [work], sum(work.seconds), crew, on_landed)


def run_in_rounds(
    title: str, rounds: Iterable[Work], seconds: float, crew: Crew, on_landed: Callable[[int], None]
) -> None:
    """As `run_in_batches`, for work of which each round may depend on those before it."""
    with progress(title, seconds) as advance:
        for work in rounds:
            _run_round(work, crew, advance, on_landed)


def _run_round(
    work: Work, crew: Crew, advance: Callable[[float], None], on_landed: Callable[[int], None]
) -> None:
    stop = Event()
    share = sum(work.seconds) / (crew.workers * _BATCHES_PER_WORKER)
    batches = work.batches(min(max(share, _MIN_BATCH_SECONDS), _MAX_BATCH_SECONDS))
    named = _run_batch.with_options(name=work.title)
    runner: ThreadPoolTaskRunner[None] = ThreadPoolTaskRunner(crew.threads)
    with runner:
        under_way: dict[PrefectFuture[None], tuple[int, float]] = {}
        # A full collection would walk all that Prefect has imported, within some run's budget.
        gc.freeze()
        try:
            for jobs, length in batches:
                call = partial(_finish, work, crew, jobs, stop)
                under_way[runner.submit(named, {"call": call})] = len(jobs), length
            for future in as_completed(list(under_way)):
                future.result()
                count, length = under_way[future]
                advance(length)
                on_landed(count)
        finally:
            stop.set()
            gc.unfreeze()


@task(cache_policy=NO_CACHE, persist_result=False)
def _run_batch(call: Callable[[], object]) -> None:
    # A closure keeps Prefect from walking through every instance in search of futures.
    call()


def _finish(work: Work, crew: Crew, jobs: Sequence[Any], stop: Event) -> None:
    # A batch comes back unfinished if it takes far longer than expected.
    while jobs and not stop.is_set():
        done = crew.call(work.compute, jobs, stop)
        work.land(done)
        jobs = jobs[len(done) :]
