"""Counting entities and pairs over some of the units. The counts of disjoint sets of units add up."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import polars as pl
import scipy

from newsgraph.arrays import Indices, conform, schema
from newsgraph.graph.counts import count_pairs, incidence

if TYPE_CHECKING:
    from scipy.sparse import csr_array

ENDS = ["source", "target"]
PAIRS = schema(Int64="source target", Int32="count")


def count_entities(rows: pl.DataFrame) -> pl.DataFrame:
    """From ``entity, article, unit, published``: each entity's articles, units, and first and last date."""
    return rows.group_by("entity").agg(
        articles=pl.col("article").n_unique().cast(pl.Int64),
        units=pl.col("unit").n_unique().cast(pl.Int64),
        first_seen=pl.col("published").min(),
        last_seen=pl.col("published").max(),
    )


def add_entities(*counts: pl.DataFrame) -> pl.DataFrame:
    return (
        pl.concat(counts)
        .group_by("entity")
        .agg(pl.col("articles", "units").sum(), pl.col("first_seen").min(), pl.col("last_seen").max())
    )


def count_together(rows: pl.DataFrame, max_names: int) -> tuple[pl.DataFrame, Indices]:
    """From ``entity, unit``: the :data:`PAIRS` that share a unit, and the size of each unit."""
    keys, (matrix,) = _matrices(rows)
    source, target, count = count_pairs(matrix, 1, max_names)
    return pl.DataFrame([keys[source], keys[target], count], PAIRS, orient="col"), np.diff(matrix.indptr)


def count_changes(
    was: pl.DataFrame, now: pl.DataFrame, others: pl.DataFrame, max_names: int
) -> tuple[pl.DataFrame, Indices, Indices]:
    """The :data:`PAIRS` whose count differs, and by how much; and the units' sizes before and after.

    The rows are ``entity, unit``: of some entities before and after, and of the ``others`` in their units.
    The cost follows the entities that came or went, and not all the pairs of their units.
    """
    keys, (*moved, staying) = _matrices(was, now, others)
    matrices = [matrix + staying for matrix in moved]
    sizes = [np.diff(matrix.indptr) for matrix in matrices]
    for matrix, size in zip(matrices, sizes, strict=True):
        matrix.data[np.repeat(size > max_names, size)] = 0
    old, new = matrices
    # Twice (new' new - old' old) is half + half', and each pair is summed from both sides of the diagonal.
    half = scipy.sparse.coo_array((new - old).T @ (new + old))
    a, b = keys[half.row], keys[half.col]
    both_ways = pl.DataFrame([np.minimum(a, b), np.maximum(a, b), half.data], PAIRS, orient="col").filter(
        a != b
    )
    changes = both_ways.group_by(ENDS).agg(pl.col("count").sum() // 2).filter(pl.col("count") != 0)
    return conform(changes, PAIRS), sizes[0], sizes[1]


def _matrices(*frames: pl.DataFrame) -> tuple[Indices, list[csr_array]]:
    """The entities' keys in order, and a unit-by-entity matrix for each frame, all of one shape."""
    rows = pl.concat(frame.select("unit", "entity") for frame in frames)
    keys, units = rows["entity"].unique().sort(), rows["unit"].unique()
    numbered = rows.select(
        pl.col(column.name).replace_strict(column, np.arange(len(column)), return_dtype=pl.Int32)
        for column in (units, keys)
    )
    ends = np.cumsum([len(frame) for frame in frames]).tolist()
    parts = (numbered[end - len(frame) : end] for frame, end in zip(frames, ends, strict=True))
    return keys.to_numpy(), [
        incidence(part["unit"], part["entity"], (len(units), len(keys))) for part in parts
    ]
