"""Reads every table and view of a workspace with a DuckDB 1 client, as BI drivers embed."""

import duckdb

assert duckdb.__version__.startswith("1."), duckdb.__version__
for database in ("warehouse.duckdb", "dashboard.duckdb"):
    with duckdb.connect(database, read_only=True) as connection:
        listed = connection.sql("select table_schema, table_name from information_schema.tables")
        relations = listed.fetchall()
        assert ("marts", "solver_runs") in relations
        for schema, name in relations:
            connection.sql(f'from {schema}."{name}" limit 5').fetchall()
        print(f"{database}: DuckDB {duckdb.__version__} reads all {len(relations)} relations")
