"""How soon `check` settles a folder of instances, and how many generated ones it settles.

uv run python benchmarks/feasibility_check.py FOLDER [--count N] [--seconds T] [--seed N]
"""

import argparse
import time
from collections import Counter, defaultdict
from pathlib import Path

from cbctt.solver.feasibility.check import check
from cbctt.solver.formats.instance_reader import read_instance
from cbctt.solver.generator import Generator
from cbctt.solver.instance import Instance

SLOWEST = 5


def time_given(instances: list[Instance], seconds: float) -> None:
    verdicts = [(instance.name, check(instance, seconds)) for instance in instances]
    tally = Counter(verdict.verdict for _, verdict in verdicts)
    print(f"{len(instances)} given instances:", ", ".join(f"{n} {v}" for v, n in tally.items()))
    verdicts.sort(key=lambda pair: -pair[1].cpu_seconds)
    for name, verdict in verdicts[:SLOWEST]:
        print(f"  {name:<22}{verdict.verdict:<12}{verdict.method:<22}{verdict.cpu_seconds:7.3f} s")


def time_generated(generator: Generator, count: int, seconds: float, seed: int) -> None:
    times = defaultdict(list)
    generating = 0.0
    for index in range(count):
        started = time.thread_time()
        instance = generator.generate(seed, index)
        generating += time.thread_time() - started
        verdict = check(instance, seconds)
        times[verdict.verdict, verdict.method].append(verdict.cpu_seconds)
    print(f"\n{count} generated instances, at {seconds:g} s each: share, mean and longest CPU time")
    for (name, method), spent in sorted(times.items()):
        mean = sum(spent) / len(spent)
        print(f"  {name:<12}{method:<22}{len(spent) / count:7.1%}{mean:8.3f} s{max(spent):8.3f} s")
    total = generating + sum(map(sum, times.values()))
    print(f"mean {total / count:.3f} s an instance, {generating / count:.3f} s of it generating")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="searched for .ectt and .ctt files")
    parser.add_argument("--count", type=int, default=1_000, help="instances to generate")
    parser.add_argument("--seconds", type=float, default=5, help="the budget of each check")
    parser.add_argument("--seed", type=int, default=1, help="the generator's seed")
    options = parser.parse_args()
    paths = sorted(path for path in options.folder.rglob("*") if path.suffix in (".ectt", ".ctt"))
    if not paths:
        parser.error(f"{options.folder} holds no instance")
    instances = [read_instance(path) for path in paths]
    time_given(instances, options.seconds)
    if options.count > 0:
        time_generated(Generator(instances), options.count, options.seconds, options.seed)


if __name__ == "__main__":
    main()
