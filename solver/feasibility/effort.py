"""What a check may spend: counted work, so that verdicts repeat, with the clock as a backstop."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event


class Clock:
    """The CPU time of one check, on the thread that runs it."""

    def __init__(self, limit: float, stop: Event) -> None:
        self.limit = limit
        self.stop = stop
        self._origin = time.thread_time()

    @property
    def seconds(self) -> float:
        return time.thread_time() - self._origin

    @property
    def is_up(self) -> bool:
        return self.stop.is_set() or self.seconds >= self.limit

    def add(self, seconds: float) -> None:
        """Count time that another thread spent on the check."""
        self._origin -= seconds

    @contextmanager
    def paused(self) -> Iterator[None]:
        before = time.thread_time()
        yield
        self._origin += time.thread_time() - before


class Effort:
    """An allowance of nominal seconds. Each method prices its own steps in them."""

    def __init__(self, seconds: float, clock: Clock, whole: "Effort | None" = None) -> None:
        self.left = seconds
        self.clock = clock
        self._whole = whole

    @property
    def is_spent(self) -> bool:
        return self.left <= 0 or self.clock.is_up

    @property
    def root(self) -> "Effort":
        """The allowance of the whole check."""
        return self._whole.root if self._whole else self

    def spend(self, seconds: float) -> None:
        self.left -= seconds
        if self._whole:
            self._whole.spend(seconds)

    def part(self, share: float = 1, at_most: float = float("inf")) -> "Effort":
        """A share of what is left. What the part does not spend stays here."""
        return Effort(min(min(share, 1) * self.left, at_most), self.clock, self)
