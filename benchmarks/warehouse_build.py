"""Time a full build of the warehouse over synthetic plateaus, then the addition of an instance.

    uv run python benchmarks/warehouse_build.py 20000000

The study has the shape of the paper's: 19 instances, 2 samplers, 100 runs, 4 budgets.
"""

import argparse
import resource
import sys
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from cbctt.solver.counts import Counts
from cbctt.warehouse.landing import (
    RunRecord,
    StudyBudget,
    StudyInstance,
    StudyRecord,
    StudyRun,
    land_instances,
    land_runs,
    land_study,
)
from cbctt.warehouse.query import query
from cbctt.warehouse.refresh import refresh
from cbctt.warehouse.workspace import Workspace

INSTANCES = 19
SAMPLERS = ("ils_neutral", "ils_strict")
RUNS = 100
RUNS_PER_FILE = 10
SECONDS = (5, 10, 20, 30)


def sampler_run(instance: int, sampler: str, index: int, length: int) -> RunRecord:
    """A trace that falls to a level and then scatters, more widely on later instances."""
    rng = np.random.default_rng([instance, SAMPLERS.index(sampler), index])
    position = np.arange(1, length + 1)
    spread = 3 + 2 * instance
    cost = (10 * spread + 20 * spread / position + rng.gamma(4, spread / 2, length)).astype(int)
    plateaus = np.rec.fromarrays(
        [
            position,
            cost,
            rng.integers(1, 5000, length),
            position * 60_000,
            position / length * max(SECONDS),
            rng.integers(2**63, size=length),
        ],
        names="position,cost,size,iterations,cpu_seconds,timetable_hash",
    )
    run_id = rng.bytes(16).hex()
    return RunRecord(
        run_id=run_id,
        series_id=run_id,
        instance_id=f"id{instance}",
        kind="sampler",
        algorithm=sampler,
        algorithm_version="1",
        parameters="{}",
        seed=index,
        budget=max(SECONDS),
        budget_unit="seconds",
        cpu_model="synthetic",
        product_version="synthetic",
        finished_at=datetime.now(UTC),
        is_feasible=True,
        outcome="feasible",
        first_cost=int(cost.max()),
        cost=int(cost.min()),
        iterations=length * 60_000,
        cpu_seconds=max(SECONDS),
        plateaus=plateaus,
    )


def land_instance(workspace: Workspace, instance: int, length: int) -> list[StudyRun]:
    land_instances(workspace, [{"instance_id": f"id{instance}"} | dict.fromkeys(Counts._fields, 5)])
    listed = []
    for sampler in SAMPLERS:
        for first in range(0, RUNS, RUNS_PER_FILE):
            indices = range(first, first + RUNS_PER_FILE)
            runs = [sampler_run(instance, sampler, index, length) for index in indices]
            land_runs(workspace, runs)
            listed += [
                StudyRun(run.instance_id, run.run_id, "sampler", run.seed, run.budget, "seconds")
                for run in runs
            ]
    return listed


def timed_refresh(workspace: Workspace, label: str, instances: int, runs: list[StudyRun]) -> None:
    named = [StudyInstance(f"instance{i}", f"id{i}", "") for i in range(instances)]
    budgets = [StudyBudget(name, seconds, "seconds") for name in SAMPLERS for seconds in SECONDS]
    land_study(workspace, StudyRecord("benchmark", "{}", 0, named, runs, budgets))
    start = time.perf_counter()
    refresh(workspace)
    seconds = time.perf_counter() - start
    _, [(plateaus, edges)] = query(
        workspace, "select (select count(*) from raw.plateaus), sum(edges) from marts.networks"
    )
    print(f"{label}: {seconds:.1f} s ({plateaus:,} plateaus, {edges:,} edges)", flush=True)


def peak_mib(who: int) -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(who).ru_maxrss * unit / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("plateaus", type=int, help="how many plateaus the full build covers")
    length = max(1, round(parser.parse_args().plateaus / (INSTANCES * len(SAMPLERS) * RUNS)))
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder))
        runs = [run for i in range(INSTANCES) for run in land_instance(workspace, i, length)]
        timed_refresh(workspace, "full build", INSTANCES, runs)
        runs += land_instance(workspace, INSTANCES, length)
        timed_refresh(workspace, "one more instance", INSTANCES + 1, runs)
        timed_refresh(workspace, "nothing new", INSTANCES + 1, runs)
        print(f"warehouse: {workspace.database.stat().st_size / 2**20:.0f} MiB")
    own, dbt = peak_mib(resource.RUSAGE_SELF), peak_mib(resource.RUSAGE_CHILDREN)
    print(f"peak memory: at most {own + dbt:.0f} MiB ({own:.0f} loading, {dbt:.0f} in dbt)")


if __name__ == "__main__":
    main()
