"""Progress, on standard error."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress

_CONSOLE = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)


def say(message: str) -> None:
    _CONSOLE.print(message)


def describe_duration(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("hours", 3_600), ("minutes", 60)):
        if seconds >= 1.5 * length:
            return f"{seconds / length:.{0 if seconds >= 10 * length else 1}f} {unit}"
    return f"{max(1, round(seconds))} s"


@contextmanager
def progress(title: str, total: float) -> Iterator[Callable[[float], None]]:
    """Yields a function to call with each amount done: a bar on a terminal, lines in a log."""
    if _CONSOLE.is_terminal:
        with Progress(console=_CONSOLE, refresh_per_second=1, speed_estimate_period=3_600) as bar:
            task = bar.add_task(title, total=total)
            yield lambda amount: bar.advance(task, amount)
        return
    started, done, tenths = time.monotonic(), 0.0, 0

    def advance(amount: float) -> None:
        nonlocal done, tenths
        done += amount
        if (now := int(10 * done / total + 1e-6)) > tenths:
            tenths = now
            say(f"{title}: {10 * tenths}% after {describe_duration(time.monotonic() - started)}")

    yield advance
