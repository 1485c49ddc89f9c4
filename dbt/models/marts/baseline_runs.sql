select
    study,
    instance,
    instance_id,
    algorithm as solver,
    budget,
    budget_unit,
    run_id,
    is_feasible,
    cost,
    cpu_seconds
from {{ ref('int_study_runs_named') }}
where role = 'baseline'
order by all
