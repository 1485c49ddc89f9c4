{%- set parts = {'': 'true', 'group_a_': "fitness_group = 'A'", 'group_b_': "fitness_group = 'B'"} -%}

-- The left join gives a network without a plateau its row: counts of 0, and no means.
with totals as (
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
    from {{ ref('int_networks_identified') }}
    left join {{ ref('fitness_nodes') }} as nodes using (network_id)
    group by all
)

select
    network_id,
    networks.study,
    networks.instance,
    networks.instance_id,
    networks.sampler,
    networks.budget,
    networks.budget_unit,
    len(networks.run_ids) as runs,
    networks.sampling_cpu_seconds,
    network_id in (
        select network_id from {{ ref('int_nodes_grouped') }} where is_group_b_fallback
    ) as is_group_b_fallback,
    totals.* exclude (network_id),
    coalesce(graphs.components, 0) as components,
    graphs.transitivity,
    graphs.degree_assortativity,
    graphs.cost_assortativity
from {{ ref('int_networks_identified') }} as networks
inner join totals using (network_id)
left join {{ ref('int_graphs_measured') }} as graphs using (network_id)
order by study, instance, sampler, budget, network_id
