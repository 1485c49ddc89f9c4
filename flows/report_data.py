"""Reads from the marts and results what the report shows."""

from dataclasses import fields

import duckdb
import pandas as pd
from duckdb import DuckDBPyConnection

from cbctt.flows.console import say
from cbctt.report.study_data import StudyData
from cbctt.warehouse.connection import read_when_free
from cbctt.warehouse.errors import WarehouseError
from cbctt.warehouse.workspace import Workspace

HEAVIEST_EDGES = 600
"""How many edges of a network are drawn, besides the heaviest out of each node."""
_TIME_STEPS = 60

_STUDIES = """
    select * exclude (started_at) from marts.studies order by started_at desc, study
"""
# Numbers stand for the networks' ids, which would be most of the bytes of their nodes and edges.
_NETWORKS = """
    select *, row_number() over (order by instance, sampler, budget_unit, budget) as network
    from marts.networks
    where study = $1
"""
_MARTS = {
    "instances": """
        from marts.study_instances left join marts.best_known using (instance_id)
        where study = $1
        order by instance
    """,
    "networks": f"{_NETWORKS} order by network",
    "fitness_nodes": f"""
        select network, cost, nodes.plateaus, degree_all_any, is_sink, fitness_group
        from marts.fitness_nodes as nodes inner join ({_NETWORKS}) using (network_id)
        order by network, cost
    """,
    # The hash breaks ties in weight without favouring low or high costs.
    "fitness_edges": f"""
        with edges as not materialized (
            select
                network,
                {{'from_cost': from_cost, 'to_cost': to_cost, 'weight': weight}} as edge,
                (weight::bigint << 24) + (hash(from_cost, to_cost) >> 40)::bigint as priority
            from marts.fitness_edges inner join ({_NETWORKS}) using (network_id)
        ),
        drawn as (
            select network, unnest(max_by(edge, priority, {HEAVIEST_EDGES})) as edge
            from edges
            group by network
            union
            select network, max_by(edge, priority) from edges group by network, edge.from_cost
        )
        select network, edge.* from drawn order by all
    """,
    "solver_performance": """
        from marts.solver_performance where study = $1 order by instance, solver
    """,
    "solver_budgets": """
        select distinct solver, budget_unit, budget from marts.solver_runs where study = $1
        order by all
    """,
    "cost_over_time": f"""
        with points as (
            select instance, solver, run_id, points.cpu_seconds, points.cost,
                greatest(runs.cpu_seconds, points.cpu_seconds) as run_seconds
            from marts.solver_runs as runs
            inner join marts.cost_over_time as points using (run_id)
            where study = $1 and is_feasible and points.cpu_seconds is not null
        ),
        runs as (
            select instance, solver, run_id,
                greatest(max(min(cpu_seconds)) over solver_runs, 0.001) as first_seconds,
                greatest(max(max(run_seconds)) over solver_runs / first_seconds, 1) as span
            from points
            group by instance, solver, run_id
            window solver_runs as (partition by instance, solver)
        ),
        -- Each point counts from the first step of a logarithmic grid that is not before it.
        reached as (
            select instance, run_id, min(cost) as cost,
                if(cpu_seconds <= first_seconds, 0, least({_TIME_STEPS}, ceil(
                    {_TIME_STEPS} * ln(cpu_seconds / first_seconds) / ln(span)
                )))::bigint as step
            from points inner join runs using (instance, solver, run_id)
            group by all
        ),
        best as (
            select instance, solver, step,
                first_seconds * span ** (step / {_TIME_STEPS}) as cpu_seconds,
                min(cost) over (partition by instance, run_id order by step) as cost
            from runs
            cross join generate_series(0, {_TIME_STEPS}) as steps (step)
            left join reached using (instance, run_id, step)
        )
        select instance, solver, cpu_seconds,
            quantile_cont(cost, 0.25) as p25,
            median(cost) as median,
            quantile_cont(cost, 0.75) as p75
        from best
        group by all
        order by all
    """,
    # A public instance with a twin has results under both names, of which its own comes first.
    "published_results": """
        from marts.study_instances inner join marts.published_results using (instance_id)
        where study = $1 and mean_cost is not null
        qualify row_number() over (
            partition by instance, solver order by public_name <> instance, public_name
        ) = 1
        order by instance, solver
    """,
    "feasibility": """
        select
            feasibility.*, max_course_load, max_teacher_load, max_curriculum_load, room_occupancy
        from marts.feasibility left join marts.instances using (instance, instance_id)
        where study = $1
        order by feasibility.origin, instance
    """,
    "tuning_trials": "from marts.tuning_trials where study = $1 order by arm, trial",
    "tuning_best_settings": """
        from marts.tuning_settings
        semi join (from marts.tuning_trials where is_best) using (study, arm, trial)
        where study = $1
    """,
    "tuning_test": """
        select arm, instance, solver, budget, budget_unit,
            avg(default_cost - cost) as gain,
            2 * stddev_samp(default_cost - cost) / sqrt(count(default_cost - cost)) as margin
        from marts.tuning_test_runs
        where study = $1
        group by all
        order by all
    """,
}
# Every other frame is the result table of its name.
_RESULTS = [f.name for f in fields(StudyData) if f.type is pd.DataFrame and f.name not in _MARTS]


def read_studies(workspace: Workspace) -> list[StudyData]:
    """Every study, the one that started last first."""
    with read_when_free(workspace, say) as connection:
        try:
            return _read_studies(connection)
        except (duckdb.CatalogException, duckdb.BinderException) as error:
            raise WarehouseError(
                f"the marts are missing or out of date, which `cbctt dbt build` mends: {error}"
            ) from error


def _read_studies(connection: DuckDBPyConnection) -> list[StudyData]:
    tables = connection.execute(
        "select table_name from duckdb_tables() where schema_name = 'results'"
    ).fetchall()
    queries = _MARTS | {
        name: f"from results.{name} where study = $1" for name in _RESULTS if (name,) in tables
    }

    def frames(study: str) -> dict[str, pd.DataFrame]:
        # Through Arrow a missing number is NaN, which compares as false where pandas' NA raises.
        return {
            name: connection.sql(sql, params=[study]).to_arrow_table().to_pandas()
            for name, sql in queries.items()
        }

    rows = connection.sql(_STUDIES).to_arrow_table().to_pylist()
    return [StudyData(**row | frames(row["study"])) for row in rows]
