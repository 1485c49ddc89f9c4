-- The tuner counts twins once, so one of their names stands for both.
with names as (
    select study, instance_id, min(instance) as instance
    from {{ ref('study_instances') }}
    group by all
)

select
    study,
    tests.arm,
    names.instance,
    instance_id,
    runs.seed,
    run_id,
    runs.algorithm as solver,
    runs.budget,
    runs.budget_unit,
    runs.is_feasible,
    runs.cost,
    min(runs.cost) filter (tests.arm = 'default')
        over (partition by study, instance_id, runs.seed) as default_cost,
    best_known.best_known_cost
from {{ ref('stg_study_tests') }} as tests
inner join {{ ref('runs') }} as runs using (run_id)
inner join names using (study, instance_id)
left join {{ ref('best_known') }} as best_known using (instance_id)
order by all
