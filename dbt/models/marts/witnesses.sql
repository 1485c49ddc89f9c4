select
    check_id,
    instance_id,
    unnest(witness, recursive := true)
from {{ ref('stg_verdicts') }}
