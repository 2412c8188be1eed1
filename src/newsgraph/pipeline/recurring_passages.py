"""A passage that recurs counts once: in the story that printed it first."""

from __future__ import annotations

from collections.abc import Iterable

import polars as pl

from newsgraph.arrays import find, shards
from newsgraph.passages import LIST
from newsgraph.store import Store, build_inputs, passages
from newsgraph.store.unpacking import Unpacked

PROBED, FEWEST_PROBED = 2_000, 10
"""An update looks for earlier printings in the latest articles about the people named: about this many in
all, and at least this many for each."""


def repeated_passages(found: Iterable[pl.DataFrame], articles: pl.DataFrame, repeats: int) -> pl.DataFrame:
    """Each ``passage`` that is printed in this many stories, and its earliest ``article`` and ``story``.

    A list needs half as many stories, and at least two.
    """
    for_lists = min(max(repeats // 2, 2), repeats)
    articles = articles.sort("published", "id", nulls_last=True).select("key", "story")
    keys, ages = (
        each.to_numpy() for each in articles.with_row_index("age", 1).select("key", "age").sort("key")
    )
    stories = articles["story"].rank("dense")
    aged = pl.concat(
        batch.select(
            "passage", is_list=pl.col("size") >= LIST, age=find(keys, ages, batch["article"].to_numpy())
        )
        .filter(pl.col("age") > 0)  # 0 is an article that was set aside
        .with_columns(pl.col("age") - 1)
        for batch in found
    )
    parts = []
    for (part,) in shards("passage", aged):
        ordered = part["passage"].sort()  # most are printed once, and sorting sheds those quickest
        often = ordered.filter(ordered == ordered.shift(for_lists - 1))
        part = part.filter(pl.col("passage").is_in(often.implode()))
        parts.append(
            part.with_columns(story=stories.gather(part["age"]))
            .group_by("passage")
            .agg(pl.col("story").n_unique(), pl.col("age").min(), pl.col("is_list").any())
            .filter(pl.col("story") >= pl.when("is_list").then(for_lists).otherwise(repeats))
        )
    repeated = pl.concat(parts)
    return repeated.select("passage").hstack(articles[repeated["age"]].rename({"key": "article"}))


def recount(store: Store, new: Unpacked, named: pl.Series, repeats: int) -> tuple[pl.DataFrame, list[int]]:
    """The passages that some new articles make recur, or print earlier than was known.

    ``named`` are the entities that they may name. Returns also the articles, new or not, that print those.
    """
    printed = new.printings["passage"].unique()
    is_printed = pl.col("passage").is_in(printed.implode())
    known = passages.load_repeated(store, printed).filter(is_printed)
    earlier = passages.latest_articles(store, named, max(PROBED // max(len(named), 1), FEWEST_PROBED))
    keys = new.articles["key"]
    near = build_inputs.in_same_stories(store, [*keys, *earlier, *known["article"].drop_nulls()])["article"]
    others = passages.scan_printings(store, near.filter(~near.is_in(keys.implode())))
    found = pl.concat([new.printings, *(batch.filter(is_printed) for batch in others)])
    articles = build_inputs.english_articles(store, found["article"].unique())
    is_known = pl.col("passage").is_in(known["passage"].implode())
    changed = pl.concat(
        repeated_passages([found.filter(which)], articles, least)
        for which, least in ((is_known, 1), (~is_known, repeats))
    ).join(known, on=["passage", "article"], how="anti")
    return changed, found.join(changed, on="passage", how="semi")["article"].unique().to_list()
