select
    study,
    unnest(instances, recursive := true)
from {{ source('raw', 'studies') }}
