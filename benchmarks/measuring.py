"""Times the installed command, and prints a figure beside its verdict."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Event, Lock, Thread
from typing import NamedTuple

import psutil

COMMAND = str(Path(sys.executable).with_name("cbctt"))


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float | None = None
    peak_bytes: int | None = None
    """Of all the processes together."""


class Measurement(NamedTuple):
    usage: Usage
    output: str
    laps: list[tuple[str, Usage]]
    """Each line on standard error, with what was used since the line before. The last is empty."""


def report(what: str, value: float, unit: str, is_met: bool) -> None:
    print(f"{what}: {value:.3g} {unit}".strip() + (": met" if is_met else ": MISSED"), flush=True)


def watch(*arguments: object, **environment: str) -> tuple[float, float]:
    """A command's wall seconds, and the peak GiB of all its processes together."""
    seconds, _, peak = measure([COMMAND, *arguments], **environment).usage
    return seconds, peak / 2**30


def measure(command: Sequence[object], cwd: Path | None = None, **environment: str) -> Measurement:
    words = list(map(str, command))
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        with subprocess.Popen(
            words, stdout=output, stderr=subprocess.PIPE, cwd=cwd, env=os.environ | environment
        ) as process:
            meter = _Meter(process.pid, started)
            laps = [(line.decode().rstrip(), meter.lap()) for line in _lines(process)]
            meter.is_over.set()
            laps.append(("", meter.lap()))
        if process.returncode:
            said = "\n".join(line for line, _ in laps[-10:])
            raise SystemExit(f"{' '.join(words)} exited with {process.returncode}\n{said}")
        output.seek(0)
        return Measurement(total([usage for _, usage in laps]), output.read(), laps)


def total(parts: Sequence[Usage]) -> Usage:
    seconds, cpu_seconds, peaks = zip(*parts, strict=True)
    return Usage(sum(seconds), sum(cpu_seconds), max(peaks))


def _lines(process: subprocess.Popen) -> Iterator[bytes]:
    yield from process.stderr
    # Until it is reaped, a process that has ended still tells its CPU time.
    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)


class _Meter:
    """Samples a process and its descendants: often at first, and ten times a second in the end."""

    def __init__(self, pid: int, started: float) -> None:
        self.is_over = Event()
        self._process, self._lock = psutil.Process(pid), Lock()
        self._cpu_seconds: dict[int, float] = {}
        self._lap_start, self._lap_cpu_seconds, self._peak = started, 0.0, 0
        Thread(target=self._keep_sampling, args=[started], daemon=True).start()

    def lap(self) -> Usage:
        now = time.perf_counter()
        with self._lock:
            self._sample()
            spent = sum(self._cpu_seconds.values())
            usage = Usage(now - self._lap_start, spent - self._lap_cpu_seconds, self._peak)
            self._lap_start, self._lap_cpu_seconds, self._peak = now, spent, 0
        return usage

    def _keep_sampling(self, started: float) -> None:
        while not self.is_over.wait(min(0.1, 0.01 + (time.perf_counter() - started) / 20)):
            with self._lock:
                self._sample()

    def _sample(self) -> None:
        resident = 0
        with suppress(psutil.NoSuchProcess):
            for each in [self._process, *self._process.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    self._cpu_seconds[each.pid] = sum(each.cpu_times()[:2])
                    resident += each.memory_info().rss
        self._peak = max(self._peak, resident)
