select
    study,
    unnest(runs, recursive := true)
from {{ source('raw', 'studies') }}
