"""References: the groups of chains that are compared with each other. Usually, all those of one name."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from newsgraph.arrays import Indices, conform, schema
from newsgraph.graph.counts import incidence
from newsgraph.matching.core.clustering import agglomerate
from newsgraph.matching.resolution.corpus import PERSON, Corpus
from newsgraph.matching.resolution.parameters import PARAMETERS

REFERENCES = schema(
    UInt32="spelling fold articles", Int32="namesake", UInt8="type", String="folded text", Boolean="partial"
)


@dataclass(frozen=True)
class References:
    corpus: Corpus
    table: pl.DataFrame
    """A row for each: its commonest spelling, and which ``namesake`` of that name it is."""
    of: Indices
    """The reference of each chain."""

    def __len__(self) -> int:
        return len(self.table)

    @property
    def chains(self) -> pl.DataFrame:
        """The corpus's chains, with their own row number as ``chain``, and their ``reference``."""
        return self.corpus.chains.with_row_index("chain").with_columns(reference=self.of)

    @cached_property
    def in_articles(self) -> csr_array:
        """Reference by article, leaving out bylines and teasers."""
        counted = self.chains.select("reference", "article", "counted").filter("counted")
        return incidence(counted["reference"], counted["article"], (len(self), len(self.corpus.articles)))

    def cluster(
        self, pairs: pl.DataFrame, threshold: float, conflict: Callable[[int, int], bool] | None = None
    ) -> Indices:
        """Cluster scored pairs (``a, b, probability``).

        Names seen once or twice go last, so that a typo cannot join first and then keep a real variant out.
        Two such names of people meet last of all, or each would bring the other's conflicts to the usual one.
        A comparison with a common name weighs more than one between two typos, which are twice as far apart.
        """
        a, b, probability = (pairs[name].to_numpy() for name in ("a", "b", "probability"))
        sizes = self.table["articles"].to_numpy()
        rare = sizes < PARAMETERS.rare_size
        is_person = (self.table["type"] == PERSON).to_numpy()
        return agglomerate(
            len(self),
            a,
            b,
            probability,
            threshold=threshold,
            conflict=conflict,
            later=(rare[a] | rare[b]).astype(int) + (rare[a] & rare[b] & is_person[a]),
            weights=np.sqrt(np.maximum(sizes[a], sizes[b])),
        )


def group_chains(corpus: Corpus, namesake_ids: Indices) -> References:
    """One reference for each namesake of each folded name, spelled as it most often is."""
    key = ["fold", "namesake"]
    chains = corpus.chains.select("fold", "spelling", "article", "weight").with_columns(namesake=namesake_ids)
    table = (
        chains.lazy()
        .group_by(*key, "spelling")
        .agg(articles=pl.col("article").n_unique(), weight=pl.col("weight").mean())
        .with_columns(articles=(pl.col("articles") * pl.col("weight")).round())
        .sort("articles", "spelling", descending=[True, False])
        .group_by(key)
        .agg(pl.col("spelling").first(), pl.col("articles").sum())
        .sort(key)
        .collect()
    )
    table = corpus.spelled(table, "type", "folded", "text", "partial")
    return References(corpus, conform(table, REFERENCES), rows_in(table, chains, key))


def rows_in(table: pl.DataFrame, frame: pl.DataFrame, key: list[str]) -> Indices:
    """For each row of a frame, the row of the table that has its key."""
    rows = frame.lazy().join(table.lazy().select(key).with_row_index(), on=key, maintain_order="left")
    return rows.select(pl.col("index").cast(pl.Int32)).collect().to_series().to_numpy()
