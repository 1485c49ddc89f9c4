{# The edges between different costs, with their weights. #}
{% macro link_nodes(contracted) %}
select
    network_id,
    previous_cost as from_cost,
    cost as to_cost,
    plateaus as weight
from {{ contracted }}
where previous_cost <> cost and {{ is_new_network() }}
{% endmacro %}
