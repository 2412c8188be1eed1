"""The names found in each article, packed so that millions load in a second."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from newsgraph.arrays import from_records
from newsgraph.deferred import pl
from newsgraph.model.annotations import CHAIN, MENTION, UNREAD, Annotations, text_key
from newsgraph.store import packing, results
from newsgraph.store.connection import AMONG, Store, listed
from newsgraph.store.roles import CUES, save_descriptions


def save_annotations(store: Store, annotated: Iterable[tuple[int, Annotations]]) -> None:
    """Set or replace the annotations of each article, given by its key."""
    names: set[str] = set()
    with store.write() as db:
        for article, found in annotated:
            names.update(found.names)
            packed = (found.chains, found.topic, found.context, found.runs)
            mentions = packing.pack_mentions(found.mentions.tobytes())
            cues = save_descriptions(store, article, found.descriptions)
            speech = [array.tobytes() for array in found.speech] if found.speech else [None, None]
            db.execute(
                "INSERT OR REPLACE INTO readings "
                "(article, tagger, mentions, chains, topic, context, runs, cues, quotes, genders) "
                "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (article, found.tagger, mentions, *(array.tobytes() for array in packed), cues, *speech),
            )
            tagged = found.tagger != UNREAD
            db.execute("UPDATE articles SET tagged = ?1 WHERE key = ?2 AND tagged != ?1", (tagged, article))
        db.executemany("INSERT OR IGNORE INTO names VALUES (?, ?)", sorted((text_key(n), n) for n in names))


def last_revision(store: Store) -> int:
    return int(store.value("SELECT coalesce(max(revision), 0) FROM readings"))


def scan(
    store: Store, columns: Sequence[str], articles: Iterable[int] | None = None, batch: int = 20_000
) -> Iterator[list[tuple[Any, ...]]]:
    """Batches of (article key, *columns) for the given articles or all; always at least one batch."""
    read = (packing.MENTIONS if column == "mentions" else column for column in columns)
    sql = f"SELECT article, {', '.join(read)} FROM readings"
    if articles is None:
        return store.batches(sql, (), batch)
    return store.batches(f"{sql} WHERE article {AMONG}", [listed(articles)], batch)


def unpack(
    rows: Sequence[tuple[Any, ...]],
    column: int,
    layout: np.dtype[np.void],
    names: Iterable[str] | None = None,
) -> pl.DataFrame:
    """One packed column of a batch from :func:`scan`, a row for each record, with its ``article``."""
    records = np.frombuffer(b"".join(row[column] for row in rows), layout)
    articles = np.repeat(
        np.array([row[0] for row in rows], np.int64), [len(row[column]) // layout.itemsize for row in rows]
    )
    return pl.DataFrame({"article": articles}).hstack(from_records(records, names))


def unpack_chains(rows: Sequence[tuple[Any, ...]], column: int) -> pl.DataFrame:
    """:func:`unpack` for chains, with the ``number`` by which mentions and appearances refer to each."""
    return unpack(rows, column, CHAIN).with_columns(
        number=pl.int_range(pl.len(), dtype=pl.UInt32).over("article")
    )


def load_mentions(store: Store, articles: Iterable[int] | None = None) -> pl.DataFrame:
    """``article`` and the columns of :data:`MENTION`, for the given article keys or all."""
    return follow_splits(
        store, pl.concat(unpack(rows, 1, MENTION) for rows in scan(store, ["mentions"], articles))
    )


def follow_splits(store: Store, mentions: pl.DataFrame) -> pl.DataFrame:
    """Rows of ``article, chain, name``, each with the chain that a split has moved it to."""
    moved = results.load(store, "moved_mentions").cast({"chain": pl.UInt32, "moved_to": pl.UInt32})
    if moved.is_empty():
        return mentions
    mentions = mentions.join(moved, on=["article", "chain", "name"], how="left", maintain_order="left")
    return mentions.with_columns(chain=pl.coalesce("moved_to", "chain")).drop("moved_to")


def load_cues(store: Store, articles: Iterable[int] | None = None) -> pl.DataFrame:
    """``article``, ``chain`` and ``cues`` (bits of ``model.roles.Cue``), for the articles that have them."""
    cues = pl.concat(unpack(rows, 1, CUES) for rows in scan(store, ["coalesce(cues, x'')"], articles))
    return cues.with_columns(chain=pl.int_range(pl.len(), dtype=pl.UInt32).over("article"))


def load_names(store: Store, keys: Iterable[int] | None = None) -> pl.DataFrame:
    """``name`` (the key that mentions and chains hold) and ``text``, for the given keys or all."""
    schema = {"name": pl.Int64, "text": pl.String}
    if keys is None:
        return store.frame("SELECT key, text FROM names", schema)
    return store.frame(f"SELECT key, text FROM names WHERE key {AMONG}", schema, [listed(keys)])
