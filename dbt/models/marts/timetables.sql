select
    run_id,
    unnest(timetable, recursive := true)
from {{ ref('stg_runs') }}
