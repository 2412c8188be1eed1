"""References: the groups of chains that are compared with each other. Usually, all those of one name."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import polars as pl
from scipy.sparse import csr_array

from newsgraph.graph.counts import Indices, incidence
from newsgraph.matching.news.corpus import Corpus

if TYPE_CHECKING:
    from newsgraph.matching.news.constraints import Constraints

Numbers = Indices


@dataclass
class References:
    corpus: Corpus
    table: pl.DataFrame
    """``type, folded, sense, text, partial, articles``; ``sense`` numbers the namesakes of one name."""
    of: Numbers
    """The reference of each chain."""

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def chains(self) -> pl.DataFrame:
        """The corpus's chains, with their own row number as ``chain``, and their ``reference``."""
        return self.corpus.chains.with_row_index("chain").with_columns(reference=self.of)

    @cached_property
    def in_articles(self) -> csr_array:
        """Reference by article, leaving out bylines and teasers."""
        counted = self.chains.filter("counted")
        return incidence(counted["reference"], counted["article"], (len(self), len(self.corpus.articles)))


@dataclass
class Resolution:
    """What a method makes of a corpus."""

    references: References
    ruled: Constraints
    clusters: Numbers
    """The cluster of each reference."""
    labels: Numbers
    """The cluster of each chain, or -1. It need not be its reference's: "Clinton" is several people."""
    pairs: pl.DataFrame
    """The pairs of references worth recording: ``a, b, probability, reason`` and a struct of ``evidence``."""
    statistics: dict[str, int]


def group_chains(corpus: Corpus, senses: Numbers | None = None) -> References:
    """One reference for each folded name, or for each sense of it, spelled as it most often is."""
    key = ["type", "folded", "sense"]
    chains = corpus.chains.with_columns(sense=pl.lit(0, pl.Int64) if senses is None else senses)
    table = (
        chains.group_by(*key, "text", "partial")
        .agg(articles=pl.col("article").n_unique())
        .sort("articles", "text", descending=[True, False])
        .group_by(key)
        .agg(pl.col("text", "partial").first(), pl.col("articles").sum())
        .sort(key)
    )
    numbered = chains.join(table.select(key).with_row_index(), on=key, maintain_order="left")
    return References(corpus, table, numbered["index"].cast(pl.Int64).to_numpy())
