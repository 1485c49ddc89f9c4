-- This reads staging alone, so that `predict` has few models to build.
select
    listed.study,
    runs.instance_id,
    listed.run_index,
    runs.run_id,
    runs.algorithm || '_' || row_number() over (
        partition by listed.study, runs.instance_id, runs.algorithm order by listed.run_index
    ) as probe_run,
    runs.kind,
    runs.algorithm,
    runs.algorithm_version,
    runs.seed,
    runs.budget as iterations,
    runs.cost,
    runs.cpu_seconds
from {{ ref('stg_study_runs') }} as listed
inner join {{ ref('stg_runs') }} as runs using (run_id)
where listed.role = 'probe'
order by all
