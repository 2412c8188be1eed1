"""From the cluster of each chain to the tables that users see. Clusters get their lasting keys later."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

from newsgraph import names
from newsgraph.graph.significance import EdgeFilter
from newsgraph.matching.news.corpus import Corpus
from newsgraph.matching.news.network import filtered_graph
from newsgraph.matching.news.references import Resolution
from newsgraph.model import TYPES
from newsgraph.store.readings import text_key

IGNORED = 0
"""The entity of a shortcut that leads nowhere."""


@dataclass
class Tables:
    """As in the store, but with a cluster number wherever the store has an entity's key."""

    entities: pl.DataFrame
    aliases: pl.DataFrame
    matches: pl.DataFrame
    appearances: pl.DataFrame
    shortcuts: pl.DataFrame
    edges: pl.DataFrame
    statistics: dict[str, int]


def tabulate(resolution: Resolution, edge_filter: EdgeFilter) -> Tables:
    references, ruled, clusters = resolution.references, resolution.ruled, resolution.clusters
    corpus = references.corpus
    ignored = pl.col("entity").is_in(clusters[ruled.ignored].tolist())
    labelled = with_references(corpus.chains.with_row_index("chain").with_columns(entity=resolution.labels))
    chains = labelled.filter(pl.col("entity") >= 0, ~ignored)

    counted = chains.filter("counted")
    edges, units, total = filtered_graph(
        corpus, counted["article"].to_numpy(), counted["entity"].to_numpy(), len(references), edge_filter
    )
    ruled_on = references.table[ruled.pinned]["folded"]
    entities, aliases = describe(corpus, chains, ruled_on)
    renamed = {int(clusters[reference]): name for reference, name in ruled.renamed}
    entities = entities.with_columns(
        units=units[entities["entity"].to_numpy()],
        name=pl.col("entity").replace_strict(renamed, default=pl.col("name"), return_dtype=pl.String),
    )
    statistics = resolution.statistics | {
        "articles": len(corpus.articles),
        "units": total,
        "entities": len(entities),
        "pairs": edges.pairs,
        "pairs_past_floor": edges.past_floor,
        "tests": edges.tests,
        "edges": len(edges.table),
    }
    matches = _matches(resolution)
    for side in ("entity_a", "entity_b"):
        matches = matches.join(entities, left_on=side, right_on="entity", how="semi")
    shortcuts = _shortcuts(corpus, labelled.with_columns(entity=pl.when(~ignored).then("entity")))
    return Tables(entities, aliases, matches, appearances(corpus, chains), shortcuts, edges.table, statistics)


def with_references(chains: pl.DataFrame) -> pl.DataFrame:
    """Add ``reference``: the key under which the store knows a chain's name, given how it was tagged."""
    distinct = chains.select("tagged", "text").unique()
    keys = [reference_key(text, kind) for kind, text in distinct.iter_rows()]
    keyed = distinct.with_columns(reference=pl.Series(keys, dtype=pl.Int64))
    return chains.join(keyed, on=["tagged", "text"], maintain_order="left")


def reference_key(name: str, kind: int) -> int:
    return text_key(f"{kind} {names.name_key(name, TYPES[kind])}")


def appearances(corpus: Corpus, chains: pl.DataFrame) -> pl.DataFrame:
    keys = corpus.articles["key"].gather(chains["article"])
    return chains.select("entity", "counted", "reference", article=keys, chain="number")


def seeds(corpus: Corpus, chains: pl.DataFrame) -> pl.DataFrame:
    """For each ``entity`` a ``seed`` that no other has: its chain in the article with the lowest id."""
    first = chains.filter(pl.col("article") == pl.col("article").min().over("entity"))
    first = first.with_columns(id=corpus.articles["id"].gather(first["article"]))
    return first.group_by("entity").agg(seed=pl.concat_str("id", "number", "folded", separator=" ").min())


