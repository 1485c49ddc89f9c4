{# Whether a plateau was reached within a network's budget. The budget's last moment counts. #}
{% macro is_within_budget(plateau, network) -%}
    if(
        {{ network }}.budget_unit = 'seconds', {{ plateau }}.cpu_seconds, {{ plateau }}.iterations
    ) <= {{ network }}.budget
{%- endmacro %}
