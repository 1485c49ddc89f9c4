-- Floating-point sums are ordered, so that their last digit does not depend on the threads.
with totals as (
    select
        study,
        instance,
        instance_id,
        solver,
        count(*) as runs,
        count(*) filter (is_feasible) as feasible_runs,
        feasible_runs / runs as feasibility_rate,
        avg(cost) as mean_cost,
        stddev_samp(cost order by run_id) as sd,
        min(cost) as best,
        max(cost) as worst,
        avg(cpu_seconds order by run_id) as mean_cpu_seconds
    from {{ ref('solver_runs') }}
    group by all
)

select
    totals.*,
    rank() over (
        partition by study, instance, instance_id order by feasibility_rate desc, mean_cost
    ) as rank,
    best_known.best_known_cost,
    mean_cost - best_known_cost as gap,
    gap / nullif(best_known_cost, 0) as relative_gap
from totals
left join {{ ref('best_known') }} as best_known using (instance_id)
order by all
