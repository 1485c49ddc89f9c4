{#
    Whether a plateau was reached within a network's budget. The budget's last moment counts.
    This ends up in a view, where DuckDB 1 clients cannot read a stored `if()`.
#}
{% macro is_within_budget(plateau, network) -%}
    case
        when {{ network }}.budget_unit = 'seconds' then {{ plateau }}.cpu_seconds
        else {{ plateau }}.iterations
    end <= {{ network }}.budget
{%- endmacro %}
