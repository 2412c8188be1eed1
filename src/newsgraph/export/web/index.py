"""What the server keeps in memory of one build, so that a view does not read the store through again."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Annotated, Any

import msgspec
import numpy as np
import polars as pl
from scipy.sparse import csr_array

from newsgraph.errors import NewsgraphError
from newsgraph.export.web import tables
from newsgraph.graph.counts import article_units, frequencies, incidence
from newsgraph.query import quotes
from newsgraph.query.occurrences import Occurrences, in_articles
from newsgraph.query.review import ranked_pairs
from newsgraph.query.view import View
from newsgraph.store import Store, browsing, queries, results, search, selecting

SLICES = 6
"""How many of the latest slices stay counted."""

MANY_EDGES = 50_000
"""A larger graph keeps its communities from one full build to the next."""

QUEUE = 300


class Question(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The parameters of every question. Entities and articles are given by id."""

    since: str | None = None
    until: str | None = None
    outlet: str | None = None
    topic: str | None = None
    type: str | None = None
    entity: str | None = None
    other: str | None = None
    community: int | None = None
    article: str | None = None
    text: str | None = None
    against_since: str | None = None
    against_until: str | None = None
    days: int = 30
    offset: Annotated[int, msgspec.Meta(ge=0, lt=2**31)] = 0
    limit: Annotated[int, msgspec.Meta(ge=0, lt=2**31)] = 20


class Part(View):
    """A slice that is counted from the index, by whole articles."""

    def __init__(self, index: Index, outlet: str | None, options: dict[str, Any]) -> None:
        super().__init__(index.store, index.build, options)
        self.index = index
        if outlet:  # to the letter: as an option it would be a pattern
            self.selection = msgspec.structs.replace(self.selection, sources=(outlet,))

    @cached_property
    def articles(self) -> pl.DataFrame:
        """Some of :attr:`Index.articles`. Their units keep the numbers that they have there."""
        self.need_build()
        found, bounds = self.index.articles, self.selection.bounds
        if bounds.text:
            keys, negated = browsing.with_words(self.store, bounds.text)
            found = found.filter(pl.col("article").is_in(keys.implode()) != negated)
        if bounds.since:
            found = found.filter(pl.col("published") >= bounds.since)
        if bounds.until:
            found = found.filter(pl.col("published") < f"{bounds.until}~")
        return found.filter(source=bounds.sources[0]) if bounds.sources else found

    def incidence(self, articles: pl.DataFrame) -> tuple[pl.Series, csr_array]:
        """The entities of the slice's types in some articles, and a matrix of the articles by them."""
        keys, matrix = self.index.incidence
        matrix = matrix[articles["row"].to_numpy()]
        wanted = np.bincount(matrix.indices, minlength=len(keys)) > 0
        if self.selection.types != self.as_built.types:
            wanted &= keys.is_in(
                selecting.keys_of_types(self.store, self.selection.types).implode()
            ).to_numpy()
        return keys.filter(wanted), matrix[:, np.flatnonzero(wanted)]

    def occurrences(self, articles: pl.DataFrame, window: str) -> Occurrences:
        keys, matrix = self.incidence(articles)
        rows = np.repeat(np.arange(len(articles)), np.diff(matrix.indptr))
        found = articles.select("unit", "article")[rows].with_columns(entity=keys.gather(matrix.indices))
        is_used = np.bincount(units := articles["unit"].to_numpy()) > 0
        held = Occurrences(found, int(is_used.sum()), self.selection.max_names)
        by_unit = incidence((np.cumsum(is_used) - 1)[units][rows], matrix.indices, (held.units, len(keys)))
        held.__dict__.update(entities=keys, matrix=by_unit)
        return held

    @cached_property
    def counts(self) -> pl.DataFrame:
        """``key, articles``, the most first."""
        if self.whole:
            found = browsing.article_counts(self.store)
        else:
            keys, matrix = self.incidence(self.articles)
            found = pl.DataFrame({"key": keys, "articles": frequencies(matrix)})
        return found.sort("articles", "key", descending=[True, False])

    def naming(self, *keys: int | None) -> pl.DataFrame:
        """The :attr:`articles` that name all of these."""
        found = self.articles
        for key in filter(None, keys):
            found = found.filter(pl.col("article").is_in(browsing.naming(self.store, key).implode()))
        return found

    def nodes(self, table: pl.DataFrame) -> pl.DataFrame:
        """A table with ``id, name, type, articles, community`` in place of its ``key``."""
        for known in (queries.labels(self.store, table["key"]), self.counts, self.index.communities):
            known = known.filter(pl.col("key").is_in(table["key"].implode()))
            table = table.drop(known.columns[1:], strict=False)
            table = table.join(known, on="key", how="left", maintain_order="left")
        return table.with_columns(pl.col("articles").fill_null(0)).drop("key")


