"""Times the installed command, and prints a figure beside its verdict."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

COMMAND = str(Path(sys.executable).with_name("cbctt"))


def report(what: str, value: float, unit: str, is_met: bool) -> None:
    print(f"{what}: {value:.3g} {unit}".strip() + (": met" if is_met else ": MISSED"), flush=True)


def watch(*arguments: object, **environment: str) -> tuple[float, float]:
    """A command's wall seconds, and the peak GiB of all its processes together."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(
        [COMMAND, *map(str, arguments)], env=os.environ | environment, stdout=subprocess.DEVNULL
    )
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(0.2)
    if process.returncode:
        raise SystemExit(f"cbctt {arguments[0]} exited with {process.returncode}")
    return time.perf_counter() - started, peak / 2**30
