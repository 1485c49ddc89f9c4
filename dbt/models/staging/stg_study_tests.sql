select
    study,
    unnest(tests, recursive := true)
from {{ source('raw', 'studies') }}
