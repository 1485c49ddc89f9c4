select distinct study, instance_id
from {{ ref('tuning_test_runs') }}
semi join {{ ref('tuning_runs') }} using (study, instance_id)
