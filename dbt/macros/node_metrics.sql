{# The percentiles over a network's nodes that each node metric gives. #}
{% macro percentiles() %}
    {{ return([10, 25, 50, 75, 90]) }}
{% endmacro %}

{# The 18 ways to count a node's edges: what to count, in which direction, with which nodes. #}
{% macro edge_metrics() %}
    {% set metrics = [] %}
    {% for measure in ['degree', 'weight'] %}
        {% for direction in ['all', 'in', 'out'] %}
            {% for other_end in ['any', 'better', 'worse'] %}
                {% do metrics.append({
                    'name': [measure, direction, other_end] | join('_'),
                    'measure': measure,
                    'direction': direction,
                    'other_end': other_end,
                }) %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {{ return(metrics) }}
{% endmacro %}

{# The columns of fitness_nodes whose percentiles are features. #}
{% macro node_metrics() %}
    {{ return(['plateaus', 'size', 'cost', 'loops'] + edge_metrics() | map(attribute='name') | list) }}
{% endmacro %}

{# Gives each node its metrics. #}
{% macro measure_nodes(grouped_nodes, fitness_edges) %}
with edges as not materialized (
    select * from {{ fitness_edges }}
    where {{ is_new_network() }}
),

-- Each edge as its two nodes see it.
ends as (
    select network_id, from_cost as cost, 'out' as direction, to_cost as other_cost, weight
    from edges
    union all
    select network_id, to_cost as cost, 'in' as direction, from_cost as other_cost, weight
    from edges
),

tallies as (
    select
        network_id,
        cost,
        direction,
        if(other_cost < cost, 'better', 'worse') as other_end,
        count(*) as degree,
        sum(weight) as weight
    from ends
    group by all
),

metrics as (
    select
        network_id,
        cost
        {%- for metric in edge_metrics() %},
        sum({{ metric.measure }}) filter (
            '{{ metric.direction }}' in ('all', direction)
            and '{{ metric.other_end }}' in ('any', other_end)
        ) as {{ metric.name }}
        {%- endfor %}
    from tallies
    group by all
)

select
    network_id,
    cost,
    nodes.plateaus,
    nodes.size,
    nodes.loops,
    metrics.degree_out_better is null as is_sink,
    nodes.fitness_group
    {%- for metric in edge_metrics() %},
    coalesce(metrics.{{ metric.name }}, 0)::bigint as {{ metric.name }}
    {%- endfor %}
from {{ grouped_nodes }} as nodes
left join metrics using (network_id, cost)
where {{ is_new_network() }}
order by network_id, cost
{% endmacro %}
