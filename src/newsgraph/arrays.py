"""Helpers for large frames and arrays, which are worked on in pieces to bound the memory."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from newsgraph.deferred import pl

Ints = NDArray[np.integer[Any]]
Indices = Ints
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]

SHARD = 2_000_000
"""The rows that are worked on at once."""
_MOST_SHARDS = 24
"""Each shard is a pass over the whole, so past this number they grow instead."""


def schema(**columns: str) -> pl.Schema:
    """A schema from the columns of each Polars type: ``schema(Int32="a b", String="reason")``."""
    return pl.Schema(
        {name: getattr(pl, dtype)() for dtype, names in columns.items() for name in names.split()}
    )


def conform(frame: pl.DataFrame, declared: pl.Schema) -> pl.DataFrame:
    """Exactly the declared columns. One that is missing, or does not fit its type, is an error."""
    return frame.select(declared.names()).cast(declared)


def shards(by: str, *frames: pl.DataFrame) -> Iterator[list[pl.DataFrame]]:
    """Matching parts of the frames, each in order, that keep the rows of one integer ``by`` together."""
    count = min(max(map(len, frames)) // SHARD + 1, _MOST_SHARDS)
    if count == 1:
        yield list(frames)
        return
    homes = [(frame[by] % count).cast(pl.UInt8) for frame in frames]
    for shard in range(count):
        yield [frame.filter(home == shard) for frame, home in zip(frames, homes, strict=True)]


def cut(sizes: Indices, total: int) -> Iterator[slice]:
    """Cut a sequence into slices whose sizes add up to about ``total``."""
    cuts = np.flatnonzero(np.diff(np.cumsum(sizes) // total, prepend=-1))
    return map(slice, cuts.tolist(), [*cuts[1:].tolist(), len(sizes)])


def batches(frame: pl.DataFrame, size: int) -> Iterator[pl.DataFrame]:
    """Slices of rows; always at least one, so that the results can be concatenated."""
    return (frame.slice(start, size) for start in range(0, max(len(frame), 1), size))


class RaggedArray(NamedTuple):
    """Many short lists, held as slices of one array."""

    items: NDArray[Any]
    starts: Indices
    sizes: Indices

    @classmethod
    def of(cls, items: NDArray[Any], sizes: Indices) -> RaggedArray:
        """Lists that stand end to end."""
        return cls(items, np.cumsum(sizes, dtype=np.int64) - sizes, sizes)

    @classmethod
    def unpack(cls, column: pl.Series, layout: np.dtype[Any]) -> RaggedArray:
        """From a binary column, each of whose values is the bytes of one list."""
        items = column.cast(pl.List(pl.UInt8)).explode(empty_as_null=False).to_numpy().view(layout)
        return cls.of(items, column.bin.size().to_numpy().astype(np.int64) // layout.itemsize)

    def pack(self) -> pl.Series:
        """The reverse of :meth:`unpack`."""
        data, width = self.items.tobytes(), self.items.itemsize
        spans = zip(
            (self.starts * width).tolist(), ((self.starts + self.sizes) * width).tolist(), strict=True
        )
        return pl.Series([data[start:end] for start, end in spans], dtype=pl.Binary)

    def take(self, rows: Indices | slice, most: int | None = None) -> RaggedArray:
        """A compact copy of some of the lists, or of their first ``most`` items."""
        sizes = self.sizes[rows] if most is None else np.minimum(self.sizes[rows], most)
        taken = RaggedArray.of(self.items, sizes)
        at = np.repeat(self.starts[rows] - taken.starts, sizes)
        at += np.arange(len(at))
        return taken._replace(items=self.items[at])

    @property
    def owners(self) -> Indices:
        """The list of each item, where they stand end to end."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)


def to_records(frame: pl.DataFrame, layout: np.dtype[np.void]) -> NDArray[np.void]:
    records = np.empty(len(frame), layout)
    for name in layout.names or ():
        records[name] = frame[name].to_numpy()
    return records


def from_records(records: NDArray[np.void], names: Iterable[str] | None = None) -> pl.DataFrame:
    return pl.DataFrame({name: records[name].copy() for name in names or records.dtype.names or ()})


def find(ordered: NDArray[Any], values: NDArray[Any], wanted: NDArray[Any]) -> NDArray[Any]:
    """The value beside each ``wanted`` key in ascending keys, or 0. Unlike a join, it costs what is asked."""
    if not len(ordered):
        return np.zeros(len(wanted), values.dtype)
    order, at = np.argsort(wanted), np.empty(len(wanted), np.int64)  # in order, the search stays in the cache
    at[order] = np.searchsorted(ordered, wanted[order]).clip(max=len(ordered) - 1)
    return np.where(ordered[at] == wanted, values[at], 0)


def rows_with(frame: pl.DataFrame, column: str, wanted: NDArray[Any]) -> pl.DataFrame:
    """The rows with these distinct values in an ascending column, at the cost of what is asked."""
    ordered = frame[column].to_numpy()
    if not len(ordered):
        return frame
    starts = np.searchsorted(ordered, wanted)
    sizes = (ordered.take(starts, mode="clip") == wanted).astype(np.int64)
    several = ordered.take(starts + 1, mode="clip") == wanted  # most have one row, and need no second search
    sizes[several] = np.searchsorted(ordered, wanted[several], "right") - starts[several]
    rows: Ints = np.repeat(starts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
    return frame[rows]


def positions(keys: pl.Series, wanted: pl.Series) -> pl.Series:
    """The row of each wanted key among distinct ones."""
    return wanted.replace_strict(keys, pl.int_range(len(keys), dtype=pl.UInt32, eager=True)).cast(pl.UInt32)


def exact(values: pl.Expr) -> pl.Expr:
    """Fractions rounded so that they add up to the same in any order, which Polars' threads do not fix."""
    return (values * 2**20).round() / 2**20


def paired(high: Any, low: Any) -> NDArray[np.int64]:
    """Two numbers below 2**31 as one, which sorts as the pair does."""
    return np.asarray(np.asarray(high, np.int64) << 32 | np.asarray(low, np.int64))
