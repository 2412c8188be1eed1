"""Where to draw the nodes of a graph. The result depends on the seed, never on the order of the edges."""

from __future__ import annotations

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from newsgraph.arrays import Floats
from newsgraph.graph.analysis import weighted_adjacency

EXACT = 300
"""Up to this many nodes, every pair's distance is fitted. Beyond, only edges and distances to pivots."""
PIVOTS = 40


def layout(edges: pl.DataFrame, seed: int) -> pl.DataFrame:
    """``id, x, y`` in order of id, wider than tall. An edge is about 1 long, and shorter for a high ``npmi``.

    This is stress majorisation: distances on the page are fitted to shortest paths.
    """
    ids, lengths = weighted_adjacency(edges.with_columns(length=1.6 - pl.col("npmi")), "length")
    points = _fitted(lengths, np.random.default_rng(seed)) if len(ids) else np.empty((0, 2))
    return pl.DataFrame({"id": ids, "x": points[:, 0], "y": points[:, 1]})


def _fitted(lengths: csr_array, random: np.random.Generator) -> Floats:
    n = lengths.shape[0]
    degrees = np.diff(lengths.indptr)
    pivots = np.arange(n) if n <= EXACT else np.sort(random.choice(n, PIVOTS, False, degrees / degrees.sum()))
    paths = dijkstra(lengths, indices=pivots).T
    apart = np.isinf(paths)
    reach = np.where(apart, 0, paths).max(axis=1)
    paths = np.where(apart, 0.55 * (reach[:, None] + reach[pivots]) + 1.5, paths)  # components keep clear
    weights = np.where(paths > 0, np.maximum(paths, 0.1) ** -2.0, 0) * np.where(apart, 0.5, 1)
    paths, weights = paths.astype(np.float32), weights.astype(np.float32)

    centred = paths**2 - (paths**2).mean(axis=0)
    centred -= centred.mean(axis=1, keepdims=True)
    start = _principal(centred)
    start *= paths.mean() / 2 / max(start.std(), 1e-9)
    at = ((start + random.normal(0, 0.5, (n, 2))) @ [1, 1j]).astype(np.complex64)

    rows, pull = np.repeat(np.arange(n), degrees), lengths.data**-2.0
    total = weights.sum(axis=1) + np.add.reduceat(pull, lengths.indptr[:-1])
    for _ in range(80 if n <= EXACT else 30):
        gaps = at[:, None] - at[pivots]
        wanted = weights @ at[pivots] + (gaps * (weights * paths / (np.abs(gaps) + 1e-6))).sum(axis=1)
        ends = at[lengths.indices]
        along = (at[rows] - ends) * lengths.data / (np.abs(at[rows] - ends) + 1e-6)
        wanted = wanted + np.add.reduceat(pull * (ends + along), lengths.indptr[:-1])
        at = (0.2 * at + 0.8 * wanted / total).astype(np.complex64)
    points = np.column_stack([at.real, at.imag]).astype(np.float64)
    return _principal(points - points.mean(axis=0)).round(4)


def _principal(table: Floats) -> Floats:
    """The rows on their first two principal axes, with a sign that does not depend on the library."""
    points = table @ np.linalg.eigh(table.T @ table)[1][:, :-3:-1]
    return np.asarray(points * np.where(points[np.abs(points).argmax(axis=0), [0, 1]] < 0, -1, 1), np.float64)
