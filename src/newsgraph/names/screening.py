"""Ruling out most pairs of plain names at once, before any is graded.

Among millions of names each has a dozen look-alikes, and nearly all are other people. The tests here are
looser than those in ``grades``, so what they refuse :func:`compare_people.ends_conflict` refuses too.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import Any
from zlib import crc32

import numpy as np
import polars as pl
from numpy.typing import NDArray
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from newsgraph.names.compare_people import plain_ends
from newsgraph.names.folding import CACHED, sound, spelling, spelling_variants
from newsgraph.names.grades import related_names
from newsgraph.names.parameters import PARAMETERS
from newsgraph.names.people import parse_person

_WORD = {"word": pl.String, "spelt": pl.String, "marks": pl.UInt64}
ENDS = pl.Schema({f"{end}_{name}": kind for end in ("given", "last") for name, kind in _WORD.items()})
_NOT_PLAIN = ("", "", 0) * 2
_Rows = NDArray[np.integer[Any]]


def describe_ends(texts: Iterable[str | None]) -> pl.DataFrame:
    """The :data:`ENDS` of each name. They are empty unless it is a person's, and plain."""
    ends = (text and plain_ends(parse_person(text)) for text in texts)
    return pl.DataFrame(
        [_word(end[0]) + _word(end[1]) if end else _NOT_PLAIN for end in ends], ENDS, orient="row"
    )


def may_agree(ends: pl.DataFrame, a: _Rows, b: _Rows) -> NDArray[np.bool_]:
    """For pairs of rows of :data:`ENDS`: false only if they surely agree in neither order."""
    words = _Words(
        pl.concat(ends.select(**{name: f"{end}_{name}" for name in _WORD}) for end in ("given", "last"))
    )
    last = len(ends)  # from a name's row to that of its surname
    found: NDArray[np.bool_] = (words.length[a] == 0) | (words.length[b] == 0)
    rows = np.flatnonzero(words.as_surnames(a + last, b + last))
    found[rows] |= words.as_given_names(a[rows], b[rows])
    rows = np.flatnonzero(
        (words.whole[a] != words.whole[b]) & (words.whole[a + last] != words.whole[b + last])
    )
    rows = rows[words.as_given_names(a[rows], b[rows] + last)]
    found[rows] |= words.as_given_names(a[rows] + last, b[rows])
    return found


@lru_cache(CACHED)
def _word(word: str) -> tuple[str, str, int]:
    """With its spelling; and its marks, a bit for each way that it may sound and for each related name."""
    return word, spelling(word), _bits(map(sound, spelling_variants(word))) << 32 | _bits(related_names(word))


def _bits(words: Iterable[str]) -> int:
    return sum({1 << crc32(word.encode()) % 32 for word in words})


class _Words:
    def __init__(self, words: pl.DataFrame) -> None:
        word = words["word"]
        self.forms = word.to_numpy(), words["spelt"].to_numpy()
        self.sounds, self.related = np.divmod(words["marks"].to_numpy(), 2**32)
        self.whole, self.length = word.hash().to_numpy(), word.str.len_chars().to_numpy()
        parts = (
            word.str.head(1),
            word.str.head(PARAMETERS.prefix_length),
            word.str.tail(PARAMETERS.suffix_length),
        )
        self.initial, self.start, self.end = (part.hash().to_numpy() for part in parts)

    def as_surnames(self, a: _Rows, b: _Rows) -> NDArray[np.bool_]:
        edits = np.minimum(*(cpdist(form[a], form[b], scorer=OSA.distance) for form in self.forms))
        one, other = self.length[a], self.length[b]
        more = (one + other >= PARAMETERS.two_edits_total_length).astype(int)
        more += np.minimum(one, other) >= PARAMETERS.three_edits_length
        is_typo = edits <= 1 + more * (self.initial[a] == self.initial[b])
        return np.asarray(is_typo | (self.sounds[a] & self.sounds[b] > 0))

    def as_given_names(self, a: _Rows, b: _Rows) -> NDArray[np.bool_]:
        is_short = (self.start[a] == self.start[b]) | (self.end[a] == self.end[b])
        return np.asarray(self.as_surnames(a, b) | is_short | (self.related[a] & self.related[b] > 0))
