"""A slice's tables as users see them, with ids and names in place of the store's keys."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import polars as pl
import polars.selectors as cs

from newsgraph.query.gender import genders, with_gender
from newsgraph.query.mention_types import with_settled_types
from newsgraph.query.view import View
from newsgraph.store import queries
from newsgraph.store.queries import integers, shaped, texts

EDGES = pl.Schema(queries.EDGES | texts("source", "target", "source_name", "target_name"))
NODES = pl.Schema(
    {name: kind for name, kind in queries.ENTITIES.items() if name != "key"}
    | integers("degree", "strength")
    | {"pagerank": pl.Float64}
    | integers("community")
    | texts("description")
)

_UNITS = {"stories": "stories", "articles": "articles", "outlets": "stories, counted once an outlet"}
_TESTS = {
    "degrees": "a null model that allows for how many names each unit holds",
    "chi2": "chi-square test",
    "g": "G test",
    "fisher": "Fisher's exact test",
}
_CORRECTIONS = {"bonferroni": "Bonferroni correction", "fdr": "false discovery rate", "none": "uncorrected"}


def articles(view: View, with_text: bool) -> Iterator[pl.DataFrame]:
    if any(view.selection.bounds) or with_text:
        found = (queries.articles(view.store, keys, with_text=with_text) for keys in view.article_batches())
        return (batch.drop("key") for batch in found)
    return (batch.drop("key") for batch in queries.every_article(view.store))


def mentions(view: View) -> Iterator[pl.DataFrame]:
    """Of all types, built or not, unless the slice names some."""
    for keys in view.article_batches():
        found = with_settled_types(view.store, queries.mentions(view.store, keys))
        yield found.filter(pl.col("type").is_in(view.mention_types)).drop("article", "chain", "entity")


def entities(view: View) -> Iterator[pl.DataFrame]:
    """The build's own come a batch at a time; a slice's have to be counted together."""
    view.need_build()
    known = genders(view.store)
    for keys in queries.entity_batches(view.store, by_articles=True) if view.whole else [None]:
        yield with_gender(view.store, view.entities(keys), known).drop("key")


def edges(view: View) -> pl.DataFrame:
    return shaped(with_ends(view, view.edges), EDGES).sort(
        "count", "source", "target", descending=[True, False, False]
    )


def nodes(view: View, **options: Any) -> pl.DataFrame:
    from newsgraph.graph.analysis import node_measures

    measures = node_measures(view.edges, **options).rename({"id": "key"})
    found = view.entities(measures["key"]).join(measures, on="key", maintain_order="left")
    return shaped(found, NODES).with_columns(found.select(cs.by_name("betweenness", require_all=False)))


def network(view: View, seed: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Nodes and edges with the ``label`` and ``weight`` that graph programs look for."""
    return (
        nodes(view, seed=seed).with_columns(label="name"),
        edges(view).drop("source_name", "target_name").with_columns(weight="count"),
    )


def dated_network(view: View, ties: pl.DataFrame, seed: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """:func:`network` for some edges. Nodes and edges have their first and last day, ``start, end``."""
    nodes, edges = network(view, seed)
    ties = with_ends(view, ties.select("source", "target").hstack(view.counted.spans(ties, view.articles)))
    edges = edges.join(
        ties.select("source", "target", "start", "end"), on=["source", "target"], maintain_order="left"
    )
    nodes = nodes.filter(pl.col("id").is_in(pl.concat([edges["source"], edges["target"]]).implode()))
    # A story counts from its first copy, which need not be the one that names somebody.
    ends = (
        edges.unpivot(["source", "target"], index="start", value_name="id")
        .group_by("id")
        .agg(pl.min("start"))
    )
    nodes = nodes.join(ends, on="id", maintain_order="left").with_columns(
        start=pl.min_horizontal("start", pl.col("first_seen").str.head(10)),
        end=pl.col("last_seen").str.head(10),
    )
    return nodes, edges


def unit_name(count: str, window: str = "article") -> str:
    return _UNITS[count] if window == "article" else f"{window}s"


def tie_rule(view: View) -> str:
    """What makes an edge, in a sentence for a caption or a paper."""
    chosen = view.selection
    unit = unit_name(chosen.count, chosen.window)
    return (
        f"Two names are tied if they share at least {chosen.min_count} {unit}, and more than chance "
        f"would give ({_TESTS[chosen.test]}, alpha = {chosen.alpha:g}, {_CORRECTIONS[chosen.correction]})."
    )


def labelled(view: View, keys: pl.Series) -> pl.DataFrame:
    """``id, name, type`` for each key, in the same order."""
    return with_label(view, keys.rename("entity").to_frame())


def with_label(view: View, table: pl.DataFrame) -> pl.DataFrame:
    """The table with ``id, name, type`` in place of its ``entity``."""
    labels = queries.labels(view.store, table["entity"])
    return labels.join(table, left_on="key", right_on="entity", maintain_order="right").drop("key")


def with_ends(view: View, table: pl.DataFrame) -> pl.DataFrame:
    """The table with ids as its ``source`` and ``target``, and their names added."""
    labels = queries.labels(view.store, pl.concat([table["source"], table["target"]]).unique())

    def looked_up(end: str, column: str) -> pl.Expr:
        return pl.col(end).replace_strict(labels["key"], labels[column], return_dtype=pl.String)

    ends = ("source", "target")
    return table.with_columns(
        *(looked_up(end, "id") for end in ends), **{f"{end}_name": looked_up(end, "name") for end in ends}
    )


def with_times(table: pl.DataFrame) -> pl.DataFrame:
    """Turn the store's text times into UTC datetimes."""
    times = cs.by_name("published", "first_seen", "last_seen", "made", "retired", "added", require_all=False)
    return table.with_columns((times & cs.string()).as_expr().str.to_datetime(queries.TIME, time_zone="UTC"))
