with listed as (
    select
        study,
        arm,
        trial,
        generate_subscripts(runs, 1) as position,
        unnest(runs, recursive := true)
    from {{ ref('stg_study_trials') }}
)

select
    listed.study,
    listed.arm,
    listed.trial,
    listed.position,
    listed.instance,
    runs.instance_id,
    run_id,
    runs.seed,
    runs.cost,
    listed.normalised_cost
from listed
inner join {{ ref('runs') }} as runs using (run_id)
order by all
