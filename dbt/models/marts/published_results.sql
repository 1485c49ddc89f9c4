select matched.instance_id, costs.*
from {{ ref('int_public_instances_matched') }} as matched
inner join {{ ref('published_costs') }} as costs using (public_name)
order by all
