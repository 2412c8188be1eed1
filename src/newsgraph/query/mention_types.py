"""The type of a mention that has no entity to take it from."""

from __future__ import annotations

import polars as pl

from newsgraph.model import TYPES
from newsgraph.store import Store, annotated, statistics

_PERSON = TYPES.index("PERSON")


def with_settled_types(store: Store, mentions: pl.DataFrame) -> pl.DataFrame:
    """Follow a verdict, or a vote that a name is no person's, even to a type that was not built."""
    from newsgraph.matching.resolution import votes

    loose = mentions.filter(pl.col("entity").is_null())
    with store.snapshot():
        if loose.is_empty() or "votes" not in statistics.state(store).get("shifts", ()):
            return mentions
        kept = statistics.Draft(store)
        retyped = kept.load("retyped")
        packed = annotated.scan(store, ["chains"], loose["article"].unique())
        chains = (
            pl.concat(annotated.unpack_chains(rows, 1) for rows in packed)
            .filter((pl.col("type") == _PERSON) | pl.col("name").is_in(retyped["key"].implode()))
            .select("article", "name", tagged="type", chain=pl.col("number").cast(pl.Int64))
            .join(loose, on=["article", "chain"], how="semi")
        )
        texts = annotated.load_names(store, chains["name"].unique())
        tallied = kept.load("votes", votes.lowered(texts)["lowered"])
    typed = votes.settle_types(chains.select("name", "tagged").unique(), texts, tallied, retyped)
    changed = chains.join(typed.filter(pl.col("type") != pl.col("tagged")), on=["name", "tagged"])
    settled = changed.select("article", "chain", type=pl.lit(pl.Series(TYPES)).gather("type"))
    return mentions.update(settled, on=["article", "chain"])
