-- A sampler run of the probe is a network of its own, measured as a study's networks are.
with sampler_runs as (
    select distinct run_id as network_id, run_id, iterations as budget, 'iterations' as budget_unit
    from {{ ref('probe_runs') }}
    where kind = 'sampler'
),

probe_steps as ({{ contract_plateaus('sampler_runs', ref('stg_plateaus')) }}),

probe_groups as ({{ group_nodes('probe_steps') }}),

probe_edges as ({{ link_nodes('probe_steps') }}),

probe_nodes as ({{ measure_nodes('probe_groups', 'probe_edges') }}),

probe_networks as ({{ total_nodes('sampler_runs', 'probe_nodes') }}),

landscape as ({{ list_features('probe_networks', 'probe_nodes') }}),

solver_runs as (
    select
        run_id,
        cost,
        list_min([point.cost for point in progress if 4 * point.iterations <= budget]) as early_cost,
        room_capacity_cost,
        min_working_days_cost,
        compactness_cost,
        room_stability_cost
    from {{ ref('stg_runs') }}
    where run_id in (select run_id from {{ ref('probe_runs') }} where kind = 'solver')
),

measures as (
    select run_id, measure, value::double as value
    from solver_runs
    unpivot include nulls (value for measure in (columns(* exclude (run_id))))
    union all
    select distinct run_id, 'cost', cost from {{ ref('probe_runs') }} where kind = 'sampler'
    union all
    select network_id, feature, value from landscape
)

select
    study,
    instance_id,
    probe_run || '_' || measure as feature,
    kind,
    measure,
    value
from {{ ref('probe_runs') }}
inner join measures using (run_id)
order by all
