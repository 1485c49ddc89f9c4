import numpy as np
import pandas as pd
import pytest

from cbctt.models.graph import graph_metrics


def frames(**networks):
    nodes = [(name, cost) for name, (costs, _) in networks.items() for cost in costs]
    edges = [(name, *edge) for name, (_, edges) in networks.items() for edge in edges]
    return (
        pd.DataFrame(nodes, columns=["network_id", "cost"]),
        pd.DataFrame(edges, columns=["network_id", "from_cost", "to_cost"]),
    )


def measure(costs, edges):
    return graph_metrics(*frames(n=(costs, edges))).iloc[0]


# A triangle with one side in both directions, a tail, and a node on its own.
KITE = ([1, 2, 3, 4, 9], [(1, 2), (2, 1), (2, 3), (3, 1), (4, 3)])


def test_a_network_worked_by_hand():
    metrics = measure(*KITE)
    assert metrics.components == 2
    assert metrics.transitivity == pytest.approx(3 / 5)
    out_degrees, in_degrees = [1, 2, 2, 1, 1], [1, 2, 2, 2, 2]
    assert metrics.degree_assortativity == pytest.approx(np.corrcoef(out_degrees, in_degrees)[0, 1])
    assert metrics.cost_assortativity == pytest.approx(np.corrcoef(np.array(KITE[1]).T)[0, 1])


def test_large_costs_lose_no_digits():
    shifted = measure(np.add(KITE[0], 10**9), np.add(KITE[1], 10**9))
    assert shifted.cost_assortativity == measure(*KITE).cost_assortativity


def test_a_lone_node_has_only_a_component():
    metrics = measure([5], [])
    assert metrics.components == 1
    assert metrics.drop(["network_id", "components"]).isna().all()


@pytest.mark.parametrize("spokes", [3, 7, 49])
def test_assortativity_is_undefined_when_one_end_never_varies(spokes):
    metrics = measure([*range(spokes), 1001], [(1001, cost) for cost in range(spokes)])
    assert metrics.transitivity == 0
    assert np.isnan([metrics.degree_assortativity, metrics.cost_assortativity]).all()


def test_row_order_and_other_networks_change_nothing():
    pairs = np.unique(np.random.default_rng(1).integers(60, size=(400, 2)), axis=0)
    network = (range(60), pairs[pairs[:, 0] != pairs[:, 1]])
    nodes, edges = frames(a=network, b=KITE)
    shuffled = graph_metrics(*(frame.sample(frac=1, random_state=2) for frame in (nodes, edges)))
    alone = graph_metrics(*frames(a=network))
    pd.testing.assert_frame_equal(shuffled[:1], alone, check_exact=True)


def test_no_network_gives_the_same_columns():
    assert graph_metrics(*frames()).dtypes.equals(graph_metrics(*frames(n=KITE)).dtypes)
