from collections import defaultdict

import pytest

from cbctt.warehouse.query import query
from tests.dbt import naive_twin, sample


@pytest.fixture(scope="module")
def twins(built):
    """The naive twin of each network, by its id."""
    keys = "select study, instance, sampler, budget, network_id from marts.networks"
    ids = {row[:4]: row[4] for row in query(built, keys)[1]}
    finished = {run.run_id: run for run in sample.RUNS}
    twins = {}
    for study in sample.STUDIES:
        runs = [finished[run.run_id] for run in study.runs if run.run_id in finished]
        for name, instance_id, *_ in study.instances:
            for budget in study.budgets if name != "refuted" else []:
                traces = [
                    naive_twin.cut(run, budget)
                    for run in runs
                    if (run.instance_id, run.algorithm) == (instance_id, budget.sampler)
                ]
                network_id = ids.pop((study.study, name, budget.sampler, budget.budget))
                twins[network_id] = naive_twin.Network(traces)
    assert not ids
    return twins


def nested(rows):
    found = defaultdict(dict)
    for outer, *inner, value in rows:
        found[outer][inner[0] if len(inner) == 1 else tuple(inner)] = value
    return found


def test_the_sample_reaches_every_kind_of_network(twins):
    kinds = {("".join(sorted(set(t.group.values()))), t.is_fallback) for t in twins.values()}
    assert kinds >= {("", False), ("A", False), ("AB", False), ("ABC", False), ("ABC", True)}
    assert any(list(twin.group.values()).count("A") > 10 for twin in twins.values())
    assert any(twin.components() > 1 for twin in twins.values())


def test_every_landscape_feature_equals_its_twin(twins, rows):
    stored = nested(rows("select network_id, feature, value from marts.landscape_features"))
    assert stored.keys() == twins.keys()
    for network_id, twin in twins.items():
        assert stored[network_id] == pytest.approx(twin.features(), abs=1e-9)


def test_every_node_equals_its_twin(twins, built):
    columns, nodes = query(built, "from marts.fitness_nodes")
    stored = {row[:2]: dict(zip(columns[1:], row[1:], strict=True)) for row in nodes}
    assert stored == {
        (network_id, cost): metrics
        | {"is_sink": cost in twin.sinks, "fitness_group": twin.group[cost]}
        for network_id, twin in twins.items()
        for cost, metrics in twin.metrics.items()
    }


def test_edges_and_flags_equal_their_twins(twins, rows):
    edges = nested(rows("select network_id, from_cost, to_cost, weight from marts.fitness_edges"))
    steps = nested(
        rows(
            "select network_id, from_cost, to_cost, count(*) from marts.plateau_edges group by all"
        )
    )
    flags = dict(rows("select network_id, is_group_b_fallback from marts.networks"))
    for network_id, twin in twins.items():
        assert edges[network_id] == twin.edges
        assert steps[network_id] == twin.steps
        assert flags[network_id] == twin.is_fallback


def test_every_feature_of_a_named_instance_equals_its_twin(rows):
    stored = nested(rows("select instance_id, feature, value from marts.instance_features"))
    assert stored == {
        row["instance_id"]: pytest.approx(naive_twin.instance_features(row))
        for row in sample.INSTANCES
        if row["instance_id"] != "unnamed"
    }


def test_the_catalogue_lists_exactly_the_features_computed(rows):
    listed = rows("select feature, scope = 'instance' from marts.feature_catalogue order by all")
    assert listed == rows("""
        select feature, true from marts.instance_features
        union select feature, false from marts.landscape_features
        order by all
    """)
    scopes = dict(rows("select scope, count(*) from marts.feature_catalogue group by all"))
    assert scopes == {"instance": 29, "node": 22 * 5, "group": 8, "network": 9}
    origins = rows("select distinct origin from marts.feature_catalogue order by all")
    assert origins == [("extension",), ("inferred",), ("paper",)]
