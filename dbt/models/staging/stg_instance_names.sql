select * from {{ source('raw', 'instance_names') }}
