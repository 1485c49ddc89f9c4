-- No instance is proved infeasible and also has a timetable, from any check or run.
with solved as (
    select instance_id from {{ ref('feasibility') }} where verdict = 'feasible'
    union
    select instance_id from {{ ref('runs') }} where is_feasible
)

select study, instance, instance_id, reason
from {{ ref('feasibility') }}
semi join solved using (instance_id)
where verdict = 'infeasible'
