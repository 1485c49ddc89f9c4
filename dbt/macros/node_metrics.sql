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
