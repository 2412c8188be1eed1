"""The blocks that new articles touch, and how much of each an update reads."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import polars as pl

from newsgraph.arrays import positions
from newsgraph.matching.resolution import candidates
from newsgraph.matching.resolution.corpus import Corpus, Piece
from newsgraph.matching.resolution.entities import NOBODY
from newsgraph.matching.resolution.settings import BuildSettings
from newsgraph.matching.resolution.statistics import BY_NAME, WHOLE, Statistics, keys_of
from newsgraph.pipeline import new_names
from newsgraph.store import Store, postings
from newsgraph.store.postings import GROUP
from newsgraph.store.statistics import Draft

BUDGET, FOR_EACH = 2_000, 10
"""An update reads about this many old chains, and this many more for each new article."""
FEWEST = 4
"""The chains that are read of each name in each cluster, whatever the budget."""
HOPS = 3
"""How far a block is followed from a new chain's name."""
BEARERS = 12
"""A bare name is weighed against this many of the names that most often answer to its word."""
_CHAIN = ["article", "chain"]


class Sample(NamedTuple):
    old: pl.DataFrame
    """The postings that are read."""
    chains: pl.DataFrame
    """Their chains: ``article, chain, cluster, weight``; if its block is ``open``; if it is ``free``."""
    stale: pl.DataFrame
    """The postings that go, unless they are found again."""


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
    touched = {*news.references, *edited["reference"]}
    opened, links = _follow(statistics, touched)
    words = np.array(sorted({*news.words, *edited.filter("bare")["reference"]}), np.int64)
    answers = statistics.load("answers", words).sort("count", "value").group_by("key").tail(BEARERS)
    crowded = answers.filter(pl.len().over("key") == BEARERS)["key"]
    old = postings.load(store, references=sorted({*opened, *words.tolist(), *answers["value"]}))
    old = old.filter(~pl.col("article").is_in(list(unread))).join(
        edited, on=_CHAIN, how="anti", maintain_order="left"
    )
    heads = old.filter("head").with_columns(size=pl.len().over(GROUP))

    most = _level(heads.unique(GROUP)["size"].to_numpy(), BUDGET + FOR_EACH * new)
    place, size = pl.int_range(pl.len()).over(GROUP), pl.col("size")
    # Spread evenly over the name's time, and ending with its latest.
    picked = heads.filter((place + 1) * most // size != place * most // size)["article"]
    read = heads.filter(pl.col("article").is_in(picked.implode()))
    read = read.with_columns(weight=size / pl.len().over(GROUP), open=pl.col("reference").is_in(list(opened)))

    references = pl.Series(sorted(opened), dtype=pl.Int64)
    pairs = links.select(a=positions(references, links["key"]), b=positions(references, links["value"]))
    block = pl.col("reference").replace_strict(
        references, candidates.block_numbers(pairs, len(references)), default=-1
    )
    is_whole = pl.col("weight") == 1
    is_free = is_whole & (
        pl.col("reference").is_in(list(touched)) | (pl.col("open") & is_whole.all().over(block))
    )
    # A bare name is not taken from somebody whom the sample leaves out.
    is_rival = (pl.col("cluster") == NOBODY) | ~pl.col("bare").all().over("cluster")
    is_rival |= ~pl.col("reference").is_in(crowded.implode())
    free = pl.when("bare").then(is_rival).otherwise(is_free)
    chains = read.select(*_CHAIN, "cluster", "weight", "open", free=free)
    old = old.join(chains, on=_CHAIN, how="semi")
    return Sample(old, chains, pl.concat([edited, old.join(chains.filter("free"), on=_CHAIN, how="semi")]))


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
    own = corpus.spelled(corpus.chains, "stored_as").select(
        "cluster", "weight", "open", "free", reference="stored_as"
    )
    return corpus, corpus.places.rename({"number": "chain"}).hstack(own)


def _follow(statistics: Draft, references: Collection[int]) -> tuple[set[int], pl.DataFrame]:
    """These references and their variants, and the rows of that statistic which join them."""
    found, links = set(references), []
    waiting = found
    for _ in range(HOPS):
        links.append(statistics.load("variants", list(waiting)))
        waiting = set(links[-1]["value"]) - found
        found = found | waiting
    return found, pl.concat(links)


def _level(sizes: np.ndarray, budget: int) -> int:
    """The most that can be taken from each of some lists, within a budget for all."""
    sizes = np.sort(sizes.astype(np.int64))
    costs = np.cumsum(sizes) + sizes * np.arange(len(sizes))[::-1]
    fitting = int(np.searchsorted(costs, budget, "right"))
    if fitting == len(sizes):
        return budget
    return max(int(budget - sizes[:fitting].sum()) // (len(sizes) - fitting), FEWEST)
