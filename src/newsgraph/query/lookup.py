"""Looking up an entity, its spellings, and why each spelling is its own."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import polars as pl

from newsgraph.errors import NewsgraphError
from newsgraph.names import name_key
from newsgraph.query.descriptions import with_descriptions
from newsgraph.query.frames import with_times
from newsgraph.query.selection import require_types, types_meant
from newsgraph.query.view import View
from newsgraph.store import Store, queries, results, search
from newsgraph.store.queries import integers, texts

USUAL = "the usual spelling"
_MOST_BEARERS = 10_000
"""Of a name, that are sought in a slice."""

REASONS = pl.Schema(
    integers("entity") | texts("alias", "matched_with") | {"probability": pl.Float64} | texts("reason")
)

Match = tuple[str, str, float, str]
"""Two spellings, the probability that they are one, and the reason."""

Why = tuple[str | None, float | None, str]
"""The spelling that one was matched with, the probability of that match, and the reason."""


def people(
    store: Store, name: str | None, types: str | Iterable[str], limit: int, options: Mapping[str, Any]
) -> pl.DataFrame:
    if not 0 < limit < 2**31:
        raise NewsgraphError("The limit must be a number from 1 up.")
    with store.snapshot():
        build = results.require_build(store)
        require_types(build, kinds := types_meant(types, build))
        if any(value is not None for value in options.values()):
            found = View(store, build, {**options, "types": kinds}).entities()
            keys = (
                found["key"].to_list()
                if name is None
                else search.search_entities(store, name, kinds, _MOST_BEARERS)
            )
        else:
            keys = (
                search.best_known(store, kinds, limit)
                if name is None
                else search.search_entities(store, name, kinds, limit)
            )
            found = with_descriptions(store, queries.entities(store, keys))
    ranked = pl.DataFrame({"key": keys}, {"key": pl.Int64}).join(found, on="key", maintain_order="left")
    return with_times(ranked.drop("key").head(limit))


def entity(store: Store, name: str) -> dict[str, Any]:
    with store.snapshot():
        found = with_descriptions(store, queries.entities(store, _keys(store, name)))
        return with_times(found.drop("key")).row(0, named=True)


def matches_of(store: Store, name: str | None) -> pl.DataFrame:
    with store.snapshot():
        return queries.matches(store, _keys(store, name))


def aliases_of(store: Store, name: str | None) -> pl.DataFrame:
    with store.snapshot():
        return aliases(store, _keys(store, name))


def aliases(store: Store, keys: pl.Series | None) -> pl.DataFrame:
    """:func:`queries.aliases` with ``matched_with, probability, reason``.

    Following ``matched_with`` from any spelling leads back to the entity's name by the surest matches.
    """
    found = queries.spellings(store, keys)
    several = found.filter(pl.col("entity").is_duplicated())
    merged: defaultdict[int, list[Match]] = defaultdict(list)
    for key, a, b, probability, reason in queries.merges(store, several["entity"].unique()):
        merged[key] += [(a, b, probability, reason), (b, a, probability, reason)]
    named_first = several.sort(pl.col("alias") != pl.col("name"), maintain_order=True)
    explained = [
        (key, alias, *why)
        for key, kind, names, folded in named_first.group_by("entity", "type")
        .agg("alias", "folded")
        .iter_rows()
        for alias, why in zip(
            names, _reasons(dict(zip(names, folded, strict=True)), kind, merged[key]), strict=True
        )
    ]
    reasons = pl.DataFrame(explained, REASONS, orient="row")
    found = found.join(reasons, on=["entity", "alias"], how="left", maintain_order="left")
    return found.with_columns(pl.col("reason").fill_null(USUAL)).drop("entity", "folded")


def _reasons(folded: dict[str, str], kind: str, merged: list[Match]) -> list[Why]:
    """Grow a maximum spanning tree of the matches from the first spelling. ``folded`` has the key of each."""

    def key_of(spelling: str) -> str:
        return folded.get(spelling) or name_key(spelling, kind)

    usual: Why = (None, None, USUAL)
    leaving = defaultdict(list)
    for a, b, probability, reason in merged:
        leaving[key_of(a)].append((-probability, a, b, reason))
    spellings, keys = list(folded), list(folded.values())
    reached: dict[str, Why] = {}
    for key in keys:
        if key in reached:
            continue
        reached[key] = (
            (None, None, "named so in an article that also has another of these") if reached else usual
        )
        frontier = sorted(leaving[key])
        while frontier:
            doubt, a, b, reason = heapq.heappop(frontier)
            if (new := key_of(b)) not in reached:
                reached[new] = (a, -doubt, reason)
                for match in leaving[new]:
                    heapq.heappush(frontier, match)
    first = dict(zip(reversed(keys), reversed(spellings), strict=True))
    return [
        reached[key]
        if first[key] == spelling
        else (first[key], 1.0, "the same but for case, accents or punctuation")
        for key, spelling in zip(keys, spellings, strict=True)
    ]


def _keys(store: Store, name: str | None) -> pl.Series | None:
    results.require_build(store)
    return None if name is None else pl.Series([search.one_entity(store, name)])
