select
    checks.study,
    checks.instance,
    verdicts.instance_id,
    checks.origin,
    checks.fold,
    verdicts.verdict,
    verdicts.reason,
    verdicts.method,
    verdicts.is_settled_by_counting,
    verdicts.is_constructed,
    verdicts.cpu_seconds,
    check_id
from {{ ref('stg_study_checks') }} as checks
inner join {{ ref('stg_verdicts') }} as verdicts using (check_id)
order by study, origin desc, instance
