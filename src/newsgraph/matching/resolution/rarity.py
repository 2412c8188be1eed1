"""How common each word is among names. A match on "Blagojevich" says more than one on "Smith"."""

from __future__ import annotations

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsgraph import names
from newsgraph.matching.resolution.corpus import PERSON
from newsgraph.matching.resolution.parameters import PARAMETERS
from newsgraph.matching.resolution.spellings import word_keys
from newsgraph.matching.resolution.statistics import NAME_COUNTS, Statistics
from newsgraph.model import TYPES


class Rarity:
    def __init__(self, statistics: Statistics) -> None:
        self._statistics = statistics
        self._totals = statistics.count("totals", NAME_COUNTS + np.arange(len(TYPES)))

    def shares(self, words: pl.Series, own: int, types: pl.Series | None = None) -> NDArray[np.float64]:
        """The share of distinct full names that hold each folded word, leaving out ``own`` of them.

        The words are from people's names, unless their ``types`` are given.
        """
        asked = words.to_frame("word").with_columns(type=pl.lit(PERSON) if types is None else types)
        distinct = asked.unique()
        kinds = distinct["type"].to_numpy()
        usual = [
            max(names.commonness(word, "given"), names.commonness(word, "surname"))
            for word in distinct["word"]
        ]
        keys = word_keys(distinct["word"].to_list(), kinds.tolist())
        bearers = np.maximum(self._statistics.count("bearers", keys) - own, 0)
        smoothed = bearers + np.array(usual) * PARAMETERS.prior_names * (kinds == PERSON)
        shares = smoothed / (self._totals[kinds] + PARAMETERS.prior_names)
        distinct = distinct.with_columns(share=np.maximum(shares, PARAMETERS.min_word_share))
        return asked.join(distinct, on=["word", "type"], maintain_order="left")["share"].to_numpy()

    def together(self, lists: pl.Series, own: int, types: pl.Series | None = None) -> NDArray[np.float64]:
        """For each list of words, the product of their shares, as a power of ten."""
        return np.bincount(*self._powers(lists, own, types), len(lists)).astype(np.float64)

    def rarest(self, lists: pl.Series, own: int, types: pl.Series | None = None) -> NDArray[np.float64]:
        """For each list of words, the least of their shares, as a power of ten; NaN if it is empty."""
        least = np.full(len(lists), np.nan)
        np.fmin.at(least, *self._powers(lists, own, types))
        return least

    def _powers(
        self, lists: pl.Series, own: int, types: pl.Series | None
    ) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        owners = np.repeat(np.arange(len(lists)), lists.list.len().to_numpy())
        kinds = None if types is None else types.gather(owners)
        return owners, np.log10(self.shares(lists.explode().drop_nulls(), own, kinds))
