"""The blocks that new articles touch, and how much of each an update reads."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import polars as pl

from newsgraph.arrays import exact, positions
from newsgraph.matching.resolution import candidates
from newsgraph.matching.resolution.corpus import Corpus, Piece
from newsgraph.matching.resolution.entities import NOBODY
from newsgraph.matching.resolution.settings import BuildSettings
from newsgraph.matching.resolution.statistics import BY_NAME, WHOLE, Statistics, keys_of
from newsgraph.pipeline import new_names
from newsgraph.store import Store, postings
from newsgraph.store.postings import GROUP
from newsgraph.store.statistics import Draft

BUDGET, FOR_EACH = 2_000, 3
"""An update reads the articles of about this many old chains, and this many more for each new article."""
FEWEST, MOST = 4, 40
"""The chains that are read of each name in each cluster, whatever the budget."""
HINTS = 2
"""Those of a name that is not itself judged, but that a bare name may stand for."""
SPARE = 16
"""Further chains of a name, where their articles are read anyway."""
BEARERS, RIVAL = 8, 0.02
"""A bare name is weighed against this many of the names that answer to its word, with this share or more."""
USUAL, KNOWN = 0.98, 20
"""A name is settled if one cluster has this share of it, and it has this many chains or has grown little."""
_CHAIN = ["article", "chain"]


class Sample(NamedTuple):
    old: pl.DataFrame
    """The postings that are read."""
    chains: pl.DataFrame
    """Their chains: ``article, chain, cluster, weight``; if its block is ``open``; if it is ``free``."""
    stale: pl.DataFrame
    """The postings that go, unless they are found again."""
    settled: pl.DataFrame
    """The ``home`` of each ``reference`` whose new chains need no resolving."""


def sample_blocks(
    store: Store,
    statistics: Draft,
    news: new_names.News,
    edited: pl.DataFrame,
    unread: Collection[int],
    new: int,
) -> Sample:
    """Choose the old chains to read beside so many ``new`` articles.

    Args:
        edited: The postings of the chains that are resolved afresh.
        unread: The articles to leave out, whose chains may not be those that the postings know.
    """

    def load(references: Collection[int]) -> pl.DataFrame:
        found = postings.load(store, references=references).filter(~pl.col("article").is_in(list(unread)))
        return found.join(edited, on=_CHAIN, how="anti", maintain_order="left")

    own = load(news.gains["reference"])
    settled = _settled(own, news.gains)
    touched = {*news.gains["reference"], *edited["reference"]} - set(settled["reference"]) | {*news.reopened}
    opened, blocks = _follow(statistics, touched)
    grown = {*news.grown, *edited.filter("bare")["reference"]}
    answers = statistics.load("answers", [*news.words, *grown]).sort("count", "value")
    rank = pl.int_range(pl.len()).reverse().over("key")
    is_read = (rank < BEARERS) & (pl.col("count") >= RIVAL * pl.col("count").sum().over("key"))
    crowded = answers.filter(~is_read)["key"]
    wanted = {*opened, *news.words, *grown, *answers.filter(is_read)["value"]}
    old = pl.concat(
        [own.filter(pl.col("reference").is_in(list(wanted))), load(wanted - set(news.gains["reference"]))]
    )
    heads = old.filter("head").with_columns(
        size=pl.len().over(GROUP), open=pl.col("reference").is_in(list(opened))
    )

    place, size = pl.int_range(pl.len()).over(GROUP), pl.col("size").cast(pl.Int64)
    is_judged = pl.col("open") | pl.col("reference").is_in(list(grown))
    level = _level(heads.filter(is_judged).unique(GROUP)["size"].to_numpy(), BUDGET + FOR_EACH * new)
    most = pl.when(is_judged).then(min(level, MOST)).otherwise(HINTS)
    # Spread evenly over the name's time, and ending with its latest.
    read = heads.filter((place + 1) * most // size != place * most // size)
    spare = heads.filter(pl.col("article").is_in(read["article"].implode()))
    spare = spare.join(read, on=_CHAIN, how="anti", maintain_order="left")
    read = pl.concat([read, spare.filter(place * SPARE % pl.len().over(GROUP) < SPARE)])
    read = read.with_columns(weight=exact(size / pl.len().over(GROUP)))

    block = pl.col("reference").replace_strict(blocks["reference"], blocks["block"], default=None)
    is_whole = pl.col("weight") == 1
    is_free = is_whole & (
        pl.col("reference").is_in(list(touched)) | (block.is_not_null() & is_whole.all().over(block))
    )
    # A bare name is not taken from somebody whom the sample leaves out.
    is_rival = (pl.col("cluster") == NOBODY) | ~pl.col("bare").all().over("cluster")
    is_rival |= ~pl.col("reference").is_in(crowded.implode())
    free = pl.when("bare").then(is_rival & is_judged).otherwise(is_free)
    chains = read.select(*_CHAIN, "cluster", "weight", "open", free=free)
    old = old.join(chains, on=_CHAIN, how="semi")
    stale = pl.concat([edited, old.join(chains.filter("free"), on=_CHAIN, how="semi")])
    return Sample(old, chains, stale, settled.filter(~pl.col("reference").is_in(list(opened))))


def _settled(old: pl.DataFrame, gains: pl.DataFrame) -> pl.DataFrame:
    """``reference, home`` of the names that mean one cluster, and whose new chains would not change that."""
    sizes = old.filter("head").group_by(GROUP).len().with_columns(size=pl.col("len").sum().over("reference"))
    usual = sizes.filter(pl.col("cluster") != NOBODY, pl.col("len") >= USUAL * pl.col("size"))
    size, gain = pl.col("size"), pl.col("chains")
    usual = usual.join(gains, on="reference").filter(
        (size >= KNOWN) | ~new_names.has_grown(size + gain, gain)
    )
    return usual.select("reference", home="cluster")


def load_sample(
    store: Store, statistics: Draft, sample: Sample, piece: Piece, new: pl.DataFrame, settings: BuildSettings
) -> tuple[Corpus, pl.DataFrame]:
    """The corpus of a sample and of some ``new`` chains; and for each of its chains the sample's columns."""
    new = new.select("article", chain="number", weight=1.0, open=True, free=True)
    chains = pl.concat([sample.chains, new], how="diagonal").rename({"chain": "number"})
    tallies, texts = new_names.tally(store, piece.having(chains.select("article", "number")))
    found = new_names.catalogue(statistics, tallies, texts, settings)
    named = statistics.load("named", piece.chains["name"])
    piece = piece.spell(found.types, found.spellings, named).having(chains)
    wanted = keys_of(found.spellings)
    known = {kind: statistics.load(kind, None if kind in WHOLE else wanted) for kind in (*WHOLE, *BY_NAME)}
    corpus = Corpus.of(piece, found.spellings, Statistics(known))
    own = corpus.spelled(corpus.chains, "stored_as").rename({"stored_as": "reference"})
    own = own.join(sample.settled, on="reference", how="left", maintain_order="left").select(
        pl.coalesce("cluster", "home"),
        "weight",
        pl.col("open") & pl.col("home").is_null(),
        "free",
        "reference",
    )
    return corpus, corpus.places.rename({"number": "chain"}).hstack(own)


def _follow(statistics: Draft, references: set[int]) -> tuple[set[int], pl.DataFrame]:
    """These references and their variants; and ``reference, block`` for those that no other is linked to."""
    links = statistics.load("variants", list(references))
    found = references | set(links["value"])
    links = pl.concat([links, statistics.load("variants", list(found - references))])
    ends = pl.Series("reference", sorted({*found, *links["value"]}), pl.Int64)
    pairs = links.select(a=positions(ends, links["key"]), b=positions(ends, links["value"]))
    blocks = ends.to_frame().with_columns(block=candidates.block_numbers(pairs, len(ends)))
    return found, blocks.filter(pl.col("reference").is_in(list(found)).all().over("block"))


def _level(sizes: np.ndarray, budget: int) -> int:
    """The most that can be taken from each of some lists, within a budget for all."""
    sizes = np.sort(sizes.astype(np.int64))
    costs = np.cumsum(sizes) + sizes * np.arange(len(sizes))[::-1]
    fitting = int(np.searchsorted(costs, budget, "right"))
    if fitting == len(sizes):
        return max(budget, FEWEST)
    return max(int(budget - sizes[:fitting].sum()) // (len(sizes) - fitting), FEWEST)
