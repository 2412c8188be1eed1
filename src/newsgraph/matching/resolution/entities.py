"""From the cluster of each chain to postings, and from those to the names that users see."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import polars as pl

from newsgraph.arrays import Indices, conform, schema
from newsgraph.matching.resolution.corpus import ORG, PERSON, Corpus
from newsgraph.matching.resolution.ids import fresh_key
from newsgraph.matching.resolution.parameters import PARAMETERS
from newsgraph.matching.resolution.references import References
from newsgraph.model import TYPES
from newsgraph.names.lexicon import word_set

NOBODY = 0
"""The cluster of an unresolved chain."""

PAIRS = schema(Int32="a b", Float64="probability", String="reason evidence")
ALIASES = schema(
    Int64="entity", String="name folded", UInt32="articles outlets", UInt8="type", Boolean="bare"
)
MATCHES = schema(Int64="entity_a entity_b", Float64="probability", String="name_a name_b reason evidence")
MATCH_KEY = ["entity_a", "name_a", "entity_b", "name_b"]
_OPTIONAL = sorted(word_set("organisations", "legal", "linking") | {"com", "group", "holdings", "news"})


class Resolution(NamedTuple):
    """The result of either method. A cluster is known by a key that follows from its first chain."""

    clusters: Indices
    """The cluster of each chain. Those of one name need not share it: "George Bush" is two people."""
    matches: pl.DataFrame
    """The pairs of names worth recording, as :data:`MATCHES`. The ``evidence`` is JSON."""
    statistics: dict[str, int]

    @classmethod
    def of(
        cls,
        references: References,
        clustered: Indices,
        labels: Indices,
        pairs: pl.DataFrame,
        statistics: dict[str, int],
    ) -> Resolution:
        """From a label for each reference, a label or -1 for each chain, and :data:`PAIRS` of references."""
        clusters = seeded(references.corpus, labels)
        keys = np.zeros(len(references) + 1, np.int64)
        keys[labels] = clusters
        printed = references.corpus.spellings["printed"].gather(references.table["spelling"])
        for side in "ab":
            entity = pl.Series(f"entity_{side}", keys[clustered[pairs[side].to_numpy()]])
            pairs = pairs.with_columns(entity, printed.gather(pairs[side]).alias(f"name_{side}"))
        pairs = pairs.filter(pl.col("entity_a") != NOBODY, pl.col("entity_b") != NOBODY)
        return cls(clusters, conform(pairs.unique(MATCH_KEY, keep="first"), MATCHES), statistics)


def seeded(corpus: Corpus, labels: Indices) -> Indices:
    """For each chain's label a key, from its chain in the article with the lowest id.

    A label of -1 is nobody, and so is one that only bylines and other boilerplate have.
    """
    labels = np.where(np.isin(labels, labels[corpus.chains["counted"].to_numpy()]), labels, -1)
    distinct, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    chains = corpus.spelled(corpus.chains.select("article", "number", "spelling")[first], "folded")
    ids = corpus.articles["id"].gather(chains["article"])
    seeds = chains.select(pl.concat_str(ids, "number", "folded", separator=" ")).to_series()
    return np.where(distinct < 0, NOBODY, np.fromiter(map(fresh_key, seeds), np.int64))[inverse]


def post(corpus: Corpus, clusters: Indices) -> pl.DataFrame:
    """The postings: a row for each chain's own name (its ``head``), and for each other full name in it.

    They have the columns that ``store.postings`` keeps, the article's ``source``, and the name as it is
    ``printed`` and ``folded``.
    """
    chains = corpus.chains.select("spelling", "counted").with_row_index("chain")
    forms = corpus.forms.filter(
        ~pl.col("partial"), pl.col("spelling") != chains["spelling"].gather(corpus.forms["chain"])
    )
    rows = pl.concat([chains.with_columns(head=True), forms.select(*chains.columns, head=False)])
    owners = corpus.chains.select("article", chain="number", cluster=clusters)[rows["chain"]]
    articles = corpus.articles.select("source", article="key")[owners["article"]]
    named = corpus.spellings.select(
        "type", "name", "printed", "folded", reference="stored_as", bare="partial"
    )
    return pl.concat(
        [rows.select("counted", "head"), owners.drop("article"), articles, named[rows["spelling"]]],
        how="horizontal",
    )


def appearances(postings: pl.DataFrame) -> pl.DataFrame:
    """The store's rows for postings that have an ``entity``."""
    heads = postings.filter("head", pl.col("entity") != NOBODY)
    return heads.select("article", "chain", "entity", "counted", "reference").cast(pl.Int64)


