"""Features and solver costs, as the metadata table of instance space analysis (MATILDA)."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Callable, Iterable

import numpy as np
from duckdb import DuckDBPyConnection

from cbctt.flows.exporting.networks import LONGEST_BUDGET
from cbctt.flows.exporting.selection import Filters, Selection, find_table
from cbctt.solver.errors import InputError
from cbctt.solver.formats.spreadsheet import guard
from cbctt.solver.wording import amount

Columns = dict[str, dict[str, float]]
"""By column and then instance. A missing value has no entry."""

_OF_NETWORKS = ("sampler", "budget")
_FEWEST_FEATURES = 3
_LONGEST_MATLAB_NAME = 63


def format_metadata(
    connection: DuckDBPyConnection, filters: Filters, say: Callable[[str], None]
) -> str:
    of_solvers = {column: filters[column] for column in filters if column not in _OF_NETWORKS}
    performance = find_table(connection, "marts.solver_performance")
    performance = performance.where(of_solvers).of_one("study")
    costs = _columns(
        connection, f"select solver, instance, mean_cost from ({performance.sql}) order by all"
    )
    instances = sorted({instance for column in costs.values() for instance in column})
    if not instances:
        raise InputError("no solver run has a feasible timetable; a study's [solving] makes them")
    for what, kept in (("instance", instances), ("solver", costs)):
        for name in sorted(set(performance.values(what)).difference(kept)):
            say(f"{what} {name} is left out: it has no feasible run")

    of_networks = {column: filters[column] for column in _OF_NETWORKS if column in filters}
    networks = find_table(connection, "marts.networks").where(of_networks)
    features = _usable(_features(performance, networks), instances, say)
    families = dict(
        connection.execute(
            f"select instance, family from ({performance.sql}) "
            "inner join marts.best_known using (instance_id)"
        ).fetchall()
    )

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    names = [*(f"feature_{name}" for name in features), *(f"algo_{name}" for name in costs)]
    writer.writerow(["instances", "source", *_matlab_names(names)])
    for instance in instances:
        values = (column.get(instance, "NaN") for column in (*features.values(), *costs.values()))
        writer.writerow([guard(instance), families.get(instance, "other"), *values])
    return text.getvalue()


def _features(performance: Selection, networks: Selection) -> Columns:
    return _columns(
        performance.connection,
        f"""
        with solved as (select distinct study, instance, instance_id from ({performance.sql}))
        select feature, instance, value, 1 as part
        from solved inner join marts.instance_features using (instance_id)
        union all
        select sampler || '_' || feature, instance, value, 2
        from ({networks.sql} {LONGEST_BUDGET})
        inner join solved using (study, instance)
        inner join marts.landscape_features using (network_id)
        order by part, feature
        """,
    )


def _columns(connection: DuckDBPyConnection, sql: str) -> Columns:
    columns: Columns = defaultdict(dict)
    for name, instance, value, *_ in connection.execute(sql).fetchall():
        if value is not None:
            columns[name][instance] = value
    return columns


def _usable(features: Columns, instances: list[str], say: Callable[[str], None]) -> Columns:
    """The features that are complete and have an interquartile range.

    The analysis clips a feature to a multiple of that range and then divides by its deviation,
    so one without a range would become NaN.
    """
    usable = {}
    for name, column in features.items():
        values = [column.get(instance, np.nan) for instance in instances]
        lower, upper = np.percentile(values, [25, 75], method="hazen")  # As MATLAB's `iqr`.
        if lower < upper:
            usable[name] = column
    if len(usable) < _FEWEST_FEATURES:
        raise InputError(
            f"the analysis needs {_FEWEST_FEATURES} features that vary, and there are "
            f"{len(usable)} over {amount(len(instances), 'solved instance')}"
        )
    if dropped := len(features) - len(usable):
        say(f"left out as nearly constant or incomplete: {amount(dropped, 'feature')}")
    return usable


def _matlab_names(names: Iterable[str]) -> list[str]:
    """Identifiers that MATLAB takes unchanged. The Python toolkit ignores their letter case."""
    taken: list[str] = []
    for name in names:
        plain = re.sub(r"\W", "_", name.lower(), flags=re.ASCII)[:_LONGEST_MATLAB_NAME]
        candidate, number = plain, 1
        while candidate in taken:
            suffix = f"_{(number := number + 1)}"
            candidate = plain[: _LONGEST_MATLAB_NAME - len(suffix)] + suffix
        taken.append(candidate)
    return taken
