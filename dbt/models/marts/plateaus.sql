select
    network_runs.network_id,
    plateaus.*
from {{ ref('stg_plateaus') }} as plateaus
inner join {{ ref('int_network_runs_listed') }} as network_runs using (run_id)
where {{ is_within_budget('plateaus', 'network_runs') }}
