"""A person's gender, as the articles refer to them. It is taken from the whole store, whatever the slice."""

from __future__ import annotations

from collections.abc import Collection

import polars as pl

from newsgraph.arrays import batches
from newsgraph.errors import NewsgraphError
from newsgraph.query.evidence import cut_sentences
from newsgraph.query.view import View
from newsgraph.store import Store, queries
from newsgraph.store import quotes as stored
from newsgraph.store.quotes import BATCH

MAJORITY = 3
"""One gender must have this many times the stories of the other, for some pronouns mean somebody else."""
FEW = 500
"""For more entities than this it is quicker to read all articles."""


def genders(store: Store, keys: Collection[int] | None = None) -> pl.DataFrame:
    """``key, gender, female, male`` for the people with any evidence. Each story has one vote."""
    few = keys if keys is not None and len(keys) <= FEW else None
    parts = []
    for batch in batches(stored.stories(store, few), BATCH):
        words = stored.gendered_words(store, batch["article"], few)
        parts.append(
            words.group_by("article", "entity").agg(pl.col("gender").sum()).join(batch, on="article")
        )
    votes = pl.concat(parts).group_by("story", "entity").agg(pl.col("gender").sum())
    found = votes.group_by(key="entity").agg(
        female=(pl.col("gender") < 0).sum(), male=(pl.col("gender") > 0).sum()
    )
    female, male = pl.col("female").cast(pl.Int64), pl.col("male").cast(pl.Int64)
    gender = pl.when(female > 0, female >= MAJORITY * male).then(pl.lit("female"))
    return found.select(
        "key",
        gender.when(male > 0, male >= MAJORITY * female).then(pl.lit("male")).alias("gender"),
        female,
        male,
    )


def with_gender(store: Store, entities: pl.DataFrame, known: pl.DataFrame | None = None) -> pl.DataFrame:
    """A frame of entities with the ``gender`` of each ``key``, from :func:`genders` or its earlier result."""
    known = genders(store, entities["key"]) if known is None else known
    return entities.join(known.select("key", "gender"), on="key", how="left", maintain_order="left")


def evidence(view: View, key: int, with_text: bool, limit: int | None) -> pl.DataFrame:
    """Each honorific and pronoun for a person in a slice, earliest first."""
    if limit is not None and limit < 0:
        raise NewsgraphError("The limit cannot be negative.")
    store, keys = view.store, view.stories_on(key)["article"]
    found = stored.gendered_words(store, keys, [key])
    articles = queries.articles(store, found["article"].unique())
    found = found.join(articles, left_on="article", right_on="key").sort(
        "published", "id", "start", nulls_last=True
    )[:limit]
    shown = found.select(
        pl.col("id").alias("article_id"),
        pl.col("start", "end").cast(pl.Int64),
        pl.when(pl.col("gender") < 0).then(pl.lit("female")).otherwise(pl.lit("male")).alias("gender"),
        pl.when(pl.col("gender").abs() > 1)
        .then(pl.lit("honorific"))
        .otherwise(pl.lit("pronoun"))
        .alias("kind"),
        *("published", "source", "story_id"),
    )
    if not with_text:
        return shown
    texts = dict(
        queries.articles(store, found["article"].unique(), with_text=True).select("key", "text").rows()
    )
    cut = [
        (
            (texts[key] or "")[start:end] or None,
            "".join(cut_sentences([None, texts[key]], [(1, start, end)])) or None,
        )
        for key, start, end in found.select("article", "start", "end").iter_rows()
    ]
    return shown.hstack(pl.DataFrame(cut, queries.texts("word", "sentence"), orient="row"))
