"""The graph functions on plain data."""

import networkx as nx
import pandas as pd
import polars as pl
import pytest
from scipy.sparse import coo_array

from newsgraph import NewsgraphError
from newsgraph.graph.plain import cooccurrence_edges, neighbour_overlap, node_measures, to_networkx

DOCUMENTS = [["Ann", "Bo", "Ann"]] * 12 + [["Bo", "Cy"]] * 9 + [["Di"], []] * 40


@pytest.mark.parametrize(
    "documents",
    [
        DOCUMENTS,
        dict(enumerate(map(set, DOCUMENTS))),
        pl.Series(DOCUMENTS),
        pd.Series(DOCUMENTS),
        iter(DOCUMENTS),
    ],
    ids=type,
)
def test_documents_come_in_any_collection(documents):
    edges = cooccurrence_edges(documents, test="fisher")
    assert edges["source", "target", "count"].rows() == [("Ann", "Bo", 12), ("Bo", "Cy", 9)]
    assert edges["expected"][0] == pytest.approx(12 * 21 / 101)


def test_a_sparse_matrix_counts_presence_only():
    matrix = coo_array([[3, 1, 0]] * 9 + [[0, 0, 2]] * 9)
    assert cooccurrence_edges(matrix)["source", "target", "count"].rows() == [(0, 1, 9)]


@pytest.mark.parametrize("documents", [[], [[]], [None, [None]]])
def test_no_names_no_edges(documents):
    assert cooccurrence_edges(documents).is_empty()


@pytest.mark.parametrize(
    "documents", [["Ann met Bo"], pl.DataFrame({"name": ["Ann"]}), pd.DataFrame({"name": ["Ann"]})]
)
def test_text_is_not_taken_for_a_list_of_letters(documents):
    with pytest.raises(NewsgraphError, match="collection of names"):
        cooccurrence_edges(documents)


@pytest.mark.parametrize("convert", [pl.DataFrame.clone, pl.DataFrame.to_pandas])
def test_edges_go_on_to_measures_and_networkx(convert):
    edges = convert(cooccurrence_edges(DOCUMENTS))
    graph = to_networkx(edges, node_measures(edges))
    assert nx.get_node_attributes(graph, "strength") == {"Ann": 12, "Bo": 21, "Cy": 9}
    assert graph.edges["Cy", "Bo"]["count"] == 9
    assert neighbour_overlap(edges).rows() == [("Ann", "Bo", 0, 0), ("Ann", "Cy", 1, 1), ("Bo", "Cy", 0, 0)]
    assert sorted(to_networkx(edges)) == ["Ann", "Bo", "Cy"]
