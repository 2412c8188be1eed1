"""The passages that recur, and the mentions that do not count because of them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsgraph.arrays import RaggedArray
from newsgraph.model.annotations import MENTION
from newsgraph.passages import RUN, hash_passages
from newsgraph.sentences import sentence_starts
from newsgraph.store import annotated, packing
from newsgraph.store.connection import AMONG, Store, as_frame, listed

PACKED = {"article": pl.Int64, "mentions": pl.Binary, "runs": pl.Binary}
RUNS = "coalesce(runs, x'')"
_COLUMNS = ["mentions", RUNS]
_REPEATED = dict.fromkeys(["passage", "article", "story"], pl.Int64)


def printings(batch: pl.DataFrame) -> pl.DataFrame:
    """``article, passage`` for each sentence and run of a batch, and its ``size`` mentions from ``first``.

    The batch has the columns of :data:`PACKED`, and its mentions are numbered through.
    """
    mentions, runs = RaggedArray.unpack(batch["mentions"], MENTION), RaggedArray.unpack(batch["runs"], RUN)
    keys, owner, sentences = batch["article"].to_numpy(), runs.owners, mentions.items["passage"]
    hashed = np.flatnonzero(sentences)
    return pl.DataFrame(
        {
            "article": np.r_[np.repeat(keys, mentions.sizes)[hashed], keys[owner]],
            "passage": np.r_[sentences[hashed], runs.items["passage"]],
            "first": np.r_[hashed, mentions.starts[owner] + runs.items["first"]],
            "size": np.r_[np.ones(len(hashed), np.uint8), runs.items["size"]],
        }
    )


def scan_printings(store: Store, keys: Iterable[int] | None = None) -> Iterator[pl.DataFrame]:
    return (printings(as_frame(rows, PACKED)) for rows in annotated.scan(store, _COLUMNS, keys, 5_000))


def covered(
    printed: pl.DataFrame, mentions: int, repeated: pl.DataFrame, stories: pl.DataFrame
) -> NDArray[np.bool_]:
    """For each of a batch's mentions, whether it is in a passage that counts in another story.

    Args:
        printed: The batch's :func:`printings`.
        repeated: Each ``passage`` that recurs, and the ``story`` where it counts.
        stories: Each ``article``, and its ``own`` story.
    """
    found = printed.join(repeated.select("passage", "story"), on="passage")
    found = found.join(stories, on="article").filter(pl.col("own").ne_missing(pl.col("story")))
    repeats = np.zeros(mentions, bool)
    first, size = found["first"].to_numpy(), found["size"].to_numpy()
    for step in range(size.max(initial=0)):
        repeats[first[size > step] + step] = True
    return repeats


def _are_repeats(store: Store, batch: pl.DataFrame) -> NDArray[np.bool_]:
    sql = f"SELECT key, story FROM articles WHERE key {AMONG}"
    stories = store.frame(sql, {"article": pl.Int64, "own": pl.Int64}, [listed(batch["article"])])
    printed, mentions = printings(batch), int(batch["mentions"].bin.size().sum()) // MENTION.itemsize
    return covered(printed, mentions, load_repeated(store, printed["passage"]), stories)


def load_mentions(store: Store, articles: Collection[int]) -> pl.DataFrame:
    """:func:`annotated.load_mentions`, with ``aside`` marking all that does not count."""
    with store.snapshot():
        parts = [
            annotated.unpack(rows, 1, MENTION).with_columns(
                pl.col("aside") | pl.Series(_are_repeats(store, as_frame(rows, PACKED)))
            )
            for rows in annotated.scan(store, _COLUMNS, articles)
        ]
        return annotated.follow_splits(store, pl.concat(parts))


def latest_articles(store: Store, entities: Iterable[int], limit: int) -> set[int]:
    """The keys of the last few articles that count for each entity."""
    sql = "SELECT article FROM appearances WHERE entity = ? AND counted = 1 ORDER BY article DESC LIMIT ?"
    return {key for entity in entities for (key,) in store.db.execute(sql, (entity, limit))}


def load_repeated(store: Store, passages: pl.Series) -> pl.DataFrame:
    """``passage`` and the ``article, story`` where it counts, for at least those of these that recur.

    It reads whichever of the two lists is shorter.
    """
    sql = "SELECT passage, article, story FROM repeated_passages LEFT JOIN articles ON key = article"
    stored = store.value("SELECT count(*) FROM (SELECT 1 FROM repeated_passages LIMIT ?)", [len(passages)])
    if stored < len(passages):
        return store.frame(sql, _REPEATED)
    return store.frame(f"{sql} WHERE passage {AMONG}", _REPEATED, [listed(passages.unique())])


def hash_older_passages(store: Store) -> None:
    """Hash the passages of annotations from format 1. One whose text is gone keeps the hashes that it has."""
    sql = """
        SELECT article, mentions, text FROM readings LEFT JOIN texts USING (article)
        WHERE runs IS NULL LIMIT 2000"""
    while store.value("SELECT EXISTS (SELECT 1 FROM readings WHERE runs IS NULL)"):
        with store.write() as db:
            for article, packed, text in db.execute(sql).fetchall():
                mentions = np.frombuffer(packed, MENTION).copy()
                runs = hash_passages([(text, sentence_starts(text), mentions)])[0].tobytes() if text else b""
                db.execute(
                    "UPDATE readings SET mentions = ?, runs = ? WHERE article = ?",
                    (packing.pack_mentions(mentions.tobytes()), runs, article),
                )
