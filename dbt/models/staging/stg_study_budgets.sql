select
    study,
    unnest(budgets, recursive := true)
from {{ source('raw', 'studies') }}