class Index:
    """Use it inside a snapshot in which its build is the last. It takes over what still holds."""

    def __init__(self, store: Store, before: Index | None = None) -> None:
        self.store = store
        self.build = results.last_build(store)
        self._slice = lru_cache(SLICES)(self._new_slice)
        self.whole = Part(self, None, {})
        if before and before.build and self.build and browsing.only_updates_since(store, before.build.number):
            held = before.__dict__
            lasting = ["queue"] + ["communities"] * (self.build.statistics["edges"] > MANY_EDGES)
            lasting += ["articles", "about_articles"] * (self.build.revision == before.build.revision)
            self.__dict__ |= {name: held[name] for name in lasting if name in held}
        if before:  # it and its slices refer to each other, and would wait for the garbage collector
            before.__dict__.clear()

    def part(self, asked: Question) -> Part:
        narrowing = (asked.outlet, asked.since, asked.until, asked.topic, asked.type)
        return self._slice(*narrowing) if any(narrowing) else self.whole

    def _new_slice(self, outlet: str | None, *options: str | None) -> Part:
        return Part(self, outlet, dict(zip(("since", "until", "text", "types"), options, strict=True)))

    def key(self, id: str | None) -> int:
        self.whole.need_build()
        if not (found := search.find_entities(self.store, id or "")):
            raise NewsgraphError("This address is of nobody in the graph: they may since have been ignored.")
        return found[0]

    def keys(self, asked: Question) -> list[int | None]:
        return [None if id is None else self.key(id) for id in (asked.entity, asked.other)]

    @cached_property
    def articles(self) -> pl.DataFrame:
        """``row, article, unit, story, published, day, source`` of all that count, the newest first."""
        self.whole.need_build()
        found = selecting.counted_articles(self.store, selecting.Bounds(), with_source=True)
        units = article_units(found, self.whole.selection.count)["unit"]
        found = found.with_columns(units, day=pl.col("published").str.head(10))
        return found.sort("published", "article", descending=True, nulls_last=True).with_row_index("row")

    @cached_property
    def about_articles(self) -> dict[str, Any]:
        return {
            "articles": len(self.articles),
            "outlets": self.articles["source"].drop_nulls().unique().sort().to_list(),
            "quotesLeftOut": quotes.left_out(self.whole),
        }

    @cached_property
    def incidence(self) -> tuple[pl.Series, csr_array]:
        """The entities' keys in order, and a matrix of the :attr:`articles` by them."""
        found, _ = in_articles(self.store, self.articles.select("article", unit=pl.col("row")))
        held = Occurrences(found, len(self.articles), self.whole.selection.max_names)
        return held.entities, held.matrix

    @cached_property
    def communities(self) -> pl.DataFrame:
        return tables.ranked_communities(self.whole.edges, self.whole.counts)

    @cached_property
    def queue(self) -> pl.DataFrame:
        """The doubtful pairs of names, in the order of the review."""
        self.whole.need_build()
        return ranked_pairs(self.store, QUEUE)

    def preparations(self) -> list[Callable[[], object]]:
        """What is worth working out before it is asked for."""
        if self.build is None:
            return []
        return [
            lambda: self.about_articles,
            lambda: self.communities,
            lambda: self.incidence,
            lambda: self.whole.days,
            lambda: self.queue,
        ]
