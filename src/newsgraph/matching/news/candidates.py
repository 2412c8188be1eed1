"""The pairs of references worth scoring. Their number grows with the references, never with its square."""

from __future__ import annotations

import numpy as np
import polars as pl

from newsgraph import names
from newsgraph.graph.neighbourhoods import adjacency, two_hop_blocks
from newsgraph.matching.news.network import Network
from newsgraph.matching.news.references import References
from newsgraph.model import TYPES

WINDOW = 12
"""In a block, a name meets this many of those that follow it alphabetically..."""
FAMOUS = 4
"""...and this many of the best known, whose misspellings can sort anywhere."""
HUB = 50
"""Two hops through a node of higher degree lead to everybody, and so say nothing."""
ALIKE = 0.6
"""The Levenshtein similarity that two names need for two hops to make them candidates."""

SOURCES = ("blocking", "chained", "two_hops")


def candidate_pairs(references: References, network: Network) -> pl.DataFrame:
    """``a < b`` over the full names of one type, and whether each of :data:`SOURCES` proposed it."""
    table = references.table
    found = zip(SOURCES, (_blocked(table), network.chained, _within_two_hops(network)), strict=True)
    pairs = (
        pl.concat(frame.select(pl.col("a", "b").cast(pl.Int64), source=pl.lit(name)) for name, frame in found)
        .group_by("a", "b")
        .agg((pl.col("source") == name).any().alias(name) for name in SOURCES)
        .sort("a", "b")
    )
    a, b = (table.select("type", "folded", "partial")[pairs[side]] for side in "ab")
    return pairs.filter(
        (a["type"] == b["type"]) & (a["folded"] != b["folded"]) & ~a["partial"] & ~b["partial"]
    )


def _blocked(table: pl.DataFrame) -> pl.DataFrame:
    full = table.with_row_index("a").filter(~pl.col("partial"))
    filed = pl.concat(
        batch.select("a", "type", "articles", key=_keys(batch))
        .explode("key")
        .drop_nulls()
        .select("a", "articles", block=pl.struct("type", "key").hash())
        for batch in (full.clear(), *full.iter_slices(100_000))
    )
    filed = filed.filter(pl.col("block").is_duplicated()).sort("block", "a")  # references are in name order
    block, member = filed["block"].to_numpy(), filed["a"].to_numpy()
    pairs = []
    for step in range(1, WINDOW + 1):
        together = block[:-step] == block[step:]
        pairs.append(pl.DataFrame({"a": member[:-step][together], "b": member[step:][together]}))
    large = filed.filter(pl.len().over("block") > WINDOW)
    famous = large.sort("articles", "a").group_by("block").tail(FAMOUS).select("block", b="a")
    pairs.append(
        large.join(famous, on="block").select(a=pl.min_horizontal("a", "b"), b=pl.max_horizontal("a", "b"))
    )
    return pl.concat(pairs).unique()


def _keys(references: pl.DataFrame) -> pl.Series:
    """Polars splits one string far faster than it takes in a list of them."""
    named = references.select("text", "type").iter_rows()
    joined = ["\n".join(names.blocking_keys(text, TYPES[kind])) or None for text, kind in named]
    return pl.Series(joined, dtype=pl.String).str.split("\n")


def _within_two_hops(network: Network) -> pl.DataFrame:
    edges, modest = network.edges.table, np.diff(network.graph.indptr) <= HUB
    graph = adjacency(
        edges.filter(modest[edges["source"].to_numpy()] & modest[edges["target"].to_numpy()]), network.size
    )
    pairs = [pl.DataFrame(schema={"a": pl.Int32, "b": pl.Int32})]
    for a, b in two_hop_blocks(graph):
        pairs.append(pl.DataFrame({"a": a, "b": b}).filter(network.measure("levenshtein", a, b) >= ALIKE))
    return pl.concat(pairs, how="vertical_relaxed")
