"""One workspace's life: an outside solver, imports, a drop, and a rebuilt solver."""

import shutil
import sys

import pandas as pd

from tests.unattended.lab import rows

STUDY = f"""
instances = ["term"]

[sampling]
samplers = ["ils_strict"]
runs = 2
iterations = [30_000, 60_000]

[solving]
solvers = ["anneal", "theirs"]
runs = 3
seconds = 0.05

[solvers.theirs]
command = [{sys.executable!r}, "solver.py", "by-seed", "{{instance}}", "{{output}}", "{{seed}}"]
grace_seconds = 60

[parameters.hill_climbing]
max_idle = 1_000
"""


def test_outside_and_imported_runs_are_treated_as_ours(cbctt, lab, solved):
    (lab / "spring.toml").write_text(STUDY)
    assert "theirs: crashed in 6 of its runs" in cbctt("run", "spring.toml", cwd=lab).stdout
    outcomes = "select distinct seed, outcome, wall_seconds > 0 from marts.solver_runs"
    assert rows(lab, f"{outcomes} where solver = 'theirs' order by all") == [
        (0, "feasible", True),
        (1, "crashed", True),
        (2, "infeasible", True),
    ]

    (lab / "old").mkdir()
    for instance in solved:
        shutil.copy(lab / f"{instance.name}.sol", lab / "old" / f"run7_{instance.name.upper()}.sol")
    (lab / "old" / "synthetic-010.sol").touch()
    done = cbctt("import", "old", "--solver", "=kept", "--study", "spring", cwd=lab, code=3)
    assert "synthetic-010.sol: neither its name" in done.stderr

    # Our own plateaus, brought back in under another name, must give the same networks.
    traces = cbctt.json(
        "sql",
        "select instance, run_id as run, position, cost, size, iterations from marts.plateaus "
        "inner join marts.networks using (network_id) where budget = 60000 order by random()",
        cwd=lab,
    )
    pd.DataFrame(traces).to_parquet(lab / "mine.parquet")
    budgets = ["--iterations", 30_000, "--iterations", 60_000]
    cbctt("import", "mine.parquet", "--sampler", "mine", "--study", "spring", *budgets, cwd=lab)

    with (lab / "solver.py").open("a") as source:
        source.write("# rebuilt\n")
    [outcome] = cbctt.json("run", "spring.toml", cwd=lab)
    assert outcome["computed_runs"] == 6 * 3
    versions = "select count(distinct algorithm_version) from marts.runs where algorithm = 'theirs'"
    assert rows(lab, versions) == [(2,)]
    assert rows(lab, f"{versions} and run_id in (select run_id from marts.solver_runs)") == [(1,)]

    features = (
        "select instance, budget, feature, value from marts.landscape_features "
        "inner join marts.networks using (network_id) where sampler = '{}' order by all"
    )
    assert rows(lab, features.format("mine")) == rows(lab, features.format("ils_strict")) != []
    assert rows(
        lab,
        "select mean_cost, feasibility_rate, rank from marts.solver_performance "
        "where solver = 'theirs' order by instance",
    ) == [(result.cost, 1 / 3, 3) for result in solved.values()]
    assert rows(lab, "select distinct sampler, solver from results.regression_scores order by all")[
        3:
    ] == [("mine", "=kept"), ("mine", "anneal"), ("mine", "theirs")]
    assert rows(lab, "select solver, mean_rank from results.comparison_ranks")[-1] == ("theirs", 3)

    cbctt("drop", "solver", "mine", "=kept", cwd=lab)
    assert rows(
        lab, "select distinct sampler, solver from results.regression_scores order by all"
    ) == [
        ("ils_strict", "anneal"),
        ("ils_strict", "theirs"),
    ]
