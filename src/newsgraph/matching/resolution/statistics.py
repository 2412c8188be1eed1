"""What a block needs to know of the whole corpus.

Every statistic is a tally: a ``count`` for each ``key`` and ``value``. Tallies add up, so a build makes them
a batch at a time and an update adds to them. Keys are hashes, or small numbers in the :data:`WHOLE` kinds.

| Kind | Key | Value | Counts |
|---|---|---|---|
| totals | one of the constants below | | |
| words, topics | a hashed word | | the chains or articles that have it |
| named | a name as printed | | articles |
| votes | a name in lower case | a type, or a tag and cue: see `USES` | chains |
| retyped | a name as printed | the type that a verdict gives it | |
| bearers | a word | | distinct full names |
| answers | a word | a reference | chains that have it as their surname, or were called by it |
| answered, bare | a word | | all those chains; the chains that have no other name |
| keys | a blocking key | a name as printed | chains, when it was filed |
| called | a reference | one that it stood for | chains, and definitions by their weight |
| variants | a reference | one that may be the same | |
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsgraph.arrays import Indices, RaggedArray, conform, find, rows_with, schema, shards
from newsgraph.language.profiles import ENGLISH, profiles
from newsgraph.matching.resolution.parameters import PARAMETERS
from newsgraph.model.annotations import WORD
from newsgraph.model.roles import Cue

TALLY = schema(Int64="key value count")
ARTICLE_COUNT, DESCRIBED_COUNT, NAME_COUNTS = 0, 1, 2
"""The articles, the chains that have words beside them, and from there on the full names of each type."""
USES = 32
"""The values of the votes that count cues are this times one more than the tag, plus the cue's position.
After the last cue come the chains whose cues were read."""
WHOLE = ("totals", "words", "topics")
BY_NAME = ("bearers", "answered", "bare", "called", "variants")
"""A block is given all of the :data:`WHOLE` kinds, and of these the rows for its names and their words."""
RESPELLING = [ENGLISH, *(code for code, each in profiles().items() if each.lines("respelling"))]
"""English, and the languages that have rules for turning their spellings into its."""

Tallies = dict[str, pl.DataFrame]


class Statistics(Tallies):
    """Tallies in the order of their keys, with one row for each key and value."""

    def count(self, kind: str, keys: Indices) -> Indices:
        """For a kind that has no values."""
        return find(self[kind]["key"].to_numpy(), self[kind]["count"].to_numpy(), keys)

    def total(self, key: int) -> int:
        return int(self.count("totals", np.array([key]))[0])

    def about(self, spellings: pl.DataFrame) -> Statistics:
        """As much as a block of these spellings needs."""
        keys = keys_of(spellings)
        whole = {kind: self[kind] for kind in WHOLE}
        return Statistics(whole | {kind: rows_with(self[kind], "key", keys) for kind in BY_NAME})


def keys_of(spellings: pl.DataFrame) -> NDArray[np.int64]:
    keys = [spellings["stored_as"], spellings["word"], spellings["words"].explode().drop_nulls()]
    return pl.concat(keys).unique().sort().to_numpy()


def counted(frame: pl.DataFrame, key: Any, value: Any = 0, count: Any = 1) -> pl.DataFrame:
    """A tally from columns or expressions."""
    return _sum(conform(frame.with_columns(key=key, value=value, count=count), TALLY))


def summed(tallies: Iterable[Mapping[str, pl.DataFrame]]) -> Statistics:
    """Add up a stream of tallies, each of distinct rows, in little more memory than their sum takes."""
    waiting: dict[str, list[pl.DataFrame]] = {}
    for tally in tallies:
        for kind, frame in tally.items():
            (frames := waiting.setdefault(kind, [])).append(frame)
            if sum(map(len, frames)) > 2 * len(frames[0]) + 200_000:
                frames[:] = [_total(frames)]
    return Statistics(
        {kind: _total(waiting.pop(kind)).sort("key", "value").rechunk() for kind in list(waiting)}
    )


def _total(frames: list[pl.DataFrame]) -> pl.DataFrame:
    return frames[0] if len(frames) == 1 else _sum(pl.concat(frames))


def _sum(rows: pl.DataFrame) -> pl.DataFrame:
    return pl.concat(part.lazy().group_by("key", "value").sum().collect() for (part,) in shards("key", rows))


def tally_articles(chains: pl.DataFrame, forms: pl.DataFrame, articles: pl.DataFrame) -> Tallies:
    """What some articles add to the statistics, as far as that needs no name's text.

    Five of the kinds serve only to make the spellings, and are not kept: ``tagged`` (a name and its tag),
    ``forms`` (a chain's name and another in it), ``defined`` (those that a definition joins), ``listed``
    (a name in a long list) and ``respelt`` (a name, and a language of :data:`RESPELLING` that prints it).
    """
    heads = chains.lazy().select("article", "number", head="name")
    strings = (
        forms.lazy().join(heads, on=["article", "number"]).filter(pl.col("name") != pl.col("head")).collect()
    )
    totals = {"key": [ARTICLE_COUNT, DESCRIBED_COUNT], "value": [0, 0]}
    described = int((chains["words"].bin.size() > 0).sum())
    respelling = articles.select(
        article="key", value=pl.col("language").replace_strict(RESPELLING, range(len(RESPELLING)), default=0)
    )
    return {
        "respelt": counted(
            chains.select("article", "name").join(respelling.filter(pl.col("value") > 0), on="article"),
            "name",
            "value",
        ),
        "totals": pl.DataFrame(totals | {"count": [len(articles), described]}, TALLY),
        "words": _tally_words(chains["words"]),
        "topics": _tally_words(articles["topic"]),
        "named": counted(chains.lazy().select("article", "name").unique().collect(), "name"),
        "tagged": pl.concat([counted(chains, "name", "tagged"), _tally_cues(chains)]),
        "forms": counted(strings, "head", "name"),
        "defined": counted(strings.filter(pl.col("defined") > 0), "head", "name", "defined"),
        "listed": counted(chains.filter(pl.len().over("article") > PARAMETERS.list_names), "name"),
    }


def _tally_cues(chains: pl.DataFrame) -> pl.DataFrame:
    read = chains.filter("counted", pl.col("cues") >= 0)
    bits = read["cues"].to_numpy() | 1 << len(Cue)
    rows, cue = np.nonzero(bits[:, None] >> np.arange(len(Cue) + 1, dtype=np.int32) & 1)
    uses = read.select("name", pl.col("tagged").cast(pl.Int64))[rows].with_columns(cue=cue)
    return counted(uses, "name", (pl.col("tagged") + 1) * USES + pl.col("cue"))


def _tally_words(packed: pl.Series) -> pl.DataFrame:
    counts = np.bincount(RaggedArray.unpack(packed, WORD).items)
    words = np.flatnonzero(counts)
    return pl.DataFrame({"key": words, "value": 0 * words, "count": counts[words]}, TALLY)
