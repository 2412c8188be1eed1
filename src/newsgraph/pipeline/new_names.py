"""What new articles add to the statistics, and the variants of the names that they bring."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import polars as pl

from newsgraph.matching.resolution import candidates, spellings, votes
from newsgraph.matching.resolution.corpus import Piece
from newsgraph.matching.resolution.parameters import PARAMETERS
from newsgraph.matching.resolution.settings import BuildSettings
from newsgraph.matching.resolution.statistics import WHOLE, Statistics, counted, summed, tally_articles
from newsgraph.store import Store, annotated, postings
from newsgraph.store.statistics import Draft

GROWTH = 1.5
"""A name or a word is judged again each time that its chains have grown by this factor."""


class News(NamedTuple):
    gains: pl.DataFrame
    """The new ``chains`` of each full name (``reference``)."""
    reopened: list[int]
    """The references that the vote has now taken out of the wanted types, or that are now well known."""
    words: list[int]
    """The words of the new bare names."""
    grown: list[int]
    """The words whose old bare names are to be judged again."""
    answered: list[int]
    """The words to which the new full names answer."""


def has_grown(total: pl.Expr, gain: pl.Expr) -> pl.Expr:
    return total.log(GROWTH).floor() != (total - gain).log(GROWTH).floor()


def add_articles(store: Store, statistics: Draft, piece: Piece, settings: BuildSettings) -> News:
    """Count new articles, and file their new names. An edited one counts twice until a full build."""
    tallies, texts = tally(store, piece)
    tallies["votes"] = votes.tally_votes(tallies["tagged"], texts)
    statistics.add({kind: tallies[kind] for kind in (*WHOLE, "named", "votes")})
    return _add_names(store, statistics, tallies, texts, settings)


def add_chains(store: Store, statistics: Draft, piece: Piece, settings: BuildSettings) -> News:
    """File the names of chains that were counted under another type."""
    return _add_names(store, statistics, *tally(store, piece), settings)


def tally(store: Store, piece: Piece) -> tuple[Statistics, pl.DataFrame]:
    texts = annotated.load_names(store, pl.concat([piece.chains["name"], piece.forms["name"]]).unique())
    return summed([tally_articles(*piece)]), texts


def catalogue(
    statistics: Draft, tallies: Statistics, texts: pl.DataFrame, settings: BuildSettings
) -> spellings.Catalogue:
    """Some articles' names, typed by the votes of the whole corpus, which are put among the tallies."""
    tallies["votes"] = statistics.load("votes", votes.lowered(texts)["lowered"])
    tallies["retyped"] = statistics.load("retyped")
    return spellings.catalogue(tallies, texts, settings.type_numbers, map)


def _add_names(
    store: Store, statistics: Draft, tallies: Statistics, texts: pl.DataFrame, settings: BuildSettings
) -> News:
    found = catalogue(statistics, tallies, texts, settings)
    heads = found.spellings.filter(pl.col("chains") > 0)
    known = postings.holders(store, heads["stored_as"].unique())["reference"]
    added = spellings.tally_names(found, known)
    named = statistics.load("named", heads["name"]).join(tallies["named"], on="key")
    total, least = pl.col("count"), PARAMETERS.recorded_conflict_size
    risen = named.filter(total >= least, total - pl.col("count_right") < least)["key"]
    risen = heads.filter(pl.col("name").is_in(risen.implode()), ~pl.col("partial"))["stored_as"]
    statistics.add(added | _file_names(store, statistics, found, known, risen))

    def grown(kind: str) -> pl.Series:
        totals = statistics.load(kind, added[kind]["key"]).join(added[kind], on="key")
        return totals.filter(has_grown(pl.col("count"), pl.col("count_right")))["key"]

    return News(
        heads.filter(~pl.col("partial")).group_by(reference="stored_as").agg(pl.col("chains").sum()),
        [*_outvoted(tallies, texts, settings), *risen],
        added["bare"]["key"].to_list(),
        [*statistics.load("bare", grown("answered"))["key"], *grown("bare")],
        added["answered"]["key"].to_list(),
    )


def _outvoted(tallies: Statistics, texts: pl.DataFrame, settings: BuildSettings) -> list[int]:
    """The references that these names had under a wanted type which has lost the vote."""
    tags = votes.lowered(texts).join(tallies["votes"], left_on="lowered", right_on="key")
    tags = tags.select("name", tagged="value").filter(pl.col("tagged").is_in(settings.type_numbers))
    lost = votes.vote_types(tags, texts, tallies["votes"]).filter(pl.col("type") != pl.col("tagged"))
    return [
        spellings.reference_key(*row)
        for row in lost.join(texts, on="name").select("text", "tagged").iter_rows()
    ]


def _file_names(
    store: Store, statistics: Draft, found: spellings.Catalogue, known: pl.Series, risen: pl.Series
) -> dict[str, pl.DataFrame]:
    """The ``keys`` of the new names, and the ``variants`` that those keys and the new chains give.

    A known name that has ``risen`` to be well known is compared again, to find its look-alikes.
    """
    usual = candidates.usual_spellings(found.spellings)
    table = found.spellings.select("name", *candidates.COMPARED, "stored_as", "partial")[usual["row"]]
    table = table.hstack(usual.select("chains", a="fold"))
    table = table.with_columns(is_new=~pl.col("stored_as").is_in(known.implode()))
    is_due = pl.col("is_new") | pl.col("stored_as").is_in(risen.implode())
    due = table.filter(~pl.col("partial"), pl.col("chains") > 0, is_due)
    filed = candidates.blocking_keys(
        due.select("name", *candidates.COMPARED, "chains", "a", "is_new", kind="type")
    )
    keys = counted(filed.filter("is_new"), "key", "name", "chains")
    members = pl.concat([keys, statistics.load("keys", filed["key"])])
    members = members.sort("count", "value").group_by("key").tail(2 * PARAMETERS.block_window)
    met = (
        filed.join(members, on="key")
        .filter(pl.col("name") != pl.col("value"))
        .select("a", name="value", type="kind")
        .unique()
    )
    others = met.drop("a").unique().join(annotated.load_names(store, met["name"].unique()), on="name")
    others = others.with_row_index("b", len(table)).with_columns(respelt=pl.lit(0, pl.UInt8))
    pairs = pl.concat(
        [candidates.chained_folds(found), met.join(others, on=["name", "type"]).select("a", "b")]
    )
    every = pl.concat(frame.select(*candidates.COMPARED, "name") for frame in (table, others))
    sizes = statistics.load("named", every["name"])
    every = every.with_columns(
        chains=pl.col("name").replace_strict(sizes["key"], sizes["count"], default=0, return_dtype=pl.Int64)
    )
    pairs = candidates.without_conflicts(iter([pairs]), every, map).drop("agree")
    pairs = pl.concat([pairs, candidates.defined_folds(found)])
    references = pl.Series(np.zeros(len(every), np.int64)).scatter(table["a"], table["stored_as"])
    rows = pairs["b"].unique()
    references = references.scatter(
        rows, [spellings.reference_key(*row[:2]) for row in every[rows].iter_rows()]
    )
    variants = candidates.tally_variants(pairs, references)
    return {"keys": keys, "variants": variants.filter(pl.col("key") != pl.col("value"))}
