"""A study with every part and hostile names, and three that lack parts."""

import csv
from dataclasses import replace

import numpy as np

from cbctt.warehouse.dbt_process import PROJECT
from cbctt.warehouse.landing import IMPORTS_ONLY, StudyBudget, StudyCheck
from tests.warehouse.records import instance_row, run, sampler_run, solver_run, study, verdict

rng = np.random.default_rng(3)

with (PROJECT / "seeds" / "public_instances.csv").open(encoding="utf-8") as file:
    PUBLIC = {row["public_name"]: row for row in csv.DictReader(file)}

FULL = "</script><script>window.hacked=1</script>"
SCRIPT = "<img src=x onerror=window.hacked=1>"
LINK = '<a href="x.html">b</a><br>&amp;%{y}'
SOLVER, SAMPLER = "<b>hls</b> %{x}", "<i>ils</i><!--"
IDS = {
    "comp02": PUBLIC["comp02"]["instance_id"],
    "comp03": PUBLIC["comp03"]["instance_id"],
    SCRIPT: "script",
    LINK: "link",
    "__proto__": "proto",
    "2024-05-06": "date",
    "{{ 7 * 7 }}  '$x$\"": "template",
}
TWIN = {"comp15": IDS["comp03"]}


def random_instance(instance_id, **changes):
    sizes = ("lectures", "courses", "teachers", "curricula", "unavailabilities")
    return instance_row(instance_id, **{name: rng.integers(9, 60) for name in sizes} | changes)


def searches(instance_id, level):
    for sampler, spread in ((SAMPLER, 4), ("ils_strict", 25)):
        for index in range(12):
            costs = (level + rng.gamma(3, spread, 100)).astype(int).tolist()
            name = f"{instance_id} {sampler} {index}"
            yield sampler_run(name, costs, instance_id=instance_id, algorithm=sampler)
    for solver, cost in ((SOLVER, level), ("sa", level + 10)):
        for index, seconds in enumerate((0.1, 0.2, 0.4)):
            final = cost + 2 * index
            yield solver_run(
                f"{instance_id} {solver} {index}",
                final,
                instance_id=instance_id,
                algorithm=solver,
                progress=[(0, 0.01 * (index + 1), 900 + index), (9, seconds, final)],
            )


LEVELS = {name: 70 + 30 * index for index, name in enumerate(IDS)}
SEARCHES = [each for name, id_ in IDS.items() for each in searches(id_, LEVELS[name])]
FAILED = run("failed", instance_id="script", algorithm="sa")
IMPORTED = solver_run(
    "imported",
    30,
    instance_id=IDS["comp02"],
    algorithm="outside",
    **dict.fromkeys(("budget", "seed", "iterations", "cpu_seconds", "progress")),
)
HOPELESS = run("hopeless", instance_id="link")
SILENT = sampler_run("silent", [], instance_id="link")
STUCK = sampler_run("stuck", [0, 0], instance_id="date")
RUNS = [*SEARCHES, FAILED, IMPORTED, HOPELESS, SILENT, STUCK]

REFUTED = {f"{LINK} {index}": f"refuted {index}" for index in range(3)}
ARTIFICIAL = {f"artificial-{index}": f"made {index}" for index in range(60)}
OUTCOMES = (
    dict.fromkeys(IDS.values(), "feasible")
    | dict.fromkeys(REFUTED.values(), "infeasible")
    | dict(zip(ARTIFICIAL.values(), ["feasible", "infeasible"] * 29 + ["unknown"] * 2, strict=True))
)
INSTANCES = [
    random_instance(id_, max_teacher_load=1.5 if outcome == "infeasible" else 0.5)
    for id_, outcome in OUTCOMES.items()
]
VERDICTS = [verdict(id_, outcome) for id_, outcome in OUTCOMES.items()]
CHECKS = [
    StudyCheck(name, f"check of {id_}", origin, index % 3)
    for origin, ids in (("real", IDS | REFUTED), ("artificial", ARTIFICIAL))
    for index, (name, id_) in enumerate(ids.items())
]

BUDGETS = [
    StudyBudget(name, n, "iterations") for name in (SAMPLER, "ils_strict") for n in (30, 1000)
]
STUDIES = [
    study("unfinished", {"comp02": IDS["comp02"]}, [solver_run("late", instance_id=IDS["comp02"])]),
    replace(study("imports", {"comp02": IDS["comp02"]}, [IMPORTED]), definition=IMPORTS_ONLY),
    study(
        "barren",
        {"one": "link", "other": "date"},
        [HOPELESS, SILENT, STUCK],
        [StudyBudget("ils_neutral", 1000, "iterations")],
    ),
    study(FULL, IDS | TWIN | REFUTED, [*SEARCHES, FAILED], BUDGETS, checks=CHECKS),
]
