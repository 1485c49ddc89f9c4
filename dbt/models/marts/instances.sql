select
    instance_id,
    names.instance,
    names.named_at = max(names.named_at) over (partition by names.instance) as is_current,
    names.path,
    features.* exclude (instance_id)
from {{ ref('stg_instance_names') }} as names
inner join {{ ref('int_instances_measured') }} as features using (instance_id)
order by instance, instance_id
