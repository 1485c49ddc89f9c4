"""The constructor, the start-up of `solve`, two workers, and the demo from cold.

uv run python benchmarks/speed.py COMPETITION_FOLDER
"""

import gc
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from measuring import COMMAND, report, watch

from cbctt import read_instance, solve
from cbctt.solver.construction import construct


def constructor(paths: list[Path]) -> None:
    construct(read_instance(paths[0]), 0, 10**6)
    slowest = 0.0
    gc.disable()  # As timeit does: a full collection takes longer than twenty constructions.
    for path in paths:
        for seed in range(20):
            instance, started = read_instance(path), time.thread_time()
            if construct(instance, seed, 10**6) is None:
                raise SystemExit(f"no timetable for {path}")
            slowest = max(slowest, time.thread_time() - started)
    gc.enable()
    report("slowest construction, tables included", 1000 * slowest, "ms", slowest < 0.01)


def start_up(path: Path) -> None:
    for solver in ("hls", "anneal"):
        command = [COMMAND, "solve", path, "--solver", solver, "--seconds", "0.2", "--json"]
        times = []
        for _ in range(5):
            started = time.perf_counter()
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            times.append(time.perf_counter() - started - 0.2)
        report(f"solve with {solver} adds", median(times), "s", median(times) < 1.5)


def two_workers(paths: list[Path]) -> None:
    jobs = [(read_instance(p), name) for p in paths for name in ("hls", "ils_neutral")]
    solve(*jobs[0], iterations=1)
    solve(*jobs[1], iterations=1)
    times = []
    for workers in (1, 2):
        started = time.perf_counter()
        with ThreadPoolExecutor(workers) as pool:
            list(pool.map(lambda job: solve(*job, iterations=4_000_000), jobs))
        times.append(time.perf_counter() - started)
    report("two workers against one", times[0] / times[1], "×", times[0] / times[1] >= 1.8)


def demo() -> None:
    with tempfile.TemporaryDirectory() as folder:
        seconds, memory = watch("run", "--workspace", folder, NUMBA_CACHE_DIR=f"{folder}/kernels")
    report("the demo, compiling included", seconds, "s", seconds < 180)
    report("its peak memory", memory, "GiB", memory < 2)


if __name__ == "__main__":
    files = sorted(Path(sys.argv[1]).glob("*ctt"))
    constructor(files)
    start_up(files[len(files) // 2])
    two_workers(files)
    demo()
