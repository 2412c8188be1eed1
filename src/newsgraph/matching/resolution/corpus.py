"""The chains of some blocks of names with their contexts, in an order that arrival does not change."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsgraph.arrays import Indices, RaggedArray, conform, find, paired, positions, schema
from newsgraph.matching.resolution.parameters import PARAMETERS
from newsgraph.matching.resolution.statistics import Statistics
from newsgraph.model import TYPES

PERSON, ORG = TYPES.index("PERSON"), TYPES.index("ORG")

FORMS = schema(UInt32="chain spelling fold mentions", Boolean="counted partial")
CO_MENTION = np.dtype([("name", "<u4"), ("articles", "<u4")])
"""The low bits of a name's key, and the articles of the whole corpus that have it."""
_CHAIN = ["article", "number"]


class Piece(NamedTuple):
    """Chains on their way to their blocks. An ``article`` is its key, a ``spelling`` a ``row``.

    Any further column of a chain or an article reaches the :class:`Corpus`.
    """

    chains: pl.DataFrame
    forms: pl.DataFrame
    articles: pl.DataFrame

    def spell(self, types: pl.DataFrame, spellings: pl.DataFrame, named: pl.DataFrame) -> Piece:
        """From annotations as they are unpacked, the chains of the wanted types.

        Args:
            types: ``name, tagged, type``, as in a catalogue.
            spellings: The ``row`` of each ``name, type``.
            named: That statistic, for at least these names.
        """
        rows = spellings.lazy().select("name", "type", spelling="row")
        chains = (
            self.chains.lazy()
            .join(types.lazy(), on=["name", "tagged"])
            .join(rows, on=["name", "type"])
            .collect()
        )
        forms = self.forms.lazy().drop("defined").join(chains.lazy().select(*_CHAIN, "type"), on=_CHAIN)
        forms = forms.join(rows, on=["name", "type"])
        # Keys are hashes, so every long article keeps the same sample of its names.
        others = self.chains.filter("counted").select("article", "name").sort("article", "name")
        others = others.filter(pl.any_horizontal(pl.all().ne_missing(pl.all().shift())))
        keys, names = self.articles["key"].to_numpy(), others["name"].to_numpy()
        items = np.empty(len(names), CO_MENTION)
        items["name"], items["articles"] = (
            names,
            find(named["key"].to_numpy(), named["count"].to_numpy(), names),
        )
        starts, ends = (
            np.searchsorted(others["article"].to_numpy(), keys, side) for side in ("left", "right")
        )
        co_mentions = RaggedArray(items, starts, np.minimum(ends - starts, PARAMETERS.max_co_mentions)).pack()
        return Piece(
            chains.drop("name", "cues"),
            forms.drop("name", "type").collect(),
            self.articles.with_columns(co_mentions=co_mentions),
        )

    def having(self, chains: pl.DataFrame) -> Piece:
        """Only the chains of these rows of ``article, number``, with the rows' other columns.

        A ``part`` among those reaches the forms and articles too.
        """
        part = ["part"] if "part" in chains.columns else []
        wanted = chains.lazy()
        return Piece(
            self.chains.lazy().join(wanted, on=_CHAIN).collect(),
            self.forms.lazy().join(wanted.select(*_CHAIN, *part), on=_CHAIN).collect(),
            self.articles.lazy().join(wanted.select(*part, key="article").unique(), on="key").collect(),
        )

    def without_unread(self) -> Piece:
        """With no context for the chains, dealt to a ``part``, that are not ``read`` there."""
        read = self.chains.lazy().filter("read").select("part", key="article", read=True).unique()
        articles = self.articles.lazy().join(read, on=["part", "key"], how="left").collect()

        def blanked(frame: pl.DataFrame, *columns: str) -> pl.DataFrame:
            kept = (pl.when("read").then(name).otherwise(b"").alias(name) for name in columns)
            return frame.with_columns(kept).drop("read")

        return Piece(blanked(self.chains, "words"), self.forms, blanked(articles, "topic", "co_mentions"))


