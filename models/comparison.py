"""Whether solvers differ over a set of instances: Friedman's test, and Wilcoxon's for each pair."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats

from cbctt.models.tables import Column, Row, build_table

_RANKS = {
    "solver": Column("string", "The solver's name; NULL for Friedman's test, which covers all."),
    "instances": Column("int64", "Distinct instances on which all the solvers concerned ran."),
    "mean_rank": Column("float64", "Mean rank over them, with failures last and ties averaged."),
}
_TESTS = {
    "test": Column("string", "friedman or wilcoxon (signed ranks, two-sided)."),
    "solver": _RANKS["solver"],
    "other_solver": Column("string", "The solver that it is compared with."),
    "instances": _RANKS["instances"],
    "wins": Column("Int64", "Instances on which solver ranks before other_solver."),
    "ties": Column("Int64", "Instances on which they rank alike. The test leaves them out."),
    "losses": Column("Int64", "Instances on which solver ranks after other_solver."),
    "statistic": Column("float64", "Friedman's chi-squared, or the smaller sum of signed ranks."),
    "p_value": Column("float64", "Before any correction."),
    "adjusted_p_value": Column("float64", "With Holm's correction over the study's pairs."),
    "effect_size": Column(
        "float64",
        "Kendall's W, from 0 to 1; or the rank-biserial correlation, 1 if solver always wins.",
    ),
}
COMMENTS = {name: column.comment for name, column in (_RANKS | _TESTS).items()}
DESCRIPTIONS = {
    "ranks": "One row per study with several solvers, and solver.",
    "tests": "One row per study and pair of solvers, and one for all of them.",
}


class Comparison(NamedTuple):
    ranks: pd.DataFrame
    tests: pd.DataFrame


def compare_solvers(performance: pd.DataFrame) -> Comparison:
    """From rows of `marts.solver_performance`. Twins count once."""
    distinct = performance.drop_duplicates(["instance_id", "solver"])
    places, rates, costs = (
        distinct.pivot(index="instance_id", columns="solver", values=column).astype(float)
        for column in ("rank", "feasibility_rate", "mean_cost")
    )
    ranks = places.dropna().rank(axis=1)
    pairs = build_table(_TESTS, _wilcoxon(rates, costs))
    pairs["adjusted_p_value"] = holm(pairs["p_value"].to_numpy())
    means = [
        {"solver": solver, "instances": len(ranks), "mean_rank": mean}
        for solver, mean in ranks.mean().dropna().sort_values(kind="stable").items()
    ]
    tests = pd.concat([build_table(_TESTS, _friedman(ranks)), pairs], ignore_index=True)
    return Comparison(build_table(_RANKS, means if len(means) > 1 else []), tests)


def _friedman(ranks: pd.DataFrame) -> Iterator[Row]:
    instances, solvers = ranks.shape
    if instances < 2 or solvers < 3:
        return
    differ = ranks.nunique(axis=1).max() > 1
    statistic, p_value = stats.friedmanchisquare(*ranks.T.to_numpy()) if differ else (0, 1)
    yield {
        "test": "friedman",
        "instances": instances,
        "statistic": statistic,
        "p_value": p_value,
        "effect_size": statistic / (instances * (solvers - 1)),
    }


def _wilcoxon(rates: pd.DataFrame, costs: pd.DataFrame) -> Iterator[Row]:
    for solver, other in combinations(rates.columns, 2):
        both = rates[[solver, other]].dropna().index
        if both.empty:
            continue
        leads = _leads(rates.loc[both, [solver, other]], costs.loc[both, [solver, other]])
        signed = np.sign(leads[leads != 0]) * stats.rankdata(abs(leads[leads != 0]))
        statistic, p_value = stats.wilcoxon(signed) if len(signed) > 1 else (0, 1)
        yield {
            "test": "wilcoxon",
            "solver": solver,
            "other_solver": other,
            "instances": len(both),
            "wins": (leads > 0).sum(),
            "ties": (leads == 0).sum(),
            "losses": (leads < 0).sum(),
            "statistic": statistic,
            "p_value": p_value,
            "effect_size": signed.sum() / max(1, abs(signed).sum()),
        }


def _leads(rates: pd.DataFrame, costs: pd.DataFrame) -> NDArray[np.float64]:
    """By how much the first of two solvers is better on each instance.

    Logarithms keep costly instances from deciding alone. Feasibility outweighs any cost.
    """
    in_cost = np.nan_to_num(np.diff(np.log1p(costs.to_numpy()))[:, 0])
    in_rate = -np.diff(rates.to_numpy())[:, 0]
    beyond_any_cost = in_rate + np.sign(in_rate) * abs(in_cost).max()
    return np.asarray(np.where(in_rate == 0, in_cost, beyond_any_cost), np.float64)


def holm(p_values: NDArray[np.float64]) -> NDArray[np.float64]:
    """The p-values of a family of tests, with Holm's correction."""
    order = np.argsort(p_values)
    adjusted = np.empty_like(p_values)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
