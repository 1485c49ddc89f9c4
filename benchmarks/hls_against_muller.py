"""hls beside Müller's own solver: iterations a second, and cost at equal iterations.

    uv run python benchmarks/hls_against_muller.py CTT_FOLDER --classpath CLASSPATH

CLASSPATH holds a build of github.com/tomas-muller/cpsolver-itc2007 and its libraries.
"""

import argparse
import re
import subprocess
import tempfile
from datetime import datetime
from pathlib import Path
from statistics import fmean, geometric_mean, variance
from typing import NamedTuple

from cbctt import read_instance, solve

MEAN_SPEEDUP, LEAST_SPEEDUP, MOST_EXTRA_COST = 10, 5, 0.03


class Run(NamedTuple):
    iterations: int
    seconds: float
    cost: int


def run_muller(classpath: str, instance: Path, log: Path, seconds: int, seed: int) -> None:
    main = ["-Dverbose=info", "-cp", classpath, "net.sf.cpsolver.itc.ItcTest", "ctt"]
    files = [instance, log.with_suffix(".out")]
    command = ["java", *main, *files, seconds, seed]
    subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, check=True)


def read_log(log: Path) -> Run:
    """The state at the last line that counts iterations, timed from the end of construction.

    The climber counts from 0 in each phase; the deluge and the annealer count on across theirs.
    """
    counts: dict[object, int] = {}
    phase: object = None
    times, best, cost = [], 0, 0
    for number, line in enumerate(log.read_text().splitlines()):
        if found := re.search(r"Phase (\w+)", line):
            phase = number if found[1] == "first" else found[1]
            times = times or [line[:22]]
        elif found := re.search(r"\*\*BEST.* P:(\d+)", line):
            best = int(found[1])
        elif found := re.search(r" Iter=(\d+)k", line):
            counts[phase], cost = 1000 * int(found[1]), best
            times[1:] = [line[:22]]
    start, end = (datetime.strptime(time, "%d-%b-%y %H:%M:%S.%f") for time in times)
    return Run(sum(counts.values()), (end - start).total_seconds(), cost)


def rate(runs: list[Run]) -> float:
    return sum(run.iterations for run in runs) / sum(run.seconds for run in runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--classpath", required=True)
    parser.add_argument("--seconds", type=int, default=20)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--logs", type=Path, help="keep Müller's logs here, and reuse any found")
    arguments = parser.parse_args()
    logs = arguments.logs or Path(tempfile.mkdtemp())
    speedups, pairs = [], []
    print("instance  Müller M/s  hls M/s  ratio  Müller cost  hls cost")
    for path in sorted(arguments.folder.glob("*.ctt")):
        theirs, ours = [], []
        for seed in range(1, arguments.seeds + 1):
            if not (log := logs / f"{path.stem}-{seed}.log").exists():
                run_muller(arguments.classpath, path, log, arguments.seconds, seed)
            theirs.append(read_log(log))
            result = solve(read_instance(path), "hls", iterations=theirs[-1].iterations, seed=seed)
            ours.append(Run(result.iterations, result.cpu_seconds, result.cost))
        speedups.append(rate(ours) / rate(theirs))
        pairs.append([(their.cost, our.cost) for their, our in zip(theirs, ours, strict=True)])
        their_cost, our_cost = map(fmean, zip(*pairs[-1], strict=True))
        print(
            f"{path.stem:<9}{rate(theirs) / 1e6:>11.2f}{rate(ours) / 1e6:>9.1f}"
            f"{speedups[-1]:>7.1f}{their_cost:>13.1f}{our_cost:>10.1f}",
            flush=True,
        )
    mean, least = geometric_mean(speedups), min(speedups)
    verdict = "met" if mean >= MEAN_SPEEDUP and least >= LEAST_SPEEDUP else "MISSED"
    print(f"speed: {mean:.1f}× in geometric mean, at least {least:.1f}×: {verdict}")
    their_cost, our_cost = map(fmean, zip(*(pair for each in pairs for pair in each), strict=True))
    extra = our_cost / their_cost - 1
    verdict = "met" if extra <= MOST_EXTRA_COST else "MISSED"
    print(f"cost: {our_cost:.1f} against {their_cost:.1f}, {extra:+.1%}: {verdict}")
    if arguments.seeds > 1:
        spread = sum(variance(our - their for their, our in each) for each in pairs)
        error = (spread / arguments.seeds) ** 0.5 / len(pairs) / their_cost
        print(f"standard error of that difference: {error:.1%}")


if __name__ == "__main__":
    main()
