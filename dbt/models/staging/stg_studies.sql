select study, definition, seed, landed_at, finished_at
from {{ source('raw', 'studies') }}
