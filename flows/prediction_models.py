"""Reads the costs and the probes' features that the prediction models take."""

import pandas as pd
from duckdb import DuckDBPyConnection

from cbctt.flows.probe import probe_version

_TARGETS = """
    with budgets as (
        select
            study,
            solver,
            if(count(distinct (budget, budget_unit)) = 1, min(budget), null) as budget,
            min(budget_unit) as budget_unit
        from marts.solver_runs
        group by all
    )
    select
        instance, instance_id, family, solver, budget, budget_unit, runs, feasible_runs, mean_cost
    from marts.solver_performance
    inner join budgets using (study, solver)
    left join marts.best_known using (instance_id)
    where study = ?
"""

_FEATURES = """
    with probed as (
        select study, instance_id from marts.probe_runs
        where study = ?
        group by all
        having string_agg(
            concat_ws(':', algorithm, algorithm_version, seed), ' ' order by run_index
        ) = ?
    )
    select instance_id, feature, kind, measure, value
    from marts.probe_features semi join probed using (study, instance_id)
    union all
    select instance_id, feature, 'instance', feature, value
    from marts.instance_features semi join probed using (instance_id)
"""


def read_targets(connection: DuckDBPyConnection, study: str) -> pd.DataFrame:
    return connection.execute(_TARGETS, [study]).df()


def read_features(connection: DuckDBPyConnection, study: str) -> pd.DataFrame:
    """Of the study's instances that have every run of the current probe."""
    return connection.execute(_FEATURES, [study, probe_version()]).df()
