{# The counts and mean costs of each network and of its groups A and B. #}
{% macro total_nodes(networks, fitness_nodes) %}
{%- set parts = {'': 'true', 'group_a_': "fitness_group = 'A'", 'group_b_': "fitness_group = 'B'"} %}
-- The left join gives a network without a plateau its row: counts of 0, and no means.
select
    network_id,
    coalesce(sum(nodes.degree_out_any), 0)::bigint as edges
    {%- for prefix, is_part in parts.items() %},
    sum(nodes.cost * nodes.plateaus) filter ({{ is_part }})
        / sum(nodes.plateaus) filter ({{ is_part }}) as {{ prefix }}mean_cost,
    coalesce(sum(nodes.plateaus) filter ({{ is_part }}), 0)::bigint as {{ prefix }}plateaus,
    count(nodes.cost) filter ({{ is_part }}) as {{ prefix }}nodes,
    count(nodes.cost) filter ({{ is_part }} and nodes.is_sink) as {{ prefix }}sinks
    {%- endfor %}
from {{ networks }}
left join {{ fitness_nodes }} as nodes using (network_id)
group by all
{% endmacro %}
