"""Quotes and gendered words, with the entities that the last build gave to their chains."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np
import polars as pl

from newsgraph.model.quotes import GENDERED_WORD, QUOTE
from newsgraph.store import annotated, queries
from newsgraph.store.connection import AMONG, Store, listed

BATCH = 10_000
"""The articles that are read at a time."""


def chain_entities(
    store: Store, articles: Collection[int], entities: Collection[int] | None = None
) -> pl.DataFrame:
    """``article, chain, entity`` for the chains that count in some articles, of these entities or all."""
    rest = f"FROM appearances WHERE article {AMONG} AND counted AND article NOT IN {queries.UNBUILT}"
    found = queries.integer_frame(store, ["article", "chain", "entity"], rest, listed(articles))
    found = found if entities is None else found.filter(pl.col("entity").is_in(list(entities)))
    return found.cast({"chain": pl.UInt32})


def quotes(store: Store, articles: Collection[int], chains: pl.DataFrame) -> pl.DataFrame:
    """``article``, the columns of :data:`QUOTE`, and the speaker's ``entity`` among the chains, or null."""
    found = _load(store, "quotes", QUOTE, articles).join(chains, on=["article", "chain"], how="left")
    return queries.only_people(store, found)


def gendered_words(store: Store, articles: Collection[int], entities: Collection[int] | None) -> pl.DataFrame:
    """``article``, the columns of :data:`GENDERED_WORD` and ``entity``, for these people or all.

    Few chains have such a word, so only those are looked up.
    """
    words = _load(store, "genders", GENDERED_WORD, articles)
    places = (words["article"] * 2**32 + words["chain"]).unique().sort()
    rest = f"""
        FROM json_each(?) CROSS JOIN appearances ON article = value >> 32 AND chain = value & 0xFFFFFFFF
        WHERE counted AND article NOT IN {queries.UNBUILT}"""
    chains = queries.integer_frame(store, ["article", "chain", "entity"], rest, listed(places))
    chains = chains if entities is None else chains.filter(pl.col("entity").is_in(list(entities)))
    found = words.join(chains.cast({"chain": pl.UInt32}), on=["article", "chain"])
    return queries.only_people(store, found).drop_nulls("entity")


def _load(store: Store, column: str, layout: np.dtype[np.void], articles: Collection[int]) -> pl.DataFrame:
    batches = annotated.scan(store, [f"coalesce({column}, x'')"], articles)
    return annotated.follow_splits(store, pl.concat(annotated.unpack(rows, 1, layout) for rows in batches))


def stories(store: Store, entities: Collection[int] | None) -> pl.DataFrame:
    """``article, story`` for the articles in which the given entities count, or for all."""
    naming = f"WHERE key IN (SELECT article FROM appearances WHERE entity {AMONG} AND counted = 1)"
    where = [""] if entities is None else [naming, listed(entities)]
    found = queries.integer_frame(store, ["key", "story"], f"FROM articles {where[0]}", *where[1:])
    return found.rename({"key": "article"}).sort("article")


def unread(store: Store) -> pl.DataFrame:
    """Each ``article`` in which no quotes were looked for."""
    return queries.integer_frame(store, ["article"], "FROM readings WHERE quotes IS NULL")
