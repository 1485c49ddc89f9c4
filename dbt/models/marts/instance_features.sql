with named as (
    select instance_id, columns(* exclude (instance_id))::double
    from {{ ref('int_instances_measured') }}
    where instance_id in (select instance_id from {{ ref('instances') }})
)

select instance_id, feature, value
from named
unpivot include nulls (value for feature in (columns(* exclude (instance_id))))
order by all
