select
    study,
    landed_at,
    unnest(checks, recursive := true)
from {{ source('raw', 'studies') }}
