"""Drawings for print: a slice's network, one person's circle, and timelines."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import polars as pl

from newsgraph.errors import NewsgraphError
from newsgraph.export import graph_files
from newsgraph.graph.trends import PERIODS
from newsgraph.paths import user_path
from newsgraph.query import empty, frames, questions
from newsgraph.query.groups import read_groups
from newsgraph.query.view import View
from newsgraph.store import queries, selecting
from newsgraph.tables import TableSource, replacing

if TYPE_CHECKING:
    from newsgraph.export.figures.page import Page

FORMATS = ("svg", "pdf", "png")
TOP = {"network": 50, "circle": 24, "timeline": 5}
MOST = {"network": 300, "circle": 100, "timeline": 20}


class Drawing(NamedTuple):
    """A figure. A notebook shows it."""

    page: Page
    caption: str
    """What is drawn and what is left out, to print under it."""
    nodes: pl.DataFrame
    """``id, name, type, units`` of those drawn; but for timelines, ``x, y`` in points too."""
    edges: pl.DataFrame
    """The ties drawn, with the store's keys as their ends."""
    seed: int = 0

    def render(self, format: str = "svg") -> bytes:
        """The same drawing always gives the same bytes."""
        return self.page.render(format, self.caption)

    def _repr_svg_(self) -> str:
        return self.render().decode()


def draw(
    view: View,
    keys: list[int],
    kind: str | None = None,
    *,
    top: int | None = None,
    seed: int = 0,
    every: str | None = None,
    width: float = 170,
    font: str | None = None,
    groups: TableSource | None = None,
    by: str | None = None,
    encoding: str | None = None,
) -> Drawing:
    """:meth:`Slice.figure` describes the arguments."""
    from newsgraph.export.figures import networks, timelines
    from newsgraph.export.figures.page import Page

    view.need_build()
    keys = list(dict.fromkeys(keys))
    kind = (kind or ("network", "circle", "timeline")[min(len(keys), 2)]).strip().lower().removesuffix("s")
    if kind not in TOP:
        raise NewsgraphError(f"There is no figure {kind!r}. The figures are: {', '.join(TOP)}.")
    top = max(TOP[kind], len(keys)) if top is None else top
    if not 1 + (kind == "network") <= top <= MOST[kind] or len(keys) > MOST[kind]:
        raise NewsgraphError(f"A {kind} holds from {1 + (kind == 'network')} to {MOST[kind]} names.")
    if not (60 <= width <= 600 and 0 <= seed < 2**32):
        raise NewsgraphError(f"The width must be from 60 to 600 mm, and the seed from 0 to {2**32 - 1:,}.")
    if kind != "timeline" and len(keys) != (kind == "circle"):
        raise NewsgraphError("A circle is of one name, and a network of none: slice it with --naming.")
    page, chosen = Page(width / 25.4 * 72, font), view.selection
    unit = "articles" if chosen.count == "articles" else "stories"
    scope = "" if view.whole else f" Slice: {view.describe()}."

    if kind == "timeline":
        keys = keys or _best_known(view, top)
        nodes = _nodes(view, pl.Series(keys, dtype=pl.Int64))
        if not keys or view.days.is_empty():
            raise NewsgraphError(
                f"There is nothing to draw. {empty.why_empty(view) or 'No article has a date.'}"
            )
        days = timelines.without_strays(view.days["day"])
        every = every or timelines.fitting_period(days)
        lines = [questions.timeline(view, key, None, every) for key in keys]
        first, last = days[[0, -1]].dt.truncate(PERIODS[every])
        lines = [line.filter(pl.col("period").is_between(first, last)) for line in lines]
        covered = int(lines[0]["total"].sum())
        timelines.draw(page, nodes["name"].to_list(), lines, every, unit)
        caption = f"The share of each {every}'s {unit} that name each entity, of {covered:,} dated {unit}."
        if undated := view.articles["unit"].n_unique() - len(view.days):
            caption += f" {undated:,} more have no date."
        if strays := len(view.days) - covered:
            caption += f" {strays:,} dated far from the rest are left out."
        caption += " Hatched periods have no news at all." * lines[0]["share"].has_nulls()
        return Drawing(page, caption + scope, nodes, pl.DataFrame(schema=queries.EDGES))

    unit = unit if chosen.window == "article" else f"{chosen.window}s"
    ties = view.edges_of(keys[0]) if keys else view.edges
    if ties.is_empty():
        raise NewsgraphError(
            f"There is nothing to draw. {empty.why_no_ties(view, keys[0] if keys else None)}"
        )
    ends = ties.sort(-pl.col("count"), "source", "target").select(pl.concat_list("source", "target"))
    tied = ends.to_series().explode().unique(maintain_order=True)
    shown = tied.head(top + len(keys))
    edges = view.edges_among(shown)
    shown = shown.filter(shown.is_in(pl.concat([edges["source"], edges["target"]]).implode()))
    nodes = _nodes(view, shown).with_columns(group=pl.col("type").replace(networks.TYPE_NAMES))
    if groups is not None:
        given = read_groups(view, groups, by, encoding).rename({"entity": "key"})
        nodes = nodes.drop("group").join(given, on="key", how="left", maintain_order="left")
    if keys:
        nodes = networks.draw_circle(page, nodes, edges, keys[0], seed, unit)
        caption = (
            f"The ties of {nodes[0, 'name']} ({len(nodes) - 1} of {len(ties):,}, by strength), with the "
            f"{unit} "
            "that each shares in brackets. Light curves are the ties among them."
        )
    else:
        nodes = networks.draw_network(page, nodes, edges, seed, unit)
        which = (
            f"with the strongest ties, of {len(tied):,} that have any,"
            if len(nodes) < len(tied)
            else "that have a tie,"
        )
        caption = (
            f"The {len(nodes)} entities {which} and all "
            f"{len(edges):,} ties among them. The layout fits distances to shortest paths (seed {seed})."
        )
    return Drawing(page, f"{caption} {frames.tie_rule(view)}{scope}", nodes, edges, seed)


