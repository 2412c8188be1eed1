"""The corpus's tallies of ``key, value, count``. There are several rows for each name, so they are packed.

A page holds the keys that share their top bits, and a build picks how many bits from the tally's size.
"""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsgraph.arrays import RaggedArray, from_records, rows_with, to_records
from newsgraph.store import results
from newsgraph.store.connection import AMONG, Store, listed

ROW = np.dtype([("key", "<i8"), ("value", "<i8"), ("count", "<u4")])
_ROWS_IN_PAGE = 40
_FEWEST_BITS = 8
_WRITE = "INSERT INTO statistics VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET packed = excluded.packed"


def state(store: Store) -> dict[str, Any]:
    """What the last full build left for the updates after it. Empty if that was a build of format 1."""
    return dict(json.loads(store.value("SELECT value FROM meta WHERE name = 'resolver'") or "{}"))


def removals(store: Store) -> int:
    return int(store.value("SELECT value FROM meta WHERE name = 'removals'"))


def are_kept(store: Store) -> bool:
    """Whether an update has what it needs: a full build in this format, and no article removed since."""
    return state(store).get("removals") == removals(store)


def note(store: Store, **changed: Any) -> None:
    with store.write() as db:
        db.execute("INSERT OR REPLACE INTO meta VALUES ('resolver', ?)", [json.dumps(state(store) | changed)])


def save(store: Store, kind: str, parts: Iterable[pl.DataFrame], rows: int) -> None:
    """Replace a tally of about so many rows, given in at most 256 equal ranges of its keys."""
    shift = 63 - max((rows // _ROWS_IN_PAGE).bit_length(), _FEWEST_BITS)
    with store.write() as db:
        note(store, shifts=state(store).get("shifts", {}) | {kind: shift})
        db.execute("DELETE FROM statistics WHERE kind = ?", [kind])
        for part in parts:
            results.insert(
                store, "statistics", _pack(part.sort("key", "value"), shift).with_columns(kind=pl.lit(kind))
            )


class Draft:
    """The stored tallies, with additions that wait in memory. Read it in one snapshot."""

    def __init__(self, store: Store) -> None:
        self._store, self._shifts = store, state(store)["shifts"]
        self._changed: defaultdict[str, dict[int, bytes]] = defaultdict(dict)

    def load(self, kind: str, keys: Iterable[int] | None = None) -> pl.DataFrame:
        """A tally in the order of its keys: all of it, or the rows of these keys."""
        if keys is None:
            return self._read(kind, None)
        wanted = pl.Series(keys, dtype=pl.Int64).unique().sort().to_numpy()
        return rows_with(self._read(kind, self._pages(kind, wanted)), "key", wanted)

    def add(self, tallies: Mapping[str, pl.DataFrame]) -> None:
        """A count that falls to nothing takes its row away."""
        for kind, tally in tallies.items():
            pages = self._pages(kind, tally["key"].to_numpy())
            stored, is_added = self._read(kind, pages), pl.col("key").is_in(tally["key"].implode())
            total = pl.concat([stored.filter(is_added), tally]).group_by("key", "value").sum()
            total = total.filter(pl.col("count") > 0).sort("key", "value")
            total = stored.filter(~is_added).merge_sorted(total, "key")
            self._changed[kind] |= dict.fromkeys(pages, b"")
            self._changed[kind].update(_pack(total, self._shifts[kind]).iter_rows())

    def write(self) -> None:
        rows = ((kind, *page) for kind, pages in self._changed.items() for page in pages.items())
        self._store.db.executemany(_WRITE, rows)

    def _pages(self, kind: str, keys: NDArray[np.int64]) -> list[int]:
        return pl.Series(keys >> self._shifts[kind]).unique().sort().to_list()

    def _read(self, kind: str, pages: list[int] | None) -> pl.DataFrame:
        sql, changed = "SELECT page, packed FROM statistics WHERE kind = ?", self._changed[kind]
        if pages is None:
            found = dict(self._store.db.execute(sql, [kind])) | changed
        else:
            unchanged = listed(page for page in pages if page not in changed)
            found = dict(self._store.db.execute(f"{sql} AND page {AMONG}", [kind, unchanged])) | changed
        packed = b"".join(found.get(page, b"") for page in (sorted(found) if pages is None else pages))
        return from_records(np.frombuffer(packed, ROW)).cast(pl.Int64)


def _pack(tally: pl.DataFrame, shift: int) -> pl.DataFrame:
    """``page, packed``, from a tally in the order of its keys."""
    pages = pl.Series(tally["key"].to_numpy() >> shift).rle().struct.unnest()
    packed = RaggedArray.of(to_records(tally, ROW), pages["len"].to_numpy().astype(np.int64)).pack()
    return pages.select(page="value", packed=packed)
