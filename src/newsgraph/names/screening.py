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

_WORD = {"word": pl.String, "spelt": pl.String, "sounds": pl.UInt64, "related": pl.UInt64}
ENDS = pl.Schema({f"{end}_{name}": kind for end in ("given", "last") for name, kind in _WORD.items()})
_NOT_PLAIN = ("", "", 0, 0) * 2
_VARIANTS = 4
"""The most that :func:`spelling_variants` gives."""
_Rows = NDArray[np.integer[Any]]


def describe_ends(texts: Iterable[str | None]) -> pl.DataFrame:
    """The :data:`ENDS` of each name. They are empty unless it is a person's, and plain."""
    ends = (text and plain_ends(parse_person(text)) for text in texts)
    rows = [_word(end[0]) + _word(end[1]) if end else _NOT_PLAIN for end in ends]
    return pl.DataFrame(list(zip(*rows, strict=True)) or None, ENDS, orient="col")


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
def _word(word: str) -> tuple[str, str, int, int]:
    """With its spelling, 16 bits for each way that it may sound, and a bit for each related name."""
    sounds = [crc32(sound(each).encode()) & 0xFFFF for each in spelling_variants(word)]
    a, b, c, d = sounds + sounds[:1] * (_VARIANTS - len(sounds))
    related = sum({1 << crc32(name.encode()) % 64 for name in related_names(word)})
    return word, spelling(word), a << 48 | b << 32 | c << 16 | d, related


class _Words:
    def __init__(self, words: pl.DataFrame) -> None:
        word = words["word"]
        self.forms = word.to_numpy(), words["spelt"].to_numpy()
        self.sounds, self.related = words["sounds"].to_numpy(), words["related"].to_numpy()
        self.whole, self.length = word.hash().to_numpy(), word.str.len_chars().to_numpy()
        parts = (
            word.str.head(1),
            word.str.head(PARAMETERS.prefix_length),
            word.str.tail(PARAMETERS.suffix_length),
        )
        self.initial, self.start, self.end = (part.hash().to_numpy() for part in parts)

    def as_surnames(self, a: _Rows, b: _Rows) -> NDArray[np.bool_]:
        ours, theirs = self.sounds[a], self.sounds[b]
        found = np.zeros(len(a), bool)
        for _ in range(_VARIANTS):
            theirs = theirs << 16 | theirs >> 48
            found |= (ours.view(np.uint16) == theirs.view(np.uint16)).view(np.uint32) > 0
        a, b = a[~found], b[~found]  # which leaves out the many that are the same word
        edits = np.minimum(*(cpdist(form[a], form[b], scorer=OSA.distance) for form in self.forms))
        one, other = self.length[a], self.length[b]
        more = (one + other >= PARAMETERS.two_edits_total_length).astype(int)
        more += np.minimum(one, other) >= PARAMETERS.three_edits_length
        found[~found] = edits <= 1 + more * (self.initial[a] == self.initial[b])
        return found

    def as_given_names(self, a: _Rows, b: _Rows) -> NDArray[np.bool_]:
        is_short = (self.start[a] == self.start[b]) | (self.end[a] == self.end[b])
        return np.asarray(self.as_surnames(a, b) | is_short | (self.related[a] & self.related[b] > 0))
