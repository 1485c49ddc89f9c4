"""`anneal` against its targets, on one core a run.

    uv run python benchmarks/anneal.py DATA competition --seconds 10 --seeds 3
    uv run python benchmarks/anneal.py DATA others --seconds 60
    uv run python benchmarks/anneal.py DATA first

DATA holds instances/ and reference/.
"""

import argparse
import csv
import math
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean

from measuring import report

from cbctt import (
    Instance,
    check,
    read_instance,
    solve,
    write_timetable,
)

TARGETS = {1: 77.7, 10: 70.5, 300: 67.5}
FIRST_SEED = 1_000
FAMILIES = {"competition": ["itc2007"], "others": ["dds", "easyacademy", "udine", "erlangen"]}


def is_tuned_on(name: str) -> bool:
    """The settings were chosen on these, and on test2, test4 and a few more of EasyAcademy."""
    return name in ("erlangen2012_1", "erlangen2013_1") or (name[0] != "e" and name[-1] in "02468")


def best_published_means(data: Path) -> dict[str, float]:
    means: dict[str, float] = {}
    with (data / "reference" / "published_results.csv").open() as file:
        for row in csv.DictReader(file):
            if row["mean_cost"] and row["instance"] not in ("comp11", "comp15"):
                means[row["instance"]] = min(
                    float(row["mean_cost"]), means.get(row["instance"], math.inf)
                )
    return means


def records(data: Path) -> dict[str, dict[str, str]]:
    with (data / "reference" / "best_known.csv").open() as file:
        return {row["instance"]: row for row in csv.DictReader(file)}


def cost(solver: str, instance: Instance, seconds: int, seed: int, record: dict[str, str]) -> float:
    """Infinite if there is no feasible timetable. One that beats the record is written here."""
    # A run that reaches the proven lower bound has nothing more to find.
    bound = int(record["lower_bound"] or 0)
    result = solve(instance, solver, seconds=seconds, seed=seed, target=bound)
    if result.is_feasible and result.cost < int(record["best_known_cost"]):
        write_timetable(result.timetable, f"{instance.name}-{result.cost}.sol")
    return result.cost if result.is_feasible else math.inf


def first_timetables(data: Path) -> None:
    """A second for each instance that is not proved infeasible."""
    seconds = {}
    for path in sorted(data.glob("instances/*/*.ectt")):
        instance = read_instance(path)
        if check(instance).verdict != "infeasible":
            result = solve(instance, seconds=1, seed=FIRST_SEED, target=10**9)
            seconds[path.stem] = result.progress[0].cpu_seconds if result.progress else math.inf
    slowest = max(seconds, key=seconds.get)
    what = f"the slowest first timetable of {len(seconds)}, on {slowest}"
    report(what, seconds[slowest], "s", seconds[slowest] <= 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("family", choices=[*FAMILIES, "first"])
    parser.add_argument("--seconds", type=int, default=1)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--solver", default="anneal")
    parser.add_argument("--workers", type=int, default=1, help="runs at a time")
    arguments = parser.parse_args()
    if arguments.family == "first":
        first_timetables(arguments.data)
        return
    published = best_published_means(arguments.data)
    paths = [
        path
        for family in FAMILIES[arguments.family]
        for path in sorted((arguments.data / "instances" / family).iterdir())
        if path.stem in published
    ]

    def mean_cost(path: Path) -> float:
        seeds = range(FIRST_SEED, FIRST_SEED + arguments.seeds)
        instance, record = read_instance(path), records(arguments.data)[path.stem]
        return fmean(cost(arguments.solver, instance, arguments.seconds, s, record) for s in seeds)

    means = {}
    with ThreadPoolExecutor(arguments.workers) as pool:
        for path, mean in zip(paths, pool.map(mean_cost, paths), strict=True):
            means[path.stem] = mean
            print(
                f"{path.stem:<16}{mean:>9.1f}  published {published[path.stem]:>9.2f}", flush=True
            )
    for title, is_tuned in (("tuned on", True), ("held out", False)):
        names = [name for name in means if is_tuned_on(name) == is_tuned]
        ours, theirs = (fmean(costs[name] for name in names) for costs in (means, published))
        print(f"{len(names)} {title}: {ours:.1f}, against best published means of {theirs:.1f}")
    worse = [name for name, mean in means.items() if mean > published[name]]
    print(f"mean {fmean(means.values()):.1f}; above the best published mean on {worse or 'none'}")
    if arguments.family == "others":
        report("instances above the best published mean", len(worse), "", not worse)
    elif target := TARGETS.get(arguments.seconds):
        mean = fmean(means.values())
        is_met = mean <= target and not (worse and arguments.seconds == max(TARGETS))
        report(f"mean cost, against {target}", mean, "", is_met)


if __name__ == "__main__":
    main()
