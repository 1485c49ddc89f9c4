"""One row per network that has a node, with the metrics that come from igraph."""

from typing import Any

# Only this many networks are in memory at a time.
BATCH = 16


def model(dbt: Any, session: Any) -> Any:
    # A Python model does not take its materialization from dbt_project.yml.
    dbt.config(materialized="incremental")
    nodes = dbt.ref("fitness_nodes").select("network_id, cost")
    edges = dbt.ref("fitness_edges").select("network_id, from_cost, to_cost")
    networks = nodes.select("network_id").distinct()
    if dbt.is_incremental:
        measured = session.sql(f"from {dbt.this}")
        networks = networks.except_(measured.select("network_id"))
        if not len(networks):
            return measured.limit(0)

    # Imported late, so that a build with no new network does not wait for them.
    import pandas as pd

    from cbctt.models.graph import graph_metrics

    # On a first build without networks, one empty batch gives the columns their types.
    ids = networks.order("network_id").to_arrow_table()
    batches = (session.from_arrow(ids[at : at + BATCH]) for at in range(0, len(ids) or 1, BATCH))
    return pd.concat(
        graph_metrics(
            nodes.join(batch, "network_id", "semi").df(),
            edges.join(batch, "network_id", "semi").df(),
        )
        for batch in batches
    )
