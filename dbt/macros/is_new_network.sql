{# Whether a row's network is missing from the incremental model that is being built. #}
{% macro is_new_network() -%}
    {%- if is_incremental() -%}
        network_id not in (select distinct network_id from {{ this }})
    {%- else -%}
        true
    {%- endif -%}
{%- endmacro %}
