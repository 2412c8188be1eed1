"""The server's answers about the graph. ``assets/embedded.js`` gives the same from a report."""

from __future__ import annotations

from typing import Any

import msgspec
import polars as pl
from scipy.sparse.csgraph import dijkstra

from newsgraph.export.web import tables
from newsgraph.export.web.index import Index, Part, Question
from newsgraph.graph import trends
from newsgraph.graph.analysis import weighted_adjacency
from newsgraph.query import questions
from newsgraph.query.descriptions import with_descriptions
from newsgraph.store import browsing, holders, queries, search

Answer = dict[str, Any]

MOST_DRAWN = 300
ROLES_READ = 1_500
"""Unless asked for all, the roles of the famous come from so many of their articles, evenly spread."""


def paged(table: pl.DataFrame, asked: Question, part: Part | None = None) -> Answer:
    """The rows asked for and their ``total``. With a ``part``, each row's ``key`` is an entity's."""
    rows = table.slice(asked.offset, asked.limit)
    return {"rows": (part.nodes(rows) if part else rows).to_dicts(), "total": len(table)}


def version(index: Index, _: Question) -> Answer:
    return {"build": index.build and index.build.number, "unbuilt": browsing.count_unbuilt(index.store)}


def about(index: Index, asked: Question) -> Answer:
    if index.build is None:
        return version(index, asked) | {"types": [], "outlets": [], "communities": []}
    totals = {"names": len(index.whole.counts), "ties": index.build.statistics["edges"]}
    coloured = {"communities": communities(index, asked)["rows"]}
    return version(index, asked) | tables.method(index.whole) | index.about_articles | totals | coloured


def communities(index: Index, asked: Question) -> Answer:
    """Each is known by its two most named members, and has the ``id`` of the first."""
    members = index.whole.counts.join(index.communities, on="key", maintain_order="left")
    groups = members.group_by("community").agg(size=pl.len(), leaders=pl.col("key").head(2)).sort("community")
    answer = paged(groups if asked.community is None else groups.filter(community=asked.community), asked)
    leaders = queries.labels(index.store, [key for row in answer["rows"] for key in row["leaders"]])
    labels = {key: (id, name) for key, id, name, _ in leaders.rows()}
    for row in answer["rows"]:
        ids, names = zip(*(labels[key] for key in row.pop("leaders")), strict=True)
        row |= {"id": ids[0], "name": ", ".join(names)}
    return answer


def coverage(index: Index, asked: Question) -> Answer:
    """The articles of the slice, of a community, of an entity or of a pair, by day and by outlet."""
    part = index.part(asked)
    found = part.naming(*index.keys(asked))
    if asked.community is not None:
        keys, matrix = index.incidence
        members = keys.is_in(index.communities.filter(community=asked.community)["key"].implode())
        found = found.filter((matrix @ members.to_numpy() > 0)[found["row"].to_numpy()])
    outlets = found.group_by("source").len().sort("len", "source", descending=[True, False], nulls_last=True)
    return {
        "articles": len(found),
        "days": found.drop_nulls("day").group_by("day").len().sort("day").rows(),
        "outlets": outlets.rows(),
    }


def ranking(index: Index, asked: Question) -> Answer:
    return paged(_members(index, asked), asked, index.part(asked))


def ties(index: Index, asked: Question) -> Answer:
    part = index.part(asked)
    found = _ties(part, index.key(asked.entity))
    return paged(found if asked.other is None else found.filter(key=index.key(asked.other)), asked, part)


def network(index: Index, asked: Question) -> Answer:
    """The most named of those with a tie, or those around an entity or a pair, and the edges among them."""
    part, chosen = index.part(asked), [key for key in index.keys(asked) if key]
    if chosen:
        around = _ties(part, chosen[0])
        if len(chosen) > 1:
            around = around.join(_ties(part, chosen[1]), on="key", how="semi", maintain_order="left")
        strength = pl.col("npmi") * pl.col("count").log1p()
        keys = around.sort(-strength, "key")["key"]
    else:
        tied = pl.concat([part.edges["source"], part.edges["target"]]).implode()
        keys = _members(index, asked).filter(pl.col("key").is_in(tied))["key"]
    shown = [*dict.fromkeys(chosen), *keys.head(min(asked.limit, MOST_DRAWN))]
    return _drawn(part, shown) | {"total": len(keys)}


def path(index: Index, asked: Question) -> Answer:
    """Of the paths with the fewest ties, the one with the least sum of 1 / count. It is empty if none."""
    part, ends = index.part(asked), [index.key(asked.entity), index.key(asked.other)]
    keys, graph = weighted_adjacency(part.edges.with_columns(cost=1 + 1e-3 / pl.col("count")), "cost")
    start, step = (keys.index_of(key) for key in ends)
    steps = []
    if start is not None and step is not None:
        _, before = (found[0] for found in dijkstra(graph, True, [start], True))
        while step >= 0:
            steps.append(keys[step])
            step = int(before[step])
    return _drawn(part, steps[::-1] if len(steps) > 1 else [])


