select distinct study, instance, instance_id
from {{ ref('stg_study_instances') }}
order by all