def describe(
    corpus: Corpus, chains: pl.DataFrame, ruled_on: Iterable[str] = ()
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The entities and aliases of resolved chains."""
    dated = chains.hstack(corpus.articles.select("source", "published")[chains["article"]])
    seen = pl.col("published").filter("counted")
    entities = dated.group_by("entity").agg(
        pl.col("type").first(),
        articles=pl.col("article").filter("counted").n_unique(),
        first_seen=seen.min(),
        last_seen=seen.max(),
    )

    spelled = ["text", "folded", "partial", "counted"]
    forms = pl.concat([corpus.forms.select("chain", *spelled), chains.select("chain", *spelled)])
    forms = forms.join(dated.select("chain", "entity", "type", "article", "source"), on="chain")
    bare = pl.col("partial")
    forms = forms.filter(~bare | bare.all().over("entity") | pl.col("folded").is_in(list(ruled_on)))
    distinct = forms.select("type", "text").unique()
    printed = [names.display_form(text, TYPES[kind]) for kind, text in distinct.iter_rows()]
    aliases = (
        forms.join(distinct.with_columns(name=pl.Series(printed, dtype=pl.String)), on=["type", "text"])
        .group_by("entity", "name")
        .agg(
            pl.col("folded").min(),
            full=~bare.all(),
            articles=pl.col("article").n_unique(),
            reach=pl.col("source").filter("counted").n_unique().cast(pl.Int64) * pl.col("article").n_unique(),
            length=pl.col("text").str.len_bytes().max(),
        )
    )
    # Outlets count too, since one outlet's house style may fill more articles than all the others.
    usual = aliases.sort("full", "reach", "length", "name").group_by("entity").agg(pl.col("name").last())
    entities = entities.join(usual, on="entity").join(seeds(corpus, chains), on="entity")
    return entities.with_columns(
        pl.col("type").replace_strict(dict(enumerate(TYPES)), return_dtype=pl.String)
    ), aliases


def _matches(resolution: Resolution) -> pl.DataFrame:
    table, ruled, clusters = resolution.references.table, resolution.ruled, resolution.clusters
    decided = [
        *((min(pair), max(pair), 1.0, "merged by a verdict") for pair in ruled.must if pair[0] != pair[1]),
        *((min(pair), max(pair), 0.0, "split by a verdict") for pair in ruled.cannot if pair[0] != pair[1]),
    ]
    scored = resolution.pairs.with_columns(
        pl.col("evidence").struct.json_encode().fill_null("{}").replace("null", "{}")
    )
    pairs = pl.concat(
        [
            pl.DataFrame(decided, scored.drop("evidence").schema, orient="row").with_columns(
                evidence=pl.lit("{}")
            ),
            scored,
        ]
    )
    sides = {}
    for side in "ab":
        spelled = table.select("text", "type")[pairs[side]].iter_rows()
        sides[f"name_{side}"] = pl.Series(
            [names.display_form(text, TYPES[kind]) for text, kind in spelled], dtype=pl.String
        )
        sides[f"entity_{side}"] = pl.Series(clusters[pairs[side].to_numpy()])
    return pairs.drop("a", "b").with_columns(**sides).unique(list(sides), keep="first")


def _shortcuts(corpus: Corpus, chains: pl.DataFrame, latest: int = 10) -> pl.DataFrame:
    """For each name, the entity that nearly all of its latest chains went to; null for an ignored one."""
    recent = (
        chains.select(
            "reference", "entity", "partial", "article", day=corpus.articles["day"].gather(chains["article"])
        )
        .sort("day", "article", "entity")
        .group_by("reference")
        .tail(latest)
    )
    tally = recent.group_by("reference", "entity").agg(pl.col("partial").all(), votes=pl.len())
    share = pl.col("votes") / pl.col("votes").sum().over("reference")
    usual = (
        tally.filter(~pl.col("partial") | (share >= 0.9), pl.col("entity").ne_missing(-1))
        .sort("votes", "entity")
        .group_by("reference")
        .agg(pl.col("entity").last())
    )
    return pl.concat(
        [usual, with_references(corpus.outvoted).select("reference", entity=None)], how="vertical_relaxed"
    ).unique("reference", keep="first")
