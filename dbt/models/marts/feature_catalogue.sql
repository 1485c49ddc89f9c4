-- A feature is a column whose `meta` gives an origin, and its meaning is that column's description.
{%- set scopes = {'instances': 'instance', 'networks': 'network', 'fitness_nodes': 'node'} %}

with documented (name, scope, origin, meaning) as (
    values
    {%- if execute %}
    {%- set comma = joiner(',') %}
    {%- for mart, scope in scopes.items() %}
    {%- for column in graph.nodes['model.cbctt.' ~ mart].columns.values() if column.config.meta.origin %}
        {{- comma() }}
        (
            '{{ column.name }}',
            '{{ column.config.meta.scope or scope }}',
            '{{ column.config.meta.origin }}',
            '{{ dbt.escape_single_quotes(column.description) }}'
        )
    {%- endfor %}
    {%- endfor %}
    {%- endif %}
)

select name as feature, scope, origin, meaning
from documented
where scope <> 'node'
union all
select
    name || '_p' || percentile,
    scope,
    origin,
    percentile || 'th percentile, over the nodes, of: ' || meaning
from documented
cross join unnest({{ percentiles() }}) as percentiles (percentile)
where scope = 'node'
order by scope, feature