def find(index: Index, asked: Question) -> Answer:
    """Among all entities of the type, whatever the dates. How many there are is not known."""
    index.whole.need_build()
    end, types = asked.offset + asked.limit, index.part(asked).selection.types
    keys = search.search_entities(index.store, (asked.text or "")[:200], types, min(end, 2_000) + 1)
    shown = pl.DataFrame({"key": keys[asked.offset : end]}, {"key": pl.Int64})
    known = queries.entities(index.store, shown["key"]).select("key", "aliases")
    found = with_descriptions(index.store, shown.join(known, on="key", maintain_order="left"))
    return {"rows": index.whole.nodes(found).to_dicts(), "more": len(keys) > end}


def entity(index: Index, asked: Question) -> Answer:
    key = index.key(asked.entity)
    stored = queries.entities(index.store, [key]).select("key", "authority_id", "authority_url")
    return index.whole.nodes(with_descriptions(index.store, stored)).row(0, named=True)


def spellings(index: Index, asked: Question) -> Answer:
    """An entity's, and the look-alikes that were kept ``apart`` from it."""
    keys = pl.Series([index.key(asked.entity)])
    own = queries.labels(index.store, keys)[0, "id"]
    other = pl.when(pl.col("entity_a") == own).then("entity_b").otherwise("entity_a")
    key = other.str.slice(2).str.to_integer(base=16)
    apart = tables.kept_apart(index.store, keys).select("reason", "probability", key=key)
    return {
        "rows": tables.spellings(index.store, keys).drop("entity_id").to_dicts(),
        "apart": index.whole.nodes(apart).to_dicts(),
    }


def roles(index: Index, asked: Question) -> Answer:
    """``read`` is the number of articles that they come from, if that is not all. A limit of 0 reads all."""
    key = index.key(asked.entity)
    articles = index.part(asked).naming(key)["article"]
    step = len(articles) // ROLES_READ + 1 if asked.limit else 1
    held = holders.of_entities(index.store, [key], articles=(read := articles.gather_every(step)))
    rows = tables.role_rows(index.store, held).drop("entity").to_dicts()
    return {"rows": rows, "read": len(read) if step > 1 else None}


def rising(index: Index, asked: Question) -> Answer:
    part = index.part(asked)
    found = questions.rising(part, asked.days).rename({"recent": "count", "before": "count_other"})
    key = pl.col("id").str.slice(2).str.to_integer(base=16)
    shown = found.select("count", "count_other", "ratio", "g", key=key)
    return paged(shown, asked, part) | {"last": str(part.days["day"].max())}


def compare(index: Index, asked: Question) -> Answer:
    """Who has a larger share of the slice than of other dates, in all stories or in an entity's."""
    against = msgspec.structs.replace(asked, since=asked.against_since, until=asked.against_until)
    key, parts = index.keys(asked)[0], [index.part(asked), index.part(against)]
    first, second = (p.occurrences(p.naming(key), "article") if key else p.by_article for p in parts)
    counts = first.frequency(first.entities)
    keys = first.entities.filter(
        (counts >= parts[0].selection.min_count) & (first.entities.to_numpy() != key)
    )
    scored = trends.contrast(first.frequency(keys), first.units, second.frequency(keys), second.units)
    found = (
        scored.with_columns(key=keys).filter(pl.col("g") > 0).sort(-pl.col("g"), "key").drop("p_difference")
    )
    return paged(found, asked, parts[0]) | {"units": first.units}


def _members(index: Index, asked: Question) -> pl.DataFrame:
    counts = index.part(asked).counts
    if asked.community is None:
        return counts
    members = index.communities.filter(community=asked.community)
    return counts.join(members, on="key", how="semi", maintain_order="left")


def _ties(part: Part, key: int) -> pl.DataFrame:
    other = pl.col("source") + (pl.col("target") - key)
    found = part.edges_of(key).select("count", pl.col("npmi").round(2), key=other)
    return found.sort("count", "key", descending=[True, False])


def _drawn(part: Part, keys: list[int]) -> Answer:
    """Each edge is two positions among the nodes, its count and its NPMI."""
    ends = pl.col("source", "target")
    among = part.edges.filter(pl.all_horizontal(ends.is_in(keys))).sort("source", "target")
    places = {key: place for place, key in enumerate(keys)}
    edges = among.select(ends, "count", pl.col("npmi").round(2)).rows()
    return {
        "nodes": part.nodes(pl.DataFrame({"key": keys}, {"key": pl.Int64})).to_dicts(),
        "edges": [(places[a], places[b], *rest) for a, b, *rest in edges],
    }


QUESTIONS = (
    *(version, about, communities, coverage, ranking, ties, network, path),
    *(find, entity, spellings, roles, rising, compare),
)
