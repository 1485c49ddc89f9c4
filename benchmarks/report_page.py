"""Time writing the report of both full studies, opening it, and drawing its slowest figure.

    uv run python benchmarks/report_page.py

The data are synthetic: 152 networks from 20 million plateaus, 5,700 solver runs and 7,000
artificial instances. `--workspace DIR` keeps them there, or measures the warehouse that it has.
"""

import argparse
import shutil
import statistics
import tempfile
import time
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
from made_up_traces import INSTANCES, RUNS, SAMPLERS, SECONDS, land_instance, sampler_run
from measuring import report, watch
from playwright.sync_api import Browser, sync_playwright

from cbctt.flows.fitting import fit_models
from cbctt.flows.study import Feasibility, Sampling, Solving, Study
from cbctt.solver.counts import Counts
from cbctt.warehouse import landing
from cbctt.warehouse.landing import StudyBudget, StudyCheck, StudyInstance, StudyRecord, StudyRun
from cbctt.warehouse.refresh import refresh
from cbctt.warehouse.workspace import Workspace

TARGET_SECONDS = 3
PLATEAUS = 20_000_000
SOLVERS = ("hls", "hls_strict", "sa")
POINTS_PER_RUN = 200
CHECKED = {"real": 78, "artificial": 7_000}
OPENINGS = 3

rng = np.random.default_rng(0)


def land_solver_runs(workspace: Workspace, instance: int) -> list[StudyRun]:
    template = replace(sampler_run(instance, SAMPLERS[0], 0, 1), kind="solver", plateaus=None)
    seconds = np.geomspace(0.01, 300, POINTS_PER_RUN)
    runs = []
    for solver in SOLVERS:
        for index in range(RUNS):
            final = int(rng.gamma(50, 0.6 + 0.4 * instance))
            costs = (final + 20 / seconds).astype(int).tolist()
            runs.append(
                replace(
                    template,
                    run_id=rng.bytes(16).hex(),
                    algorithm=solver,
                    seed=index,
                    budget=300,
                    cpu_seconds=300,
                    first_cost=costs[0],
                    cost=final,
                    room_capacity_cost=final,
                    min_working_days_cost=0,
                    compactness_cost=0,
                    room_stability_cost=0,
                    progress=[(None, *point) for point in zip(seconds, costs, strict=True)],
                )
            )
    landing.land_runs(workspace, runs)
    return [
        StudyRun(run.instance_id, run.run_id, "solver", run.seed, 300, "seconds") for run in runs
    ]


def land_landscape_study(workspace: Workspace) -> Study:
    length = PLATEAUS // (INSTANCES * len(SAMPLERS) * RUNS)
    runs = []
    for instance in range(INSTANCES):
        runs += land_instance(workspace, instance, length) + land_solver_runs(workspace, instance)
    named = [StudyInstance(f"instance{i:02}", f"id{i}", "") for i in range(INSTANCES)]
    budgets = [StudyBudget(name, seconds, "seconds") for name in SAMPLERS for seconds in SECONDS]
    landing.land_study(workspace, StudyRecord("landscape", "{}", 0, named, runs, budgets))
    return Study(name="landscape", instances=["."], sampling=Sampling(), solving=Solving())


def land_feasibility_study(workspace: Workspace) -> Study:
    checks = [
        StudyCheck(f"{origin}-{index}", f"{origin}-{index}", origin, index % 3)
        for origin, count in CHECKED.items()
        for index in range(count)
    ]
    rows, verdicts = [], []
    for check in checks:
        sizes = rng.gamma(6, 3) * rng.uniform(1, 2, len(Counts._fields))
        loads = {name: rng.uniform(0.5, 1.1) for name in Counts._fields if name.endswith("load")}
        counts = dict(zip(Counts._fields, (2 + sizes).astype(int), strict=True)) | loads
        rows.append({"instance_id": check.instance} | counts)
        is_feasible = bool(max(loads.values()) <= 1)
        verdicts.append(
            landing.VerdictRecord(
                check_id=check.check_id,
                instance_id=check.instance,
                check_version="1",
                seconds=5,
                seed=0,
                product_version="synthetic",
                finished_at=datetime.now(UTC),
                verdict="feasible" if is_feasible else "infeasible",
                method="constructor" if is_feasible else "counting",
                reason="synthetic",
                is_settled_by_counting=not is_feasible,
                is_constructed=is_feasible,
                cpu_seconds=0.1,
            )
        )
    landing.land_instances(workspace, rows)
    landing.land_verdicts(workspace, verdicts)
    real = [StudyInstance(each.instance, each.instance, "") for each in checks[: CHECKED["real"]]]
    landing.land_study(workspace, StudyRecord("feasibility", "{}", 0, real, [], [], checks))
    return Study(name="feasibility", instances=["."], feasibility=Feasibility(repeats=1))


def build(workspace: Workspace) -> None:
    studies = land_landscape_study(workspace), land_feasibility_study(workspace)

    def fit(connection) -> None:
        for study in studies:
            fit_models(connection, study, 2)

    refresh(workspace, fit)


def read_through(browser: Browser, page: Path) -> tuple[float, float, float]:
    """Wall and main-thread CPU seconds until the first figure, and the slowest later one's."""
    with browser.new_page(offline=True) as tab:
        devtools = tab.context.new_cdp_session(tab)
        devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
        seconds, started = [], time.perf_counter()
        tab.goto(page.as_uri())
        for figure in tab.locator("figure").all():
            figure.evaluate("""async figure => {
                figure.scrollIntoView();
                do await new Promise(requestAnimationFrame); while (!("drawn" in figure.dataset));
            }""")
            seconds.append(time.perf_counter() - started)
            if len(seconds) == 1:
                metrics = devtools.send("Performance.getMetrics")["metrics"]
            started = time.perf_counter()
    [cpu_seconds] = [each["value"] for each in metrics if each["name"] == "TaskDuration"]
    return seconds[0], cpu_seconds, max(seconds[1:], default=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--workspace", type=Path)
    kept = parser.parse_args().workspace
    if not (chromium := shutil.which("chromium")):
        raise SystemExit("this needs chromium on PATH")
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(kept or Path(folder))
        if not workspace.database.exists():
            build(workspace)
        seconds, peak = watch("report", "--workspace", workspace.root)
        page = workspace.root / "report.html"
        print(f"writing: {seconds:.1f} s, {peak:.2f} GiB, {page.stat().st_size / 2**20:.1f} MiB")
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=chromium, args=["--disable-gpu", "--disable-quic"]
            )
            timings = [read_through(browser, page) for _ in range(OPENINGS)]
    opening, cpu_seconds, slowest = map(statistics.median, zip(*timings, strict=True))
    print(f"opening, CPU time of the page's main thread: {cpu_seconds:.2f} s")
    report("opening, with the first figure", opening, "s", opening <= TARGET_SECONDS)
    report("the slowest other figure", slowest, "s", slowest <= TARGET_SECONDS)


if __name__ == "__main__":
    main()
