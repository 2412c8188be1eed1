"""What is derived from one article alone, as the arrays that the store keeps."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from zlib import crc32

import numpy as np
import xxhash
from numpy.typing import NDArray

from newsgraph.model.quotes import Speech
from newsgraph.model.roles import Descriptions

MENTION = np.dtype(
    [
        ("field", "u1"),  # a position in model.FIELDS
        ("start", "<u4"),
        ("end", "<u4"),
        ("type", "u1"),  # a position in model.TYPES, or OFFICE
        ("name", "<i8"),  # text_key of the characters from start to end
        ("chain", "<u4"),  # a position in the article's chains
        ("paragraph", "<u4"),  # the title is paragraph 0 and sentence 0
        ("sentence", "<u4"),
        ("aside", "?"),  # in boilerplate: a byline, credit or teaser
        ("passage", "<i8"),  # a hash of its sentence, or 0: see passages.py
    ]
)
CHAIN = np.dtype(
    [
        ("type", "u1"),
        ("name", "<i8"),  # text_key of its fullest form
        ("gender", "i1"),  # a model.Gender
        ("words", "<u2"),  # how many of the article's context words are this chain's
    ]
)
WORD = np.dtype("<u2")
"""A hashed word."""
OFFICE = 3
"""The type of a mention such as "the Prime Minister". It is shown, as a person's, only if resolved."""
UNREAD = "none"
"""In place of a tagger's name: none reads the article's language, so it is left out of the graph."""


def text_key(text: str) -> int:
    """A 63-bit hash that every process and release agrees on."""
    return digest(text.encode())


def text_keys(texts: Iterable[str]) -> NDArray[np.int64]:
    """:func:`text_key` for many, in half the time."""
    return (np.fromiter(map(xxhash.xxh3_64_intdigest, map(str.encode, texts)), np.uint64) >> 1).astype(
        np.int64
    )


def hash_words(words: Iterable[bytes]) -> NDArray[np.uint16]:
    """Lower-case words in UTF-8, as annotations hold them."""
    return np.sort(np.fromiter(map(crc32, words), np.uint32).astype(WORD))


def digest(content: bytes) -> int:
    return xxhash.xxh3_64_intdigest(content) >> 1


@dataclass(frozen=True, slots=True)
class Annotations:
    """All that is derived from one article alone."""

    tagger: str
    chains: NDArray[np.void]
    mentions: NDArray[np.void]
    names: list[str]
    """The text behind every ``name`` in the chains and mentions."""
    topic: NDArray[np.uint16]
    """The article's commonest content words."""
    context: NDArray[np.uint16]
    """The words around each chain's mentions, chain after chain."""
    runs: NDArray[np.void]
    """With each mention's ``passage``, what finds the passages that recur."""
    descriptions: Descriptions | None = None
    """Roles and the like, which are read in English alone."""
    speech: Speech | None = None
    """Quotes and gendered words, likewise."""
