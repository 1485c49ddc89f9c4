select * from {{ source('raw', 'instances') }}
