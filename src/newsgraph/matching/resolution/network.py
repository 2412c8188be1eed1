"""The fusion paper's two networks over references, and its six measures of a pair."""

from __future__ import annotations

from collections.abc import Callable

import msgspec
import numpy as np
import polars as pl

from newsgraph.arrays import Floats, Indices, paired, shards
from newsgraph.graph import neighbourhoods
from newsgraph.graph.counts import article_units, incidence
from newsgraph.graph.significance import EdgeFilter, significant_edges
from newsgraph.matching.core import similarity
from newsgraph.matching.resolution.corpus import Corpus

STRING_MEASURES = {
    "levenshtein": similarity.levenshtein,
    "jaro_winkler": similarity.jaro_winkler,
    "qgram": similarity.qgram,
}
MEASURES = ("coreference", "levenshtein", "jaro_winkler", "qgram", "jaccard", "adar")
"""Cheapest first."""


class Network:
    """Which references occur together significantly, and which were chained within an article.

    Args:
        spellings: Each reference as the string measures see it.
        forms: ``chain, reference, counted`` for each string of each chain.
        tidy: Applied to the spellings of the references that have an edge, which are few.
    """

    def __init__(
        self,
        corpus: Corpus,
        spellings: pl.Series,
        forms: pl.DataFrame,
        edge_filter: EdgeFilter,
        tidy: Callable[[str], str],
    ) -> None:
        self.size = len(spellings)
        if edge_filter.test == "degrees":  # a rare spelling needs all the neighbours it can get
            edge_filter = msgspec.structs.replace(edge_filter, test="chi2")
        counted = forms.filter("counted")
        numbered = article_units(corpus.articles.with_row_index("article"), edge_filter.count)
        units = numbered["unit"].cast(pl.Int32).to_numpy()
        articles = corpus.chains["article"].to_numpy()[counted["chain"].to_numpy()]
        matrix = incidence(units[articles], counted["reference"], (int(units.max(initial=-1)) + 1, self.size))
        self.edges = significant_edges(matrix, edge_filter)
        self.graph = neighbourhoods.adjacency(self.edges.table, self.size)
        self.chained = chained_pairs(forms)
        """The coreference network: ``a < b``, and the number of ``chains`` that hold both."""
        self._chained_pairs = paired(self.chained["a"], self.chained["b"])
        joined = np.flatnonzero(np.diff(self.graph.indptr))
        self._spellings = spellings.clone().scatter(joined, [tidy(text) for text in spellings[joined]])

    @property
    def statistics(self) -> dict[str, int]:
        return {
            "references": self.size,
            "reference_pairs": self.edges.pairs,
            "reference_pairs_past_floor": self.edges.past_floor,
            "reference_edges": len(self.edges.table),
        }

    def coreference_degrees(self) -> Indices:
        return np.bincount(self.chained.select("a", "b").to_numpy().ravel(), minlength=self.size)

    def measure(self, name: str, a: Indices, b: Indices) -> Floats:
        """One of :data:`MEASURES`, from 0 to 1, for pairs ``a < b``."""
        if name == "coreference":
            return np.isin(paired(a, b), self._chained_pairs).astype(np.float64)
        if name in STRING_MEASURES:
            wanted, rows = np.unique(np.r_[a, b], return_inverse=True)  # each string is made once
            left, right = np.split(self._spellings[wanted].to_numpy()[rows], 2)
            return np.asarray(STRING_MEASURES[name](left.tolist(), right.tolist()), np.float64)
        return (neighbourhoods.jaccard if name == "jaccard" else neighbourhoods.adar)(self.graph, a, b)


def chained_pairs(forms: pl.DataFrame) -> pl.DataFrame:
    """From ``chain, reference``, each pair ``a < b`` and the number of ``chains`` that hold both."""
    chain = forms["chain"].to_numpy()
    several = forms.select("chain", "reference").filter((np.bincount(chain) > 1)[chain])
    counts = []
    for (part,) in shards("chain", several):
        distinct = part.unique()
        both = distinct.join(distinct, on="chain").filter(pl.col("reference") < pl.col("reference_right"))
        counts.append(both.group_by(a="reference", b="reference_right").agg(chains=pl.len()))
    return pl.concat(counts).group_by("a", "b").sum().cast({"a": pl.Int64, "b": pl.Int64}).sort("a", "b")
