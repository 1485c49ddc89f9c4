select * from {{ source('raw', 'plateaus') }}
