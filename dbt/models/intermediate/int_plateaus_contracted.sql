-- One row per network, cost and previous cost: the plateaus that were reached by such a step.
-- The first plateau of a run has no previous cost. No other table is built from the plateaus.
with network_runs as (
    select * from {{ ref('int_network_runs_listed') }}
    where {{ is_new_network() }}
),

-- A budget keeps a prefix of a run, so the steps can be found once for all of its budgets.
steps as (
    select
        run_id,
        cost,
        size,
        iterations,
        cpu_seconds,
        lag(cost) over (partition by run_id order by position) as previous_cost
    from {{ ref('stg_plateaus') }}
    where run_id in (select run_id from network_runs)
)

select
    network_runs.network_id,
    steps.previous_cost,
    steps.cost,
    count(*) as plateaus,
    sum(steps.size)::bigint as size
from steps
inner join network_runs using (run_id)
where {{ is_within_budget('steps', 'network_runs') }}
group by all
order by network_id
