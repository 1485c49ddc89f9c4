"""The DuckDB file: raw schema, landing, loading, dbt and publishing. No solver."""
