"""How far the neighbours of two nodes overlap."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, eye_array

from newsgraph.arrays import Floats, Indices
from newsgraph.graph.counts import incidence, product_blocks, shared_columns, upper_triangle


def adjacency(edges: pl.DataFrame, n: int) -> csr_array:
    """The symmetric 0/1 matrix of a graph on nodes 0 to ``n - 1``, from its ``source`` and ``target``."""
    source, target = edges["source"].to_numpy(), edges["target"].to_numpy()
    return incidence(np.concatenate([source, target]), np.concatenate([target, source]), (n, n))


def two_hop_blocks(graph: csr_array) -> Iterator[tuple[Indices, Indices]]:
    """:func:`two_hop_pairs`, a few million at a time: one hub of degree d alone makes d² / 2 of them."""
    within_one = csr_array(graph + eye_array(graph.shape[0], dtype=np.int32, format="csr"))
    for first, block in product_blocks(graph, within_one):
        yield upper_triangle(block, first)[:2]


def two_hop_pairs(graph: csr_array) -> tuple[Indices, Indices]:
    """Every pair ``a < b`` of nodes that are adjacent or share a neighbour, in order."""
    a, b = zip((np.empty(0, np.int32),) * 2, *two_hop_blocks(graph), strict=True)
    return np.concatenate(a), np.concatenate(b)


def jaccard(graph: csr_array, a: ArrayLike, b: ArrayLike) -> Floats:
    """For each pair, the neighbours of both over the neighbours of either; 0 if neither has any."""
    return _overlap(graph, np.ones(graph.shape[0]), a, b)


def adar(graph: csr_array, a: ArrayLike, b: ArrayLike) -> Floats:
    """:func:`jaccard` with each neighbour weighed by ``1 / ln(degree)``, so that hubs say little.

    That weight is undefined at degree 1. Such a node weighs the same as one of degree 2, which is the
    most that a shared neighbour can weigh.
    """
    return _overlap(graph, 1 / np.log(np.maximum(np.diff(graph.indptr), 2)), a, b)


def _overlap(graph: csr_array, weight: Floats, a: ArrayLike, b: ArrayLike) -> Floats:
    a, b = np.asarray(a, np.int64), np.asarray(b, np.int64)
    shared = shared_columns(graph, a, b, weight)
    total = graph @ weight
    either = total[a] + total[b] - shared
    return np.asarray(np.divide(shared, either, out=np.zeros(len(a)), where=either > 0).clip(max=1))
