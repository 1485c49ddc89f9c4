"""Time `cbctt run` on a large warehouse: a full build, one more instance, and nothing new.

    uv run python benchmarks/warehouse_build.py 2000000 20000000

Each number is a count of plateaus. The runs are landed beforehand, the samplers' made up, so the
times are those of the whole command but for its searches.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path
from threading import Event

from made_up_traces import INSTANCES, RUNS, RUNS_PER_FILE, SECONDS, sampler_run
from measuring import report, watch

from cbctt import write_instance
from cbctt.flows.plan import plan_runs
from cbctt.flows.searching import search
from cbctt.flows.study_file import parse_study
from cbctt.solver.search.budget import Budget
from cbctt.solver.synthetic import make_synthetic_instances
from cbctt.warehouse.landing import land_runs
from cbctt.warehouse.workspace import Workspace

TARGET_PLATEAUS = 20_000_000
STUDY = f"""
instances = "term"
sampling = {{ runs = {RUNS}, seconds = {list(SECONDS)} }}
solving = {{ runs = 5, seconds = 300 }}
"""


def add_instance(workspace: Workspace, number: int, length: int) -> None:
    instance = make_synthetic_instances()[number]
    write_instance(instance, workspace.root / "term" / f"{instance.name}.ectt")
    records = []
    for run in plan_runs(parse_study(workspace.root / "large.toml"), [instance], ()).missing:
        if run.budget.unit == "iterations":  # The probe.
            record = search(run, Event())
        elif run.algorithm.kind == "solver":
            record = search(replace(run, budget=Budget(10_000, "iterations")), Event())
        else:
            record = sampler_run(number, run.algorithm.name, run.seed, length)
        key = {"run_id": run.run_id, "series_id": run.series_id}
        budget = {"budget": run.budget.amount, "budget_unit": run.budget.unit}
        records.append(replace(record, **key, **budget, instance_id=instance.instance_id))
    for first in range(0, len(records), RUNS_PER_FILE):
        land_runs(workspace, records[first : first + RUNS_PER_FILE])


def measure(plateaus: int) -> float:
    """The seconds of the full build."""
    length = max(1, round(plateaus / (INSTANCES * 2 * RUNS)))
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder))
        (workspace.root / "term").mkdir()
        (workspace.root / "large.toml").write_text(STUDY)
        run = ["run", workspace.root / "large.toml", "--workspace", workspace.root]
        for number in range(INSTANCES):
            add_instance(workspace, number, length)
        full, memory = watch(*run)
        scale = max(1, plateaus / TARGET_PLATEAUS)  # Beyond it, time may grow with the rows.
        report(f"a full build of {plateaus:,} plateaus", full, "s", full < 60 * scale)
        report("its peak memory", memory, "GiB", memory < 4)
        add_instance(workspace, INSTANCES, length)
        for what, most in (("one more instance", 45), ("nothing new", 20)):
            seconds, _ = watch(*run)
            report(what, seconds, "s", seconds < most * scale)
        print(f"the warehouse has {workspace.database.stat().st_size / 2**20:.0f} MiB")
    return full


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("plateaus", type=int, nargs="+")
    sizes = parser.parse_args().plateaus
    seconds = [measure(size) for size in sizes]
    if len(sizes) > 1:
        rows, time = sizes[-1] / sizes[0], seconds[-1] / seconds[0]
        report(f"{rows:g} times the rows take", time, "times as long", time <= 1.2 * rows)


if __name__ == "__main__":
    main()
