-- A feasible run's cost is the sum of its parts, each a multiple of its weight. A sampler need
-- not report the parts. An infeasible run has no cost.
with runs as (
    select
        run_id,
        kind,
        is_feasible,
        cost,
        room_capacity_cost,
        min_working_days_cost,
        compactness_cost,
        room_stability_cost,
        coalesce(room_capacity_cost, min_working_days_cost, compactness_cost, room_stability_cost)
            is not null as has_parts
    from {{ ref('runs') }}
)

select * exclude (has_parts)
from runs
where case
    when not is_feasible then cost is null and not has_parts
    when kind = 'sampler' and not has_parts then true
    else
        cost = room_capacity_cost + min_working_days_cost + compactness_cost + room_stability_cost
        and min_working_days_cost % 5 = 0
        and compactness_cost % 2 = 0
        and least(room_capacity_cost, min_working_days_cost, compactness_cost, room_stability_cost) >= 0
end is not true
