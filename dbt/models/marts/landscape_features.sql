with networks as (
    select * exclude (
        study, instance, instance_id, sampler, budget, budget_unit,
        runs, sampling_cpu_seconds, is_group_b_fallback
    )
    from {{ ref('networks') }}
    where {{ is_new_network() }}
),

features as (
    {{ list_features('networks', ref('fitness_nodes')) }}
)

select * from features
order by network_id, feature
