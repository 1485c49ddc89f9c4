{# Describes the columns of a wide mart as `networks` and the feature catalogue describe them. #}
{% macro comment_on_features() %}
    {%- if execute %}
        {%- set described = run_query(
            "select column_name, comment from duckdb_columns() "
            ~ "where schema_name = 'marts' and table_name = 'networks' union all "
            ~ "select feature, meaning from marts.feature_catalogue where scope = 'node'"
        ) %}
        {%- for name, comment in described %}
            comment on column {{ this }}.{{ name }} is '{{ dbt.escape_single_quotes(comment) }}';
        {%- endfor %}
    {%- endif %}
{% endmacro %}
