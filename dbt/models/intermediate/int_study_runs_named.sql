{{ config(materialized='view') }}

-- One row per study, instance name, role and run that exists. Twins repeat the runs they share.
select
    listed.study,
    instances.instance,
    listed.role,
    listed.run_index,
    runs.*
from {{ ref('stg_study_runs') }} as listed
inner join {{ ref('study_instances') }} as instances using (study, instance_id)
inner join {{ ref('runs') }} as runs using (run_id)
