{# Merges contracted plateaus into nodes, and puts each node in group A, B or C. #}
{% macro group_nodes(contracted) %}
-- Shares are compared as integers, so that exactly 1% and exactly 90% fall on the right side.
with nodes as (
    select
        network_id,
        cost,
        sum(plateaus)::bigint as plateaus,
        sum(size)::bigint as size,
        coalesce(sum(plateaus) filter (previous_cost = cost), 0)::bigint as loops
    from {{ contracted }}
    where {{ is_new_network() }}
    group by all
),

ranked as (
    select
        *,
        row_number() over by_cost as place,
        100 * plateaus >= sum(plateaus) over network as is_common,
        10 * (sum(plateaus) over by_cost - plateaus) < 9 * sum(plateaus) over network
            as is_needed_for_90_percent
    from nodes
    window
        network as (partition by network_id),
        by_cost as (partition by network_id order by cost)
),

after_a as (
    select
        *,
        greatest(11, min(place) filter (is_common) over (partition by network_id)) as first_of_b
    from ranked
),

after_b as (
    select
        *,
        min(place) filter (place >= first_of_b and not is_common) over (partition by network_id)
            as next_rare
    from after_a
)

select
    network_id,
    cost,
    plateaus,
    size,
    loops,
    next_rare is not distinct from first_of_b as is_group_b_fallback,
    case
        when place < first_of_b then 'A'
        when place = first_of_b or next_rare is null or place < next_rare then 'B'
        when is_group_b_fallback and is_needed_for_90_percent then 'B'
        else 'C'
    end as fitness_group
from after_b
{% endmacro %}
