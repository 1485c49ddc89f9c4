"""One row per network that has a node, with the metrics that come from igraph."""

from typing import Any

import pandas as pd

from cbctt.models.graph import graph_metrics

# Only this many networks are in memory at a time.
BATCH = 16


def model(dbt: Any, session: Any) -> pd.DataFrame:
    nodes = dbt.ref("fitness_nodes").select("network_id, cost")
    edges = dbt.ref("fitness_edges").select("network_id, from_cost, to_cost")
    networks = nodes.select("network_id").distinct()
    if dbt.is_incremental:
        networks = networks.except_(session.sql(f"select network_id from {dbt.this}"))
    ids = networks.order("network_id").to_arrow_table()

    # With no new network, one empty batch gives the columns their types.
    batches = (session.from_arrow(ids[at : at + BATCH]) for at in range(0, len(ids) or 1, BATCH))
    return pd.concat(
        graph_metrics(
            nodes.join(batch, "network_id", "semi").df(),
            edges.join(batch, "network_id", "semi").df(),
        )
        for batch in batches
    )
