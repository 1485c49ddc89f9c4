with settings as (
    select study, arm, trial, unnest(settings, recursive := true)
    from {{ ref('stg_study_trials') }}
)

select *, try_cast(value as double) as number
from settings
order by all