@dataclass(frozen=True)
class Corpus:
    """Whole blocks of names, from one to all. Frames refer to each other by row number.

    An archive has ten times as many chains as strings, so chains and forms hold no text: see :meth:`spelled`.
    """

    articles: pl.DataFrame
    """``key, story, id, source, published, language, day``."""
    spellings: pl.DataFrame
    chains: pl.DataFrame
    """Coreference chains: ``article, number, spelling, fold, partial, gender, mentions, counted``; the type
    as ``tagged`` and the ``type`` after the vote; and its ``weight``, which is 1 except in a sample."""
    forms: pl.DataFrame
    """Each distinct string of each of those chains."""
    co_mentions: pl.Series
    """For each article, a :data:`CO_MENTION` for each name among its counted chains of every type.
    Like the words, they stay packed until they are read."""
    topics: pl.Series
    """The words of each article."""
    contexts: pl.Series
    """The words around each chain."""
    statistics: Statistics

    @classmethod
    def of(cls, piece: Piece, spellings: pl.DataFrame, statistics: Statistics) -> Corpus:
        """From a piece, and at least its own rows of the catalogue's spellings, in their order."""
        articles = piece.articles.sort("id")
        kept = spellings.select("fold", "partial").with_row_index("spelling")

        def renumbered(frame: pl.DataFrame) -> pl.DataFrame:
            return frame.with_columns(kept[positions(spellings["row"], frame["spelling"])])

        chains = piece.chains.rename({"article": "key"})
        chains = chains.with_columns(article=positions(articles["key"], chains["key"]))
        chains = renumbered(chains[np.argsort(paired(chains["article"], chains["number"]))])
        if "weight" not in chains.columns:
            chains = chains.with_columns(weight=1.0)
        numbered = chains.select("number", article="key").with_row_index("chain")
        day = pl.col("published").dt.date().cast(pl.Int32)
        # Of the names that a chain is only said to have, it answers to the bare ones.
        forms = renumbered(piece.forms.lazy().join(numbered.lazy(), on=_CHAIN).collect()).filter(
            pl.col("partial") | (pl.col("mentions") > 0)
        )
        return cls(
            articles=articles.drop("topic", "co_mentions").with_columns(day=day),
            spellings=spellings,
            chains=chains.drop("key", "words"),
            forms=conform(forms, FORMS),
            co_mentions=articles["co_mentions"],
            topics=articles["topic"],
            contexts=chains["words"],
            statistics=statistics,
        )

    @property
    def places(self) -> pl.DataFrame:
        """Each chain as a piece and the store know it: ``article`` (the key) and ``number``."""
        return self.chains.select(
            self.articles["key"].gather(self.chains["article"]).alias("article"), "number"
        )

    @cached_property
    def languages(self) -> tuple[list[str], Indices]:
        """The codes of the articles' languages, and for each chain the position of its own."""
        codes = self.articles["language"].unique().sort()
        return codes.to_list(), codes.search_sorted(self.articles["language"]).to_numpy().astype(np.int16)[
            self.chains["article"].to_numpy()
        ]

    def only(self, chains: NDArray[np.bool_]) -> Corpus:
        """Some of the chains, with the same articles and spellings."""
        rows, owners = (np.cumsum(chains) - 1).astype(np.uint32), self.forms["chain"].to_numpy()
        forms = self.forms.with_columns(chain=rows[owners]).filter(chains[owners])
        contexts = self.contexts.filter(chains)
        return replace(self, chains=self.chains.filter(chains), forms=forms, contexts=contexts)

    def as_printed(self) -> Corpus:
        """Only the names that were tagged, as the paper's method takes them: no offices or definitions."""
        forms = self.forms.filter(pl.col("mentions") > 0)
        return replace(self, forms=forms).only(np.bincount(forms["chain"], minlength=len(self.chains)) > 0)

    def spelled(self, frame: pl.DataFrame, *columns: str) -> pl.DataFrame:
        """Add columns of :attr:`spellings` to a frame that has a ``spelling``."""
        return frame.hstack(self.spellings.select(columns)[frame["spelling"]])
