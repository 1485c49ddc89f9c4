select
    run_id,
    generate_subscripts(progress, 1) as position,
    unnest(progress, recursive := true)
from {{ ref('stg_runs') }}