def write_figure(view: View, drawing: Drawing, path: str | os.PathLike[str]) -> None:
    if (format := Path(path).suffix.lower()[1:]) not in (*FORMATS, "gexf"):
        raise NewsgraphError(f"Cannot draw {path}. End its name in .svg, .pdf, .png or .gexf.")
    if format != "gexf":
        with replacing(user_path(path)) as scratch:
            scratch.write_bytes(drawing.page.render(format, drawing.caption, view.provenance()))
    elif drawing.edges.is_empty():
        raise NewsgraphError("Timelines are no graph. Draw them as .svg, .pdf or .png.")
    else:
        nodes, edges = frames.dated_network(view, drawing.edges, drawing.seed)
        nodes = nodes.join(drawing.nodes.select("id", "group", "x", "y"), on="id", maintain_order="left")
        graph_files.write_graph(nodes, edges, path, {"figure": drawing.caption} | view.provenance())


def _best_known(view: View, top: int) -> list[int]:
    from newsgraph.store.search import best_known

    if view.whole:
        return best_known(view.store, view.selection.types, top)
    counts = view.by_article.found.group_by("entity").agg(pl.col("unit").n_unique())
    return counts.sort("unit", "entity", descending=True)["entity"].head(top).to_list()


def _nodes(view: View, keys: pl.Series) -> pl.DataFrame:
    """``key, id, name, type, units``, in the order given."""
    found = frames.labelled(view, keys).insert_column(0, keys.rename("key"))
    if not view.whole:
        return found.with_columns(units=view.counted.frequency(keys))
    units = selecting.stored_units(view.store, keys)
    return found.join(units, left_on="key", right_on="entity", maintain_order="left")
