"""The solvers against each other, and against the published costs."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from cbctt.report.blocks import Section, Table
from cbctt.report.rows import groups, records, where
from cbctt.report.sections import solver_figures
from cbctt.report.study_data import StudyData
from cbctt.report.wording import MISSING, amount, budget, listing, number, p_value

_SIGNIFICANCE = 0.05


def section(study: StudyData) -> Section:
    if study.solver_performance.empty:
        return Section("Solvers", (), ())
    shared = _solved_by_all(study.solver_performance)
    findings = *_cost_findings(study, shared), *_test_findings(study)
    blocks = (
        _summary(study, shared),
        _pairs(study),
        solver_figures.progress(study),
        solver_figures.gaps(study),
        _costs(study),
        _published(study),
        _published_by_instance(study),
    )
    return Section("Solvers", findings, blocks)


def _solved_by_all(performance: pd.DataFrame) -> pd.DataFrame:
    """The rows of the instances on which every solver that ever succeeds has a mean cost.

    Means over different instances would reward a solver for failing on the costly ones.
    """
    solved = performance.dropna(subset="mean_cost")
    solvers = solved.groupby("instance")["solver"].transform("size")
    return solved[solvers == solved["solver"].nunique()]


def _budgets(study: StudyData, solver: str) -> str:
    rows = records(where(study.solver_budgets, solver=solver))
    return listing(budget(row.budget, row.budget_unit) for row in rows)


def _cost_findings(study: StudyData, shared: pd.DataFrame) -> Iterator[str]:
    performance = study.solver_performance
    if not shared.empty:
        means = shared.groupby("solver")["mean_cost"].mean().sort_values(kind="stable")
        costs = listing(f"{number(mean, 1)} for {solver}" for solver, mean in means.items())
        instances = amount(shared["instance"].nunique(), "instance")
        if shared["instance"].nunique() < performance["instance"].nunique():
            instances += " that each of these solved"
        is_uneven = len({_budgets(study, solver) for solver in means.index}) > 1
        yield (
            f"The mean cost over {instances} is {costs}."
            + " The solvers did not have the same stated budget." * is_uneven
        )
    elif performance["feasible_runs"].any():
        yield "No instance was solved by every solver, so their mean costs cannot be compared."
    totals = performance.groupby("solver", as_index=False)[["runs", "feasible_runs"]].sum()
    if failures := [
        f"{row.runs - row.feasible_runs:,} of {amount(row.runs, 'run')} of {row.solver}"
        for row in records(totals)
        if row.feasible_runs < row.runs
    ]:
        yield f"No feasible timetable came from {listing(failures)}. Mean costs leave those out."
    if not (known := shared.dropna(subset="best_known_cost")).empty:
        gaps = known.groupby("solver")["gap"].mean()
        its = where(known, solver=gaps.idxmin())
        yield (
            f"On {amount(len(its), 'public instance')}, the mean cost of {gaps.idxmin()} is on "
            f"average {number(abs(gaps.min()), 1)} {'below' if gaps.min() < 0 else 'above'} the "
            f"best known. Its best run reaches that on "
            f"{(its['best'] <= its['best_known_cost']).sum()} of them."
        )
    if records_broken := [
        f"{row.instance} ({number(row.best, 0)} against {number(row.best_known_cost, 0)})"
        for row in records(performance.sort_values("best").drop_duplicates("instance"))
        if row.best < row.best_known_cost
    ]:
        yield (
            f"A run beat the best known cost on {listing(records_broken)}. That need not be a "
            "record: outside ITC-2007, the published costs are from 2016 or before."
        )


def _test_findings(study: StudyData) -> Iterator[str]:
    pairs = records(where(study.comparison_tests, test="wilcoxon"))
    if not pairs:
        return
    clear = [_contest(row) for row in pairs if row.adjusted_p_value < _SIGNIFICANCE]
    yield (
        f"Wilcoxon tests at 5%, Holm-corrected over {amount(len(pairs), 'pair')}, "
        + (f"put {listing(clear)}." if clear else "put no solver ahead of another.")
    )


def _contest(row: Any) -> str:
    sides = (row.solver, row.wins), (row.other_solver, row.losses)
    (winner, wins), (loser, losses) = sides if row.effect_size > 0 else sides[::-1]
    return f"{winner} ahead of {loser} ({amount(int(wins), 'win')} to {int(losses)})"


def _summary(study: StudyData, shared: pd.DataFrame) -> Table:
    ranks = {row.solver: row.mean_rank for row in records(study.comparison_ranks)}
    rows = [
        [
            solver,
            _budgets(study, solver),
            f"{its['feasible_runs'].sum():,} of {its['runs'].sum():,}",
            number(where(shared, solver=solver)["mean_cost"].mean(), 1),
            number(ranks.get(solver)),
            number(its["mean_cpu_seconds"].mean()),
        ]
        for (solver,), its in groups(study.solver_performance, "solver")
    ]
    caption = (
        f"Mean costs are over the {amount(shared['instance'].nunique(), 'instance')} solved by "
        "every solver that solved any. Rank 1 is best; ranks and tests count twins once."
    )
    for row in records(where(study.comparison_tests, test="friedman")):
        caption += (
            f" Friedman's test of the ranks on {amount(int(row.instances), 'instance')}: "
            f"statistic {number(row.statistic)}, p-value {p_value(row.p_value)}."
        )
    columns = ["Solver", "Budget", "Feasible runs", "Mean cost", "Mean rank", "Mean CPU seconds"]
    return Table("Solvers over all instances", caption, columns, rows, text_columns=2)


def _pairs(study: StudyData) -> Table:
    return Table(
        "Solvers in pairs",
        "Wilcoxon signed-rank tests over the instances, with Holm's correction. Wins are the first "
        "solver's. The effect size is the rank-biserial correlation: 1 if it always wins.",
        ["Solver", "Against", "Wins / ties / losses", "p-value", "Corrected", "Effect size"],
        [
            [
                row.solver,
                row.other_solver,
                " / ".join(number(count, 0) for count in (row.wins, row.ties, row.losses)),
                p_value(row.p_value),
                p_value(row.adjusted_p_value),
                number(row.effect_size),
            ]
            for row in records(where(study.comparison_tests, test="wilcoxon"))
        ],
        text_columns=2,
    )


def _cell(row: Any) -> str:
    if not row.feasible_runs:
        return "no timetable"
    spread = "" if pd.isna(row.sd) else f" ± {number(row.sd, 1)}"
    runs = f", {row.feasible_runs} of {row.runs} runs" * (row.feasible_runs < row.runs)
    return f"{number(row.mean_cost, 1)}{spread} ({number(row.best, 0)}){runs}"


def _costs(study: StudyData) -> Table:
    cells = {(row.instance, row.solver): _cell(row) for row in records(study.solver_performance)}
    known = ["best_known_cost", "lower_bound"] if study.public_names else []
    solvers = study.solvers
    return Table(
        "Costs by instance",
        "Mean ± standard deviation of the feasible runs, with the best in brackets.",
        ["Instance", *solvers, *["Best known", "Lower bound"][: len(known)]],
        [
            [row.instance, *(cells.get((row.instance, solver), MISSING) for solver in solvers)]
            + [number(getattr(row, column), 0) for column in known]
            for row in records(study.instances)
            if any((row.instance, solver) in cells for solver in solvers)
        ],
    )


def _published(study: StudyData) -> Table:
    ours = [
        where(study.solver_performance, solver=name).set_index("instance")["mean_cost"]
        for name in study.solvers
    ]
    rows = []
    for (solver, limit, source), theirs in groups(
        study.published_results, "solver", "time_limit", "source"
    ):
        rows.append(
            [solver, limit, source.replace(";", ", "), str(len(theirs))]
            + [number(theirs["mean_cost"].mean(), 1)]
            + [number(costs.reindex(theirs["instance"]).mean(skipna=False), 1) for costs in ours]
        )
    return Table(
        "Published solvers beside these",
        "Mean cost over the instances for which the published solver has one. Its budget and "
        "machine were not this study's. ITC is the competition's limit, about 300 s.",
        ["Published solver", "Its budget", "Source", "Instances", "Its mean", *study.solvers],
        rows,
        text_columns=3,
    )


def _published_by_instance(study: StudyData) -> Table:
    results = records(study.published_results)
    means = {(row.instance, row.solver): number(row.mean_cost, 1) for row in results}
    solvers = sorted({row.solver for row in results})
    return Table(
        "Published mean costs by instance",
        "",
        ["Instance", *solvers],
        [
            [instance, *(means.get((instance, solver), MISSING) for solver in solvers)]
            for instance in sorted({row.instance for row in results})
        ],
        is_folded=True,
    )
