select
    network_id,
    previous_cost as from_cost,
    cost as to_cost,
    plateaus as weight
from {{ ref('int_plateaus_contracted') }}
where previous_cost <> cost and {{ is_new_network() }}
