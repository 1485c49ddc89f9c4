{# Counts the plateaus of each network by cost and previous cost. #}
{% macro contract_plateaus(listed_runs, plateaus) %}
-- Numbers stand in for the ids meanwhile, because text is slower to sort and to group.
with network_runs as (
    select
        *,
        (dense_rank() over (order by network_id))::integer as network_number,
        (dense_rank() over (order by run_id))::integer as run_number
    from {{ listed_runs }}
    where {{ is_new_network() }}
),

-- A budget keeps a prefix of a run, so the steps can be found once for all of its budgets.
steps as (
    select
        run_number,
        cost,
        size,
        iterations,
        cpu_seconds,
        lag(cost) over (partition by run_number order by position) as previous_cost
    from {{ plateaus }}
    inner join (select distinct run_id, run_number from network_runs) using (run_id)
),

contracted as (
    select
        network_runs.network_number,
        steps.previous_cost,
        steps.cost,
        count(*) as plateaus,
        sum(steps.size)::bigint as size
    from steps
    inner join network_runs using (run_number)
    where {{ is_within_budget('steps', 'network_runs') }}
    group by all
)

select network_id, previous_cost, cost, plateaus, size
from contracted
inner join (select distinct network_id, network_number from network_runs) using (network_number)
order by network_number
{% endmacro %}
