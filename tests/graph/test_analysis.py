"""Communities and centralities, against NetworkX."""

import networkx as nx
import polars as pl
import pytest

from newsgraph import NewsgraphError
from newsgraph.graph.analysis import node_measures


def frame(graph):
    rows = [(f"n{a:03}", f"n{b:03}", weight) for a, b, weight in graph.edges(data="weight", default=1)]
    return pl.DataFrame(rows, schema=["source", "target", "count"], orient="row")


@pytest.fixture
def club():
    return nx.disjoint_union(nx.karate_club_graph(), nx.path_graph(40))


def test_centralities_agree_with_networkx(club):
    found = node_measures(frame(club), betweenness=1000)
    expected = {
        "degree": dict(club.degree),
        "strength": dict(club.degree(weight="weight")),
        "pagerank": nx.pagerank(club, tol=1e-12, max_iter=1000),
        "betweenness": nx.betweenness_centrality(club),
    }
    for name, values in expected.items():
        assert found[name].to_list() == pytest.approx([values[node] for node in sorted(club)], abs=1e-8)


def test_a_sample_estimates_betweenness():
    graph = nx.barabasi_albert_graph(300, 2, seed=1)
    estimate = node_measures(frame(graph), betweenness=150)["betweenness"]
    assert estimate.max() == pytest.approx(max(nx.betweenness_centrality(graph).values()), rel=0.2)


def test_planted_communities_are_found_largest_first():
    graph = nx.random_partition_graph([10, 30, 20], 0.8, 0.01, seed=1)
    assert node_measures(frame(graph))["community"].to_list() == [2] * 10 + [0] * 30 + [1] * 20


def test_the_seed_decides_and_not_the_order_of_the_edges():
    edges = frame(nx.gnm_random_graph(200, 800, seed=1))
    turned = edges.sample(fraction=1, shuffle=True, seed=1).rename({"source": "target", "target": "source"})
    assert node_measures(edges, seed=3).equals(node_measures(turned, seed=3))
    assert not node_measures(edges, seed=3).equals(node_measures(edges, seed=4))


def test_no_edges_no_nodes(club):
    assert node_measures(frame(club).clear(), betweenness=5).is_empty()


@pytest.mark.parametrize(("weight", "message"), [("nope", "needs a 'nope'"), ("source", "above 0")])
def test_bad_weights_are_refused(club, weight, message):
    with pytest.raises(NewsgraphError, match=message):
        node_measures(frame(club), weight=weight)
