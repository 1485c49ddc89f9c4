-- Floating-point sums are ordered, so that their last digit does not depend on the threads.
select
    study,
    instance,
    instance_id,
    solver,
    count(*) as runs,
    count(*) filter (is_feasible) as feasible_runs,
    avg(cost) as mean_cost,
    stddev_samp(cost order by run_id) as sd,
    min(cost) as best,
    avg(cpu_seconds order by run_id) as mean_cpu_seconds
from {{ ref('solver_runs') }}
group by all
order by all
