"""Who occurs with whom, as sparse products over any unit-by-item matrix.

A unit is what gets counted (a story, an article, a sentence); an item is a name or an entity.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import polars as pl
import scipy  # loads scipy.sparse at its first use, which a mere look-up never gets to
from numpy.typing import ArrayLike, NDArray

from newsgraph.arrays import Indices, RaggedArray, cut

if TYPE_CHECKING:
    from scipy.sparse import csr_array

BLOCK = 8_000_000
"""The most entries that one block of a product may have. Each takes some 20 bytes while it is in use."""

BANDS = 4
"""More spare more of the product's lower half, but each costs a copy of the matrix."""

UNITS = {"stories": ["story"], "articles": ["article"], "outlets": ["story", "source"]}
"""The columns on which articles must agree to count as one."""


class Pairs(NamedTuple):
    """Pairs of column numbers, ``source < target`` and sorted, with the number of units that hold both."""

    source: Indices
    target: Indices
    counts: Indices


def article_units(articles: pl.DataFrame, count: str) -> pl.DataFrame:
    """Number the units, from 0 and without gaps: ``article, story, source`` in, ``article, unit`` out.

    A story with all its reprints is one unit under ``"stories"``, one for each outlet that ran it under
    ``"outlets"``, and one for each copy under ``"articles"``.
    """
    columns = UNITS[count]
    key = pl.col(columns[0]) if len(columns) == 1 else pl.struct(columns)
    return articles.select("article", unit=key.rank("dense").cast(pl.Int64) - 1)


def incidence(units: ArrayLike, items: ArrayLike, shape: tuple[int, int]) -> csr_array:
    """The unit-by-item matrix, with a 1 wherever an item occurs in a unit, however often."""
    rows, columns = np.asarray(units, np.int32), np.asarray(items, np.int32)
    present = scipy.sparse.csr_array((np.ones(len(rows), bool), (rows, columns)), shape=shape)
    return scipy.sparse.csr_array(
        (np.ones(present.nnz, np.int32), present.indices, present.indptr), shape=shape
    )


def frequencies(matrix: csr_array) -> NDArray[np.int64]:
    """The number of units in which each item occurs."""
    return np.asarray(matrix.sum(axis=0, dtype=np.int64))


def without_lists(matrix: csr_array, max_names: int | None) -> csr_array:
    """The units that make pairs. One with more than ``max_names`` items is a list rather than a story."""
    sizes = np.diff(matrix.indptr)
    if max_names is None or sizes.max(initial=0) <= max_names:
        return matrix
    return matrix[np.flatnonzero(sizes <= max_names)]


def count_pairs(matrix: csr_array, min_count: int = 1, max_names: int | None = None) -> Pairs:
    """The pairs of items that share at least ``min_count`` units of an :func:`incidence` matrix."""
    return tally_pairs(matrix, min_count, max_names)[0]


def tally_pairs(matrix: csr_array, min_count: int, max_names: int | None) -> tuple[Pairs, int]:
    """:func:`count_pairs`, and how many pairs there were before the floor.

    The pairs under the floor are by far the most, so they never exist but a block at a time.
    """
    matrix = without_lists(matrix, max_names)
    by_item = matrix.T.tocsr()
    pairs = 0
    parts = [(np.empty(0, np.int32),) * 3]
    # The product is symmetric, so each band of items is paired only with itself and the later ones.
    bands = np.searchsorted(by_item.indptr, np.linspace(0, matrix.nnz, BANDS, endpoint=False), "right") - 1
    for start, stop in pairwise(np.unique([*bands, matrix.shape[1]]).tolist()):
        band, twice = by_item[start:stop], 0
        for first, block in product_blocks(band, matrix[:, start:] if start else matrix):
            pairs += block.nnz
            twice += int(np.count_nonzero(block.indices < stop - start))
            block.data[block.data < min_count] = 0
            block.eliminate_zeros()
            source, target, counts = upper_triangle(block, first)
            parts.append((source + start, target + start, counts))
        pairs -= (twice + int(np.count_nonzero(np.diff(band.indptr)))) // 2  # with each item's own entry
    return Pairs(*map(np.concatenate, zip(*parts, strict=True))), pairs


def shared_columns(matrix: csr_array, a: Indices, b: Indices, weight: NDArray[Any]) -> NDArray[np.float64]:
    """For each pair of rows of a 0/1 matrix, the total ``weight`` of the columns where both have a 1."""
    sizes = np.diff(matrix.indptr).astype(np.int64)
    merging = sizes[a] + sizes[b]
    firsts = np.flatnonzero(np.bincount(a, minlength=1))
    shared = np.zeros(len(a))
    # A row's many partners are found at once by a product; a few are quicker to intersect one by one.
    if (matrix @ frequencies(matrix))[firsts].sum() * 4 < merging.sum():
        weighted = scipy.sparse.csr_array(
            (weight[matrix.indices], matrix.indices, matrix.indptr), shape=matrix.shape
        )
        order = np.argsort(a, kind="stable")
        row = np.searchsorted(firsts, a[order])
        for first, block in product_blocks(matrix[firsts], weighted.T.tocsr()):
            run = slice(*np.searchsorted(row, [first, first + block.shape[0]]))
            block.sort_indices()
            shared[order[run]] = block[row[run] - first, b[order[run]]]
    else:
        for run in cut(merging, BLOCK):
            shared[run] = matrix[a[run]].multiply(matrix[b[run]]) @ weight
    return shared


def shared_entries(matrix: csr_array, a: Indices, b: Indices) -> tuple[Indices, Indices]:
    """A pair's position and a column, wherever both its rows have a 1. It costs only the shorter rows."""
    matrix.sort_indices()
    sizes = np.diff(matrix.indptr).astype(np.int64)
    a, b = np.where(sizes[a] <= sizes[b], [a, b], [b, a])
    pairs, columns = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    rows = RaggedArray.of(matrix.indices, sizes)
    for run in cut(sizes[a], BLOCK):
        own = rows.take(a[run])
        pair = own.owners + run.start
        met = np.flatnonzero(matrix[b[pair], own.items]) if len(pair) else pair
        pairs.append(pair[met])
        columns.append(own.items[met])
    return np.concatenate(pairs), np.concatenate(columns)


def shared_ends(matrix: csr_array, a: Indices, b: Indices) -> Indices:
    """For each pair of rows of a 0/1 matrix, the first and the last column where both have a 1, or -1."""
    matrix.sort_indices()
    sizes, ends = np.diff(matrix.indptr).astype(np.int64), np.full((2, len(a)), -1)
    for run in cut(sizes[a] + sizes[b], BLOCK):
        both = matrix[a[run]].multiply(matrix[b[run]]).tocsr()
        met = np.flatnonzero(np.diff(both.indptr))
        ends[:, run.start + met] = both.indices[[both.indptr[met], both.indptr[met + 1] - 1]]
    return ends


def product_blocks(left: csr_array, right: csr_array) -> Iterator[tuple[int, csr_array]]:
    """``left @ right`` in runs of rows that fit in :data:`BLOCK`, each with the number of its first row."""
    most = np.minimum(left @ np.diff(right.indptr).astype(np.int64), right.shape[1])
    for rows in cut(most, BLOCK):
        yield rows.start, left[rows] @ right


def upper_triangle(block: csr_array, first: int) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """Row, column and value, in order, of the entries above the diagonal in a run of rows."""
    block = block.tocsc().tocsr()  # sorts each row, in linear time
    rows = np.repeat(np.arange(first, first + block.shape[0], dtype=np.int32), np.diff(block.indptr))
    above = block.indices > rows
    return rows[above], block.indices[above], block.data[above]
