-- In order of cost, a network's nodes read A…AB…BC…C, with at least ten in A if any are in B.
select
    network_id,
    string_agg(coalesce(fitness_group, '?'), '' order by cost) as groups_by_cost
from {{ ref('fitness_nodes') }}
group by network_id
having not regexp_full_match(groups_by_cost, 'A+|A{10,}B+C*')
