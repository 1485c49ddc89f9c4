-- Each plateau but the first of its run is reached once: along an edge, or by a loop.
with counts as (
    select network_id, count(*) as sampled, 0 as contracted
    from {{ ref('plateaus') }}
    where position > 1
    group by all
    union all
    select network_id, 0, weight from {{ ref('fitness_edges') }}
    union all
    select network_id, 0, loops from {{ ref('fitness_nodes') }}
)

select network_id, sum(sampled) as sampled_transitions, sum(contracted) as contracted_transitions
from counts
group by all
having sampled_transitions <> contracted_transitions