def list_aliases(postings: pl.DataFrame, pinned: Collection[int] = ()) -> pl.DataFrame:
    """The :data:`ALIASES` of the postings' entities.

    A bare name is an alias only of those who have no other, or if its reference is ``pinned``.
    """
    bare = pl.col("bare")
    kept = postings.filter(pl.col("entity") != NOBODY).filter(
        ~bare | bare.all().over("entity") | pl.col("reference").is_in(list(pinned))
    )
    aliases = kept.group_by("entity", name="printed").agg(
        pl.col("type").first(),
        bare.all(),
        articles=pl.col("article").n_unique(),
        outlets=pl.when("counted").then(pl.col("source").hash()).n_unique() - (~pl.col("counted")).any(),
    )
    folded = (
        kept.select("type", "folded", name="printed")
        .unique()
        .sort("folded")
        .unique(["name", "type"], keep="first")
    )
    return conform(aliases.join(folded, on=["name", "type"]), ALIASES)


def name_entities(aliases: pl.DataFrame) -> pl.DataFrame:
    """``entity, type, name``. Outlets count too, as one's house style may fill most of the articles."""
    reach = pl.col("outlets").cast(pl.Int64) * pl.col("articles")
    is_ticker = pl.col("name").str.contains(r"^[A-Z0-9]+(_?[a-z]{1,3})?\.[A-Z]{1,2}$")
    is_initialled = (pl.col("type") == PERSON) & pl.col("name").str.contains(r"^\p{Lu}( \pL\pL|\. \S+$)")
    ranked = aliases.sort(
        ~pl.col("bare"), ~is_ticker, ~is_initialled, reach, pl.col("name").str.len_bytes(), "name"
    )
    shown = ranked.unique("entity", keep="last")
    shown = pl.concat([shown, _fuller(ranked, shown)]).unique("entity", keep="last")
    return shown.select(
        "entity", pl.col("type").replace_strict(dict(enumerate(TYPES)), return_dtype=pl.String), "name"
    )


def _fuller(ranked: pl.DataFrame, shown: pl.DataFrame) -> pl.DataFrame:
    """The aliases that tell an organisation from others of its usual name, if common enough; best last.

    They add to a single word ("United"), or to a public body. A name as printed beats one with a bracket.
    """
    is_placed = pl.col("name").str.ends_with(")")
    words = pl.col("name").str.replace(r" \(.*\)$", "").str.to_lowercase().str.extract_all(r"\w+")
    usual = shown.filter(pl.col("type") == ORG, pl.col("name").str.contains(r"\p{Ll}"))
    fitting = ranked.join(
        usual.select("entity", short=words, usual="articles"), on="entity", maintain_order="left"
    )
    short = pl.col("short")
    return (
        fitting.filter(
            pl.col("articles") >= PARAMETERS.fuller_share * pl.col("usual"), pl.col("name").str.contains(" ")
        )
        .filter((short.list.len() == 1) | is_placed.any().over("entity"))
        .filter(
            short.list.set_difference(words).list.len() == 0,
            is_placed | (words.list.set_difference(short).list.set_difference(_OPTIONAL).list.len() > 0),
        )
        .sort(~is_placed, maintain_order=True)
        .select(ranked.columns)
    )
