"""A stage of a study, and who does it."""

import time
from collections.abc import Callable, Iterator, Sequence
from threading import Event
from typing import Any, NamedTuple, TypeAlias, TypeVar

from cbctt.flows.plan import cpu_model

Compute: TypeAlias = Callable[[Sequence[Any], Event], list[Any]]
"""Does some jobs, with no workspace at hand. The event tells it to return what it has finished."""

Job = TypeVar("Job")
Done = TypeVar("Done")

_MAX_UNLANDED_SECONDS = 30


def for_a_while(do: Callable[[Job, Event], Done], jobs: Sequence[Job], stop: Event) -> list[Done]:
    """Do the first of the jobs, until a stop or until a crash would lose too much."""
    done, deadline = [], time.monotonic() + _MAX_UNLANDED_SECONDS
    for job in jobs:
        if stop.is_set() or time.monotonic() > deadline:
            break
        result = do(job, stop)
        if not stop.is_set():
            done.append(result)
    return done


def _here(compute: Compute, jobs: Sequence[Any], stop: Event) -> list[Any]:
    return compute(jobs, stop)


class Crew(NamedTuple):
    """Who does the computing: this process's threads, unless a cluster stands in for them."""

    workers: int
    threads: int
    """Batches under way at a time."""
    call: Callable[[Compute, Sequence[Any], Event], list[Any]] = _here
    cpu_model: Callable[[], str] = cpu_model


class Work(NamedTuple):
    title: str
    compute: Compute
    land: Callable[[list[Any]], None]
    jobs: Sequence[Any]
    seconds: Sequence[float]
    """The expected time of each job."""

    def duration(self, workers: int) -> float:
        return max([sum(self.seconds) / workers, *self.seconds])

    def batches(self, target_seconds: float) -> Iterator[tuple[list[Any], float]]:
        """Jobs and their expected time. The longest go first, so that workers finish together."""
        batch, length = [], 0.0
        for index in sorted(range(len(self.jobs)), key=lambda index: -self.seconds[index]):
            batch.append(self.jobs[index])
            length += self.seconds[index]
            if length >= target_seconds:
                yield batch, length
                batch, length = [], 0.0
        if batch:
            yield batch, length
