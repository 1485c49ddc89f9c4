"""The metrics of fitness networks that need a graph library."""

import math
from typing import NamedTuple

import igraph
import numpy as np
import pandas as pd
from numpy.typing import NDArray


class GraphMetrics(NamedTuple):
    """Edge weights play no part. A metric that is undefined for the network is NaN."""

    components: int
    transitivity: float
    degree_assortativity: float
    cost_assortativity: float


def graph_metrics(nodes: pd.DataFrame, edges: pd.DataFrame) -> pd.DataFrame:
    """One row per network: `network_id` and the fields of `GraphMetrics`.

    `nodes` has `network_id` and `cost`; `edges` has `network_id`, `from_cost` and `to_cost`,
    without loops. The order of their rows does not matter.
    """
    ends = edges[["from_cost", "to_cost"]].to_numpy(np.int64)
    edges_of = edges.groupby("network_id", observed=True).indices
    rows = [
        (network_id, *_measure(costs.to_numpy(np.int64), ends[edges_of.get(network_id, [])]))
        for network_id, costs in nodes.groupby("network_id", observed=True)["cost"]
    ]
    frame = pd.DataFrame(rows, columns=["network_id", *GraphMetrics._fields])
    return frame.astype({"network_id": "string", **GraphMetrics.__annotations__})


def _measure(costs: NDArray[np.int64], ends: NDArray[np.int64]) -> GraphMetrics:
    # Sorted, because rounding follows the order in which igraph adds things up.
    costs = np.sort(costs)
    arcs = np.searchsorted(costs, ends)
    arcs = arcs[np.lexsort(arcs.T)]
    graph = igraph.Graph(n=len(costs), edges=arcs, directed=True)
    # igraph subtracts squared means, which loses digits when costs are large and close together.
    levels = costs - costs[0]
    return GraphMetrics(
        components=len(graph.connected_components(mode="weak")),
        transitivity=graph.as_undirected(mode="collapse").transitivity_undirected(mode="nan"),
        degree_assortativity=_assortativity(
            graph, arcs, np.array(graph.outdegree()), np.array(graph.indegree())
        ),
        cost_assortativity=_assortativity(graph, arcs, levels, levels),
    )


def _assortativity(
    graph: igraph.Graph,
    arcs: NDArray[np.intp],
    at_start: NDArray[np.int64],
    at_end: NDArray[np.int64],
) -> float:
    """The correlation, over the edges, between a value of their start and one of their end."""
    # Checked on integers: rounding can turn igraph's 0 / 0 into any number.
    if not len(arcs) or not np.ptp(at_start[arcs[:, 0]]) or not np.ptp(at_end[arcs[:, 1]]):
        return math.nan
    return float(graph.assortativity(at_start.tolist(), at_end.tolist(), directed=True))
