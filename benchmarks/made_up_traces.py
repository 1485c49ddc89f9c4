"""Sampler runs in the shape of the paper's: 19 instances, 2 samplers, 100 runs, 4 budgets."""

from datetime import UTC, datetime

import numpy as np

from cbctt.solver.counts import Counts
from cbctt.warehouse.landing import RunRecord, StudyRun, land_instances, land_runs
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
