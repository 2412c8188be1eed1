"""What the model knows of a token on its own: a lexicon entry, and hashed features of its spelling."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from itertools import repeat
from operator import add, itemgetter, or_
from zlib import crc32

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

from newsgraph.ingest.tagger.tokens import BREAK, GLUED, SPACED, token_flags

FEATURE_ROWS = 40_000
FEATURES_PER_WORD = 12
WORD_FEATURES = 2
"""The first features name the word itself; training hides them at times, to imitate unseen words."""

_SHAPES = bytes.maketrans(
    b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", b"x" * 26 + b"X" * 26 + b"d" * 10
)
_shortened = lru_cache(1 << 12)(partial(re.compile(rb"(.)\1{4,}").sub, rb"\1\1\1\1\1"))
_AFFIXES = [itemgetter(slice(size)) for size in (2, 3, 4)] + [
    itemgetter(slice(-n, None)) for n in (1, 2, 3, 4)
]
_SETTING = SPACED | BREAK | GLUED


def spelling(token: str) -> bytes:
    """Return a token in ASCII without its white space, so that "Erdoğan" is read as "Erdogan"."""
    word = token.lstrip()
    return (word if word.isascii() else anyascii(word)).encode()


def _checksums(texts: Iterable[bytes], starts: int | Iterable[int]) -> NDArray[np.uint32]:
    return np.fromiter(map(crc32, texts, repeat(starts) if isinstance(starts, int) else starts), np.uint32)


def _features(
    tokens: Sequence[str], flags: Sequence[int], words: Sequence[bytes]
) -> list[NDArray[np.uint32]]:
    """Return the tokens' lexicon keys, and then their hashes for each feature."""
    lower = [word.lower() for word in words]
    shapes = [_shortened(word.translate(_SHAPES)) for word in words]
    initials = [shape[:1] for shape in shapes]
    settings = [4 + (own & _SETTING) + token.isascii() for token, own in zip(tokens, flags, strict=True)]
    middles = [word[len(word) // 2 - (len(word) > 1) : len(word) // 2 + 2] for word in lower]
    # Each kind of feature starts its checksum from a different value.
    return [
        _checksums(lower, 0),
        _checksums(lower, 1),
        _checksums(map(add, lower, initials), 2),
        _checksums(shapes, 3),
        _checksums(initials, settings),
        *(_checksums(map(part, lower), start) for start, part in enumerate(_AFFIXES, 6)),
        _checksums(middles, 13),
    ]


class Vocabulary(dict[str, int]):
    """Numbers tokens as they are met, and holds what the arrays need of each, by that number.

    Number 0 is the padding beyond either end of a passage. `lexicon_keys` are the sorted keys of the
    words that have a lexicon entry; entry 0 stands for every other word. `inner` holds more flags
    for the lower-case tokens that a model has met inside names.
    """

    def __init__(
        self, lexicon_keys: NDArray[np.uint32], capacity: int, inner: dict[str, int] | None = None
    ) -> None:
        super().__init__()
        self.lengths = np.zeros(capacity, np.int32)
        self.flags = np.zeros(capacity, np.uint8)
        self.words = np.zeros(capacity, np.uint32)
        self.entries = np.zeros(capacity, np.int32)
        self.features = np.zeros((capacity, FEATURES_PER_WORD), np.uint16)
        self._lexicon_keys = lexicon_keys
        self._inner = inner or {}
        self._new: list[str] = []
        self.number([""])

    def __missing__(self, token: str) -> int:
        self._new.append(token)
        self[token] = number = len(self)
        return number

    def number(self, tokens: Iterable[str]) -> NDArray[np.intp]:
        """Return each token's number. The caller sees to it that there is room for new ones."""
        numbers = np.fromiter(map(self.__getitem__, tokens), np.intp)
        if new := self._new:
            rows, flags = slice(len(self) - len(new), len(self)), list(map(token_flags, new))
            keys, *features = _features(new, flags, list(map(spelling, new)))
            self.lengths[rows], self.words[rows] = list(map(len, new)), keys
            self.flags[rows] = list(map(or_, flags, map(self._inner.get, new, repeat(0))))
            self.features[rows] = np.array(features).T % FEATURE_ROWS
            places = np.searchsorted(self._lexicon_keys[:-1], keys)
            self.entries[rows] = np.where(self._lexicon_keys[places] == keys, places + 1, 0)
            self._new = []
        return numbers
