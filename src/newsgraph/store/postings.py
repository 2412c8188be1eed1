"""Where each name stands in each of the model's clusters: one packed row for a name and a cluster."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
import polars as pl

from newsgraph.arrays import RaggedArray, conform, from_records, schema, to_records
from newsgraph.store import results
from newsgraph.store.connection import AMONG, Store, listed

POSTING = np.dtype(
    [
        ("article", "<i8"),
        ("chain", "<u4"),
        ("name", "<i8"),  # text_key of the spelling
        ("head", "?"),  # it is the chain's own name, and not another full name in it
        ("counted", "?"),
        ("bare", "?"),
    ]
)
GROUP = ["cluster", "reference"]
POSTINGS = schema(
    Int64="cluster reference article name", UInt8="type", UInt32="chain", Boolean="head counted bare"
)


def pack(postings: pl.DataFrame) -> pl.DataFrame:
    """The table's rows."""
    postings = conform(postings, POSTINGS).sort(*GROUP, "article", "chain", "name")
    groups = postings.group_by(GROUP, maintain_order=True).agg(pl.col("type").first(), pl.len())
    packed = RaggedArray.of(to_records(postings, POSTING), groups["len"].to_numpy().astype(np.int64)).pack()
    return groups.drop("len").with_columns(packed=packed).cast({"type": pl.Int64})


def unpack(rows: pl.DataFrame) -> pl.DataFrame:
    """:data:`POSTINGS`, from rows of the table."""
    packed = RaggedArray.unpack(rows["packed"], POSTING)
    return conform(rows.drop("packed")[packed.owners].hstack(from_records(packed.items)), POSTINGS)


def load(store: Store, clusters: Iterable[int] = (), references: Iterable[int] = ()) -> pl.DataFrame:
    """The postings of these clusters, and those of these names in any."""
    where = f"WHERE cluster {AMONG} OR reference {AMONG}"
    return unpack(results.load(store, "postings", where, (listed(clusters), listed(references))))


def load_unresolved(store: Store, references: Iterable[int]) -> pl.DataFrame:
    return unpack(
        results.load(store, "postings", f"WHERE cluster = 0 AND reference {AMONG}", (listed(references),))
    )


def holders(store: Store, references: Iterable[int]) -> pl.DataFrame:
    """Each ``cluster`` that holds each ``reference``."""
    sql = f"SELECT cluster, reference FROM postings WHERE reference {AMONG}"
    return store.frame(sql, schema(Int64="cluster reference"), [listed(references)])


def existing(store: Store, clusters: Iterable[int]) -> pl.Series:
    sql = f"SELECT DISTINCT cluster FROM postings WHERE cluster {AMONG}"
    return store.frame(sql, schema(Int64="cluster"), [listed(clusters)]).to_series()


def in_articles(store: Store, articles: list[int]) -> pl.DataFrame:
    """The postings of some articles, as the last build or update read them."""
    where = f"""
        WHERE cluster IN (SELECT cluster FROM postings WHERE reference IN (
            SELECT reference FROM appearances WHERE article {AMONG} UNION SELECT reference FROM obeyed
        ))"""
    wanted = pl.col("article").is_in(articles)
    found = [
        unpack(results.load(store, "postings", f"{where} AND cluster != 0", (listed(articles),))).filter(
            wanted
        )
    ]
    # No appearance leads to an unresolved chain.
    for rows in store.batches("SELECT * FROM postings WHERE cluster = 0", (), 20_000):
        found.append(
            unpack(pl.DataFrame(rows, results.schema(store, "postings"), orient="row")).filter(wanted)
        )
    return pl.concat(found)


def changed(store: Store, removed: pl.DataFrame, added: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows to delete and those to :func:`write`, for some postings to go and others to come."""
    groups = pl.concat([removed.select(GROUP), added.select(GROUP)]).unique()
    present = results.rows_at(store, "postings", groups)
    kept = unpack(present).join(removed, on=[*GROUP, "article", "chain", "name"], how="anti")
    return present.select(GROUP), pack(pl.concat([kept, conform(added, POSTINGS)]).unique())


def write(store: Store, gone: pl.DataFrame, rows: pl.DataFrame) -> None:
    results.delete(store, "postings", gone)
    results.insert(store, "postings", rows)
