with generated as (
    select checks.instance, verdicts.instance_id, checks.landed_at
    from {{ ref('stg_study_checks') }} as checks
    inner join {{ ref('stg_verdicts') }} as verdicts using (check_id)
    where checks.origin = 'artificial'
    union all
    select runs.instance, runs.instance_id, studies.landed_at
    from {{ ref('tuning_runs') }} as runs
    inner join {{ ref('stg_studies') }} as studies using (study)
),

artificial as (
    select instance, instance_id, max(landed_at) as named_at from generated group by all
),

-- An artificial instance that a study has also read from a file shows once, as that file.
names as (
    select *, 'real' as origin from {{ ref('stg_instance_names') }}
    union all by name
    select *, 'artificial' as origin from artificial
    anti join {{ ref('stg_instance_names') }} using (instance, instance_id)
)

select
    instance_id,
    names.instance,
    names.named_at = max(names.named_at) over (partition by names.instance) as is_current,
    names.origin,
    names.path,
    features.* exclude (instance_id)
from names
inner join {{ ref('int_instances_measured') }} as features using (instance_id)
order by instance, instance_id
