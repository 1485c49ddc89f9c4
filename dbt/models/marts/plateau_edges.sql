select
    network_id,
    run_id,
    lag(position) over run as from_position,
    position as to_position,
    lag(cost) over run as from_cost,
    cost as to_cost
from {{ ref('plateaus') }}
window run as (partition by network_id, run_id order by position)
qualify from_position is not null
