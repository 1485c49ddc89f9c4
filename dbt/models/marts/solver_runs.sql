select
    study,
    run_id,
    instance,
    instance_id,
    algorithm as solver,
    run_index,
    seed,
    budget,
    budget_unit,
    is_feasible,
    outcome,
    first_cost,
    cost,
    room_capacity_cost,
    min_working_days_cost,
    compactness_cost,
    room_stability_cost,
    iterations,
    cpu_seconds,
    wall_seconds
from {{ ref('int_study_runs_named') }}
where role = 'solver'
order by study, instance, solver, run_index, run_id
