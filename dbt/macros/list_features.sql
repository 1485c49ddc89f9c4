{# A row per network and feature: each column of `networks`, and the percentiles over its nodes. #}
{% macro list_features(networks, fitness_nodes) %}
with network_features as (
    select network_id, feature, value
    from (select network_id, columns(* exclude (network_id))::double from {{ networks }})
    unpivot include nulls (value for feature in (columns(* exclude (network_id))))
),

-- A list of percentiles for each node metric; NULL for a network without nodes.
distributions as (
    select
        network_id
        {%- for metric in node_metrics() %},
        quantile_cont(
            nodes.{{ metric }}::double, list_transform({{ percentiles() }}, lambda p: p / 100)
        ) as {{ metric }}
        {%- endfor %}
    from {{ networks }}
    left join {{ fitness_nodes }} as nodes using (network_id)
    group by network_id
),

node_features as (
    select
        network_id,
        metric || '_p' || unnest({{ percentiles() }}) as feature,
        unnest(quantiles) as value
    from distributions
    unpivot include nulls (quantiles for metric in (columns(* exclude (network_id))))
)

select * from network_features
union all
select * from node_features
{% endmacro %}
