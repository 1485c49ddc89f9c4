with runs as (
    select study, count(*) as planned_runs, count(runs.run_id) as finished_runs
    from {{ ref('stg_study_runs') }} as listed
    left join {{ ref('runs') }} as runs on listed.run_id = runs.run_id
    group by study
),

checks as (
    select study, count(*) as planned_checks, count(verdicts.check_id) as finished_checks
    from {{ ref('stg_study_checks') }} as listed
    left join {{ ref('stg_verdicts') }} as verdicts on listed.check_id = verdicts.check_id
    group by study
)

select
    study,
    studies.seed,
    coalesce(runs.planned_runs, 0) as planned_runs,
    coalesce(runs.finished_runs, 0) as finished_runs,
    coalesce(checks.planned_checks, 0) as planned_checks,
    coalesce(checks.finished_checks, 0) as finished_checks,
    studies.landed_at as started_at,
    studies.finished_at,
    studies.definition
from {{ ref('stg_studies') }} as studies
left join runs using (study)
left join checks using (study)
