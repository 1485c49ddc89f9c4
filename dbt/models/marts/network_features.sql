{{ config(post_hook='{{ comment_on_features() }}') }}
-- depends_on: {{ ref('feature_catalogue') }}

select
    networks.*
    {%- for metric in node_metrics() %}{% for percentile in percentiles() %},
    features.{{ metric }}_p{{ percentile }}
    {%- endfor %}{% endfor %}
from {{ ref('networks') }} as networks
left join (
    from {{ ref('landscape_features') }}
    pivot (any_value(value) for feature in (
        {%- set comma = joiner(', ') %}
        {% for metric in node_metrics() %}{% for percentile in percentiles() -%}
            {{ comma() }}'{{ metric }}_p{{ percentile }}'
        {%- endfor %}{% endfor %}
    ))
) as features using (network_id)
order by study, instance, sampler, budget, network_id
