"""All that a build reads, as columns, in an order that does not depend on arrival."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import polars as pl
import xxhash
from numpy.typing import NDArray

from newsgraph import names
from newsgraph.model import TYPES
from newsgraph.store import Store, building, readings

PERSON = TYPES.index("PERSON")
OUTVOTED = 5
"""A name takes another type when that one has this many times its votes, or when it has only its own."""


@dataclass
class Corpus:
    """The English articles of a store and the names in them. Frames refer to each other by row number."""

    articles: pl.DataFrame
    """``key, id, story, source, published, day``, and ``topic_start, topic_size`` in :attr:`topics`."""
    chains: pl.DataFrame
    """Those of the wanted types: ``article, number, tagged, type, name, gender, counted, mentions``,
    ``text, folded, partial`` from the name, and ``context_start, context_size`` in :attr:`contexts`."""
    forms: pl.DataFrame
    """Each distinct string of each of those chains: ``chain, name, counted, text, folded, partial``."""
    company: pl.DataFrame
    """``article, name`` for the counted chains of every type."""
    outvoted: pl.DataFrame
    """``tagged, text`` of the names that the vote took out of the wanted types."""
    topics: NDArray[np.uint16]
    contexts: NDArray[np.uint16]
    repeated: pl.Series
    """The passages that an outlet prints in story after story."""
    revision: int
    fingerprint: str


def load_corpus(store: Store, types: Collection[int], repeats: int, keys: list[int] | None = None) -> Corpus:
    """Read the whole store, or only the articles with these keys, as of one commit.

    A part is too small to vote on types or to find repeated lines, so it leans on the last full build.
    """
    with store.snapshot():
        articles = building.english_articles(store, keys)
        repeated = _repeated(store, articles, repeats) if keys is None else building.repeated_passages(store)
        chains, forms, sizes, topics, contexts = _read(store, keys, repeated)
        texts = readings.load_names(store, None if keys is None else {*chains["name"], *forms["name"]})
        revision = readings.last_revision(store)

    articles = articles.join(sizes, on="key").sort("id")
    identity = articles.select(
        pl.concat_str("id", "story", "source", "published", "digest", separator="\t", ignore_nulls=True)
    )
    fingerprint = xxhash.xxh3_128_hexdigest(identity.to_series().str.join("\n").item().encode())
    articles = articles.drop("digest").with_columns(
        day=pl.col("published").str.head(10).str.to_date("%Y-%m-%d").cast(pl.Int32)
    )
    rows = articles.select("key").with_row_index("article")
    counted = forms.group_by("key", "number").agg(pl.col("counted").any(), pl.col("mentions").sum())
    chains = chains.join(counted, on=["key", "number"]).join(rows, on="key").with_columns(tagged="type")
    if keys is None:
        chains = _vote(chains, texts)

    wanted = pl.col("type").is_in(list(types))
    company = chains.filter("counted").select("article", "name").unique().sort("article", "name")
    outvoted = chains.filter(~wanted & pl.col("tagged").is_in(list(types))).select("tagged", "name").unique()
    chains = chains.filter(wanted).sort("article", "number")
    forms = forms.join(chains.select("key", "number", "type").with_row_index("chain"), on=["key", "number"])
    spelled = _spell(pl.concat([chains.select("type", "name"), forms.select("type", "name")]), texts)
    return Corpus(
        articles=articles,
        chains=chains.drop("key").join(spelled, on=["type", "name"], maintain_order="left"),
        forms=forms.join(spelled, on=["type", "name"]).drop("key", "number", "type").sort("chain", "name"),
        company=company,
        outvoted=outvoted.join(texts, on="name").drop("name"),
        topics=topics,
        contexts=contexts,
        repeated=repeated,
        revision=revision,
        fingerprint=fingerprint,
    )


def _repeated(store: Store, articles: pl.DataFrame, repeats: int) -> pl.Series:
    stories = articles.select(article="key", story="story")
    sightings = pl.concat(
        readings.unpack(rows, 1, readings.MENTION)
        .filter(pl.col("passage") != 0)
        .join(stories, on="article")
        .select("passage", "story")
        .unique()
        for rows in readings.scan(store, ["mentions"])
    )
    often = sightings.group_by("passage").agg(pl.col("story").n_unique()).filter(pl.col("story") >= repeats)
    return often["passage"]


def _read(
    store: Store, keys: list[int] | None, repeated: pl.Series
) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame, NDArray[np.uint16], NDArray[np.uint16]]:
    """Unpack the readings a batch at a time, boiling each batch's mentions down to distinct strings."""
    chains, forms, sizes = [], [], []
    topics, contexts = bytearray(), bytearray()
    for rows in readings.scan(store, ["chains", "mentions", "topic", "context"], keys):
        chains.append(readings.unpack_chains(rows, 1))
        forms.append(
            readings.unpack(rows, 2, readings.MENTION)
            .with_columns(counted=~(pl.col("aside") | pl.col("passage").is_in(repeated.implode())))
            .group_by(key="article", number="chain", name="name")
            .agg(pl.col("counted").any(), mentions=pl.len())
        )
        for key, packed_chains, mentions, topic, context in rows:
            digest = readings.digest(packed_chains + mentions)
            sizes.append((key, digest, len(topic) // readings.WORD.itemsize))
            topics += topic
            contexts += context
    return (
        _with_starts(pl.concat(chains).rename({"article": "key", "words": "context_size"}), "context"),
        pl.concat(forms),
        _with_starts(
            pl.DataFrame(sizes, dict.fromkeys(["key", "digest", "topic_size"], pl.Int64), orient="row"),
            "topic",
        ),
        np.frombuffer(topics, readings.WORD),
        np.frombuffer(contexts, readings.WORD),
    )


def _with_starts(frame: pl.DataFrame, words: str) -> pl.DataFrame:
    size = pl.col(f"{words}_size").cast(pl.Int64)
    return frame.with_columns((size.cum_sum() - size).alias(f"{words}_start"))


def _vote(chains: pl.DataFrame, texts: pl.DataFrame) -> pl.DataFrame:
    """Settle each name's type across the corpus. A name that is often both (Jordan) keeps its tags."""
    votes = pl.col("votes")
    tally = (
        chains.group_by("name", "tagged")
        .agg(each=pl.len())
        .join(texts, on="name")
        .with_columns(pl.col("text").str.to_lowercase())
        .with_columns(votes=pl.col("each").sum().over("text", "tagged"))
    )
    winners = (
        tally.sort("votes", "tagged").group_by("text").agg(most=votes.last(), winner=pl.col("tagged").last())
    )
    beaten = (votes * OUTVOTED <= pl.col("most")) | ((votes == 1) & (pl.col("most") > 1))
    settled = tally.join(winners, on="text").select(
        "name", "tagged", type=pl.when(beaten).then("winner").otherwise("tagged")
    )
    return chains.drop("type").join(settled, on=["name", "tagged"])


def _spell(used: pl.DataFrame, texts: pl.DataFrame) -> pl.DataFrame:
    """What the name rules make of each distinct string."""
    spelled = used.unique().join(texts, on="name")
    typed = list(zip(spelled["text"], spelled["type"], strict=True))
    return spelled.with_columns(
        folded=pl.Series([names.name_key(text, TYPES[kind]) for text, kind in typed], dtype=pl.String),
        partial=pl.Series(
            [kind == PERSON and names.is_partial(text) for text, kind in typed], dtype=pl.Boolean
        ),
    )
