"""Communities and centralities. The results depend on the seed, never on the order of the edges."""

from __future__ import annotations

import graspologic_native
import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from newsgraph.arrays import Floats
from newsgraph.errors import NewsgraphError
from newsgraph.graph.counts import BLOCK

DAMPING = 0.85


def node_measures(
    edges: pl.DataFrame,
    *,
    weight: str | None = "count",
    seed: int = 0,
    resolution: float = 1.0,
    betweenness: int = 0,
) -> pl.DataFrame:
    """``id, degree, strength, pagerank, community`` for every node that has an edge, in order of id.

    :func:`newsgraph.graph.plain.node_measures` describes the arguments.
    """
    if not 0 < resolution < np.inf:
        raise NewsgraphError("The resolution must be a number above 0.")
    if not (0 <= seed < 2**32 and 0 <= betweenness < 2**32):
        raise NewsgraphError(f"The seed and betweenness must be whole numbers from 0 to {2**32 - 1:,}.")
    ids, graph = weighted_adjacency(edges, weight)
    measures = {
        "id": ids,
        "degree": np.diff(graph.indptr).astype(np.int64),
        "strength": graph.sum(axis=1),
        "pagerank": pagerank(graph),
        "community": communities(graph, seed, resolution),
    }
    if betweenness:
        measures["betweenness"] = sampled_betweenness(graph, betweenness, seed)
    return pl.DataFrame(measures)


def weighted_adjacency(edges: pl.DataFrame, weight: str | None) -> tuple[pl.Series, csr_array]:
    """The sorted ids of the nodes, and the symmetric matrix of weights in that order."""
    require_columns(edges, ["source", "target", weight] if weight else ["source", "target"])
    weights = edges[weight].cast(pl.Float64, strict=False).to_numpy() if weight else np.ones(edges.height)
    if not (np.isfinite(weights) & (weights > 0)).all():
        raise NewsgraphError(f"The weights in {weight!r} must be numbers above 0.")
    ids, rows = numbered(pl.concat([edges["source"], edges["target"]]))
    return ids, csr_array((np.tile(weights, 2), (rows, np.roll(rows, edges.height))), shape=(len(ids),) * 2)


def require_columns(table: pl.DataFrame, names: list[str]) -> None:
    for name in names:
        if name not in table.columns or table[name].has_nulls():
            raise NewsgraphError(f"Every row needs a {name!r}. The columns are: {', '.join(table.columns)}.")


def numbered(values: pl.Series) -> tuple[pl.Series, NDArray[np.int32]]:
    """The distinct values, sorted, and the position among them of each value."""
    ids = values.unique().sort()
    if ids.is_empty():
        return ids, np.empty(0, np.int32)
    return ids, values.replace_strict(
        ids, pl.int_range(len(ids), eager=True), return_dtype=pl.Int32
    ).to_numpy()


def communities(graph: csr_array, seed: int, resolution: float) -> NDArray[np.int64]:
    """Each node's community by the Leiden method, which maximises modularity; the largest is number 0."""
    n = graph.shape[0]
    if not n:
        return np.empty(0, np.int64)
    _, found = graspologic_native.leiden_csr(
        graph.indptr.astype(np.int64),
        graph.indices.astype(np.int32),
        graph.data,
        n,
        resolution=resolution,
        iterations=2,
        seed=seed,
    )
    _, first, label, size = np.unique(
        [found[node] for node in range(n)], return_index=True, return_inverse=True, return_counts=True
    )
    return np.argsort(np.lexsort((first, -size)))[label]


def pagerank(graph: csr_array) -> Floats:
    """The share of its time that a walker spends at each node, following edges by their weight.

    At each step it jumps to any node at all with probability ``1 - DAMPING``.
    """
    strength = graph.sum(axis=1)
    rank = uniform = np.ones(graph.shape[0]) / max(graph.shape[0], 1)
    while True:
        rank, before = DAMPING * (graph @ (rank / strength)) + (1 - DAMPING) * uniform, rank
        if np.abs(rank - before).sum() < 1e-9:
            return np.asarray(rank)


def sampled_betweenness(graph: csr_array, samples: int, seed: int) -> Floats:
    """The share of shortest paths, in hops, between other nodes that pass through each node.

    This is Brandes's algorithm from a sample of starting nodes, many of them in each matrix product.
    """
    n = graph.shape[0]
    links = csr_array((np.ones(graph.nnz), graph.indices, graph.indptr), shape=graph.shape)
    starts = np.random.default_rng(seed).permutation(n)[:samples]
    total = np.zeros(n)
    width = max(1, min(64, BLOCK // max(n, 1)))
    for first in range(0, len(starts), width):
        total += _dependencies(links, starts[first : first + width])
    return total * n / max(len(starts) * (n - 1) * (n - 2), 1)


def _dependencies(links: csr_array, starts: NDArray[np.int64]) -> Floats:
    paths = np.zeros((links.shape[0], len(starts)))
    paths[starts, np.arange(len(starts))] = 1
    depth = np.where(paths > 0, 0, -1)
    levels = [starts]
    while len(rows := levels[-1]):
        reached = (links[rows].T @ (paths[rows] * (depth[rows] == len(levels) - 1))) * (depth < 0)
        depth[reached > 0] = len(levels)
        paths += reached
        levels.append(np.flatnonzero(reached.any(axis=1)))
    owed = np.zeros_like(paths)
    for level in range(len(levels) - 2, 1, -1):
        rows, above = levels[level], levels[level - 1]
        share = (1 + owed[rows]) / np.maximum(paths[rows], 1) * (depth[rows] == level)
        owed[above] += (links[above][:, rows] @ share) * paths[above] * (depth[above] == level - 1)
    return np.asarray(owed.sum(axis=1))
