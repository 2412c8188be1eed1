"""Ids that last: each cluster takes the key of the entity that it continues."""

from __future__ import annotations

from collections.abc import Collection

import polars as pl

from newsgraph.store.readings import text_key

_LETTERS = {"PERSON": "p", "ORG": "o", "PLACE": "l"}
_SHARED = ["article", "reference"]


def assign_keys(
    entities: pl.DataFrame, appearances: pl.DataFrame, before: pl.DataFrame, retired: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The ``key`` of each ``entity`` (a cluster number), and the retired ids that follow from that.

    An old entity goes on as the cluster with which it shares the most appearances, so the larger part of a
    split keeps the id, and the larger side of a merge. The other side retires and redirects. A retired id
    is given back when its merge is undone.

    Args:
        entities: ``entity, type, seed`` of the new clusters.
        appearances: The new clusters' appearances.
        before: The appearances in the store.
        retired: The store's retired ids.
    """
    old = pl.concat(
        [before.select(*_SHARED, key="entity", weight=1.0), retired.select(*_SHARED, "key", weight=0.5)]
    )
    shared = (
        old.join(appearances.select(*_SHARED, "entity"), on=_SHARED)
        .group_by("key", "entity")
        .agg(pl.col("weight").sum())
        .sort("weight", "key", "entity", descending=True)
    )
    kept: dict[int, int] = {}
    taken: set[int] = set()
    for key, entity in shared.select("key", "entity").iter_rows():
        if entity not in kept and key not in taken:
            kept[entity] = key
            taken.add(key)
    issued = set(old["key"].unique())
    for entity, seed in entities.sort("seed").select("entity", "seed").iter_rows():
        if entity not in kept:
            kept[entity] = fresh_key(seed, issued)
            issued.add(kept[entity])

    keys = pl.DataFrame(
        {"entity": list(kept), "key": list(kept.values())}, dict.fromkeys(["entity", "key"], pl.Int64)
    )
    successors = shared.unique("key", keep="first").join(keys.rename({"key": "successor"}), on="entity")
    gone = old.join(keys, on="key", how="anti").sort(_SHARED).unique("key", keep="first")
    return keys, gone.join(successors, on="key", how="left")


def fresh_key(seed: str, issued: Collection[int]) -> int:
    """A key that follows from the entity's first appearance, so that stores of the same articles agree."""
    while (key := text_key(seed) >> 15) in issued or not key:
        seed += "'"
    return key


def with_ids(entities: pl.DataFrame) -> pl.DataFrame:
    ids = [f"{_LETTERS[kind]}-{key:012x}" for key, kind in entities.select("key", "type").iter_rows()]
    return entities.with_columns(id=pl.Series(ids, dtype=pl.String))
