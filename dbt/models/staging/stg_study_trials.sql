select
    study,
    unnest(trials, max_depth := 2)
from {{ source('raw', 'studies') }}
