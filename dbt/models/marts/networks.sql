with totals as (
    {{ total_nodes(ref('int_networks_identified'), ref('fitness_nodes')) }}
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
