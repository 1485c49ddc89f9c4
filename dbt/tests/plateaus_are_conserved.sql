-- The contraction neither loses nor invents a plateau, or a timetable accepted on one.
with sampled as (
    select network_id, count(*) as plateaus, sum(size) as size
    from {{ ref('plateaus') }}
    group by all
),

contracted as (
    select network_id, sum(plateaus) as plateaus, sum(size) as size
    from {{ ref('fitness_nodes') }}
    group by all
)

select
    network_id,
    sampled.plateaus as sampled_plateaus,
    contracted.plateaus as contracted_plateaus,
    sampled.size as sampled_size,
    contracted.size as contracted_size
from sampled
full join contracted using (network_id)
where sampled.plateaus is distinct from contracted.plateaus
    or sampled.size is distinct from contracted.size
