select
    study,
    unnest(tests::struct(arm varchar, run_id varchar)[], recursive := true)
from {{ source('raw', 'studies') }}
