select * exclude (timetable, progress)
from {{ ref('stg_runs') }}
order by run_id
