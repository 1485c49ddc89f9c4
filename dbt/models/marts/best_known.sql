select
    instance_id,
    public_name,
    family,
    best_known_cost,
    lower_bound,
    source
from {{ ref('int_public_instances_matched') }}
qualify row_number() over (partition by instance_id order by best_known_cost, public_name) = 1
order by instance_id
