"""The words that tell one person from another: the article's topic, and those around each name."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import filterfalse
from string import digits, punctuation
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from newsgraph.characters import respell
from newsgraph.ingest.coreference import Chain
from newsgraph.language.profiles import profile
from newsgraph.model.annotations import WORD, hash_words

TOPIC_WORDS = 80
WINDOWS = 3
"""People are described where they are introduced, so later mentions add little."""
REACH = 110

_BLANKED = (punctuation + digits).encode()
_LETTERS = bytes.maketrans(_BLANKED, b" " * len(_BLANKED)).lower()
_UNREAD = frozenset(map(chr, [*range(0x300, 0x370), 0xAD]))
"""Accents, and the soft hyphen."""


def topic_words(text: str, language: str) -> NDArray[np.uint16]:
    """The commonest content words of an article, hashed."""
    counts = Counter(filterfalse(_stop_words(language).__contains__, _plain(text).split()))
    return hash_words(sorted(counts, key=counts.__getitem__, reverse=True)[:TOPIC_WORDS])


def context_words(
    fields: Sequence[str], chains: Sequence[Chain], language: str
) -> tuple[NDArray[np.uint16], list[int]]:
    """The content words around each person's first mentions, but not the name's own; a public body's country.

    Returns their hashes, chain after chain, and how many each has.
    """
    lines: list[str] = []
    for mentions in (chain.mentions for chain in chains if chain.type == "PERSON"):
        around: list[str] = []
        inside: list[str] = []
        for field, start, end in mentions[:WINDOWS]:
            text = fields[field]
            before = text[start - REACH : start].partition(" ")[2] if start > REACH else text[:start]
            around += (before, text[end : end + REACH].rpartition(" ")[0])
            inside.append(text[start:end])
        lines += (" ".join(around).replace("\n", " "), " ".join(inside).replace("\n", " "))
    words = map(bytes.split, _plain("\n".join(lines)).split(b"\n"))
    is_stop = _stop_words(language).__contains__
    hashes: list[int] = []
    sizes = []
    for chain in chains:
        if chain.type == "PERSON":
            content = set(filterfalse(is_stop, next(words)))
            content.difference_update(next(words))
        elif chain.country:
            content = {chain.country.encode()}
        else:
            sizes.append(0)
            continue
        hashes += sorted([crc32(word) & 0xFFFF for word in content])
        sizes.append(len(content))
    return np.array(hashes, WORD), sizes


def _plain(text: str) -> bytes:
    """Words of any script, in lower case and without accents, so that languages spell a name alike."""
    return respell(text, _letters).encode().translate(_LETTERS)


@lru_cache(1 << 14)
def _letters(character: str) -> str:
    parts = (part for part in unicodedata.normalize("NFD", character.casefold()) if part not in _UNREAD)
    return "".join(part if unicodedata.category(part)[0] in "LM" else " " for part in parts)


@cache
def _stop_words(language: str) -> frozenset[bytes]:
    return frozenset(_plain(" ".join(profile(language).words("stop"))).split())
