"""A fitness network, as GraphML."""

from duckdb import DuckDBPyConnection

from cbctt.flows.exporting.selection import Filters, Selection, find_table, missing, unknown
from cbctt.report.graphml import render_network

LONGEST_BUDGET = "qualify budget = max(budget) over (partition by study, instance, sampler)"


def format_network(connection: DuckDBPyConnection, name: str | None, filters: Filters) -> str:
    """The network with this id, or this instance's at the longest budget that the filters allow."""
    networks = _named(find_table(connection, "marts.networks").where(filters), name)
    [network] = networks.of_one("study").of_one("sampler").records(LONGEST_BUDGET)
    nodes, edges = (
        connection.sql(
            f"select * exclude (network_id) from marts.{mart} where network_id = ? order by all",
            params=[network["network_id"]],
        ).to_arrow_table()
        for mart in ("fitness_nodes", "fitness_edges")
    )
    return render_network(network, nodes.to_pylist(), edges.to_pylist())


def _named(networks: Selection, name: str | None) -> Selection:
    instances = networks.values("instance")
    if name is None and len(instances) == 1:
        return networks
    for column in ("instance", "network_id"):
        if name is not None and name in networks.values(column):
            return networks.where({column: [name]})
    if name is None:
        raise missing("an instance or a network_id", instances)
    raise unknown("there is no network of", name, instances)
