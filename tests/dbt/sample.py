"""Two studies of random traces, shaped to reach every branch of the SQL."""

import numpy as np

from cbctt.warehouse.landing import StudyBudget, StudyCheck
from tests.warehouse.records import instance_row, run, sampler_run, solver_run, study, verdict

rng = np.random.default_rng(7)

SHAPES = {
    "bell": lambda: rng.normal(100, 9, 100),
    "skewed": lambda: rng.gamma(2, 6, 100),
    "flat": lambda: rng.uniform(0, 900, 60),
    "narrow": lambda: rng.uniform(3, 9, 40),
    "stuck": lambda: [4] * 30,
    "islands": lambda: rng.uniform(0, 4, 20) + rng.integers(9) * 100,
    "silent": list,
}
SAMPLERS = ("ils_neutral", "ils_strict")

INSTANCES = [
    *(instance_row(shape, lectures=20 + i) for i, shape in enumerate(SHAPES)),
    instance_row("impossible", courses=1, curricula=0, rooms=0, conflicting_pairs=0),
    instance_row("unnamed"),
    instance_row("refuted"),
    instance_row("made up", lectures=77),
]


def traces(shape, sampler, count, label="run", **changes):
    return [
        sampler_run(
            f"{label} {shape} {sampler} {i}",
            [int(cost) for cost in SHAPES[shape]()],
            instance_id=shape,
            algorithm=sampler,
            **changes,
        )
        for i in range(count)
    ]


SAMPLED = [
    *(each for shape in SHAPES for sampler in SAMPLERS for each in traces(shape, sampler, 6)),
    run("no start", instance_id="impossible", kind="sampler", algorithm="ils_neutral"),
]
TIMED = traces("bell", "ils_neutral", 3, "timed", budget=12, budget_unit="seconds")
SOLVED = [
    solver_run("good", 10, instance_id="bell", cpu_seconds=1),
    solver_run("poor", 14, instance_id="bell", cpu_seconds=2),
    run("failed", instance_id="bell", cpu_seconds=6),
    run("hopeless", instance_id="impossible"),
]
BASELINE = solver_run("brief", 40, instance_id="bell", budget=30)
UNFINISHED = [*traces("bell", "ils_neutral", 2, "late"), solver_run("late", instance_id="bell")]
RUNS = [*SAMPLED, *TIMED, *SOLVED, BASELINE, solver_run("in no study", instance_id="unnamed")]

NAMES = {shape: shape for shape in [*SHAPES, "impossible"]} | {"bell's twin": "bell"}
BUDGETS = [StudyBudget(name, n, "iterations") for name in SAMPLERS for n in (5, 30, 250, 1000)]
TIMED_BUDGETS = [StudyBudget("ils_neutral", seconds, "seconds") for seconds in (2.5, 10)]
VERDICTS = [
    verdict("bell", "feasible", [("Logic", "A", 4, 6)]),
    verdict("refuted", "infeasible"),
    verdict("made up", "unknown"),
]
CHECKS = [
    StudyCheck("flat", "check of bell", "real", 0),
    StudyCheck("refuted", "check of refuted", "real", 1),
    StudyCheck("artificial-0-0", "check of made up", "artificial", 0),
]
STUDIES = [
    study("timed", {"flat": "bell", "refuted": "refuted"}, TIMED, TIMED_BUDGETS, checks=CHECKS),
    study("main", NAMES, [*SAMPLED, *SOLVED, *UNFINISHED], BUDGETS, [BASELINE]),
]
