"""How common each word is among names. A match on "Blagojevich" says more than one on "Smith"."""

from __future__ import annotations

import polars as pl

from newsgraph import names
from newsgraph.matching.news.corpus import PERSON, Corpus

BORROWED_NAMES = 5_000
"""The corpus is taken to hold this many more names, from news at large, so that a small one is not misled."""
FLOOR = 1e-5


class Rarity:
    def __init__(self, corpus: Corpus) -> None:
        full = corpus.chains.filter("counted", ~pl.col("partial")).select("type", "folded").unique()
        words = full.select("type", word=pl.col("folded").str.split(" ").list.unique()).explode("word")
        self._totals: dict[int, int] = dict(full.group_by("type").len().iter_rows())
        self._bearers = {
            (kind, word): n for kind, word, n in words.group_by("type", "word").len().iter_rows()
        }

    def share(self, word: str, kind: int = PERSON, own: int = 0) -> float:
        """The share of distinct full names that hold a folded word, leaving out ``own`` of them."""
        usual = (
            max(names.commonness(word, "given"), names.commonness(word, "surname")) if kind == PERSON else 0
        )
        bearers = max(self._bearers.get((kind, word), 0) - own, 0) + usual * BORROWED_NAMES
        return max(bearers / (self._totals.get(kind, 0) + BORROWED_NAMES), FLOOR)

    def shares(self, words: pl.Series) -> pl.Series:
        known = {word: self.share(word, own=1) for word in words.unique()}
        return pl.Series([known[word] for word in words], dtype=pl.Float64)
