"""Grouping exact and near copies into stories.

Two articles are copies if most of the shorter one's five-word runs, and most of its capitalised words,
are in the longer. The second test keeps apart reports that fill one template with different people.
A story is a connected group of copies, so the order of arrival does not matter, except to near copies
that share nothing but bands which boilerplate has already filled.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

import numpy as np
import xxhash
from numpy.typing import NDArray

RUN = 5
HASHES = 96
BANDS, BAND_HASHES = 20, 2
"""Only articles that agree on all the hashes of some band are compared."""
SHARED_RUNS = 0.7
SHARED_NAMES = 0.8
LEAST_OVERLAP = 0.25
"""The shared runs as a share of all in either: an article that quotes a brief is no copy of it."""
SHORT_TEXT = 8
"""Below this many words the title is part of the comparison. Outlets retitle whatever is longer."""

_NAME_BITS = 1024
SKETCH = np.dtype([("runs", "<u4"), ("least", "<u2", HASHES), ("names", "<u8", _NAME_BITS // 64)])
"""How many runs, the MinHash of them, and a bit for each capitalised word."""


def _odd_numbers(count: int, seed: int) -> NDArray[np.uint64]:
    return np.array([xxhash.xxh3_64_intdigest(bytes([n]), seed) | 1 for n in range(count)], np.uint64)


_PLACES = _odd_numbers(RUN + 1, 1)
_ORDERS = _odd_numbers(HASHES, 2).astype(np.uint32)[:, None]
_KEEP = np.array([2 ** (8 * length) - 1 for length in range(9)], np.uint64)
_LOWER_CASE = np.uint64(0x2020202020202020)
_LATIN = bytes(byte if bytes([byte]).isalnum() else 0 for byte in range(256))
_ANY_SCRIPT = _LATIN[:128] + bytes(range(128, 256))


def sketch(title: str, text: str, english: bool) -> bytes:
    """A few hundred bytes that stand for an article, whatever its punctuation and spacing."""
    words, capitalised = _words(text, english)
    if len(words) < SHORT_TEXT:
        words, capitalised = _words(f"{title} {text}", english)
    if len(words) < RUN:
        whole = words.tobytes() or f"{title}\n{text}".encode()
        runs = np.array([xxhash.xxh3_64_intdigest(whole)], np.uint64)
    else:
        runs = np.convolve(words, _PLACES[:RUN], "valid")
    runs = np.sort((runs >> 32).astype(np.uint32))
    runs = runs[np.concatenate([[True], runs[1:] != runs[:-1]])]
    parts = [(_ORDERS * runs[at : at + 4096]).min(axis=1) for at in range(0, len(runs), 4096)]
    least = (reduce(np.minimum, parts) >> 2).astype("<u2")
    names = np.zeros(_NAME_BITS, bool)
    names[(words[capitalised] >> 40) % _NAME_BITS] = True
    return b"".join([len(runs).to_bytes(4, "little"), least.tobytes(), np.packbits(names).tobytes()])


def _words(text: str, english: bool) -> tuple[NDArray[np.uint64], NDArray[np.bool_]]:
    """A hash of each word's first eight bytes in lower case, and which words start with a capital."""
    padded = b"\0" + text.encode().translate(_LATIN if english else _ANY_SCRIPT) + bytes(8)
    letters = np.frombuffer(padded, np.uint8)
    inside = letters > 0
    edges = np.flatnonzero(inside[1:] != inside[:-1]) + 1
    starts, lengths = edges[::2], edges[1::2] - edges[::2]
    eights = np.ndarray(len(padded) - 7, "<u8", padded, strides=(1,))
    words = ((eights[starts] | _LOWER_CASE) & _KEEP[np.minimum(lengths, 8)]) * _PLACES[RUN]
    first = letters[starts]
    return words ^ (words >> 29), (first >= ord("A")) & (first <= ord("Z"))


def are_copies(one: bytes, others: Sequence[bytes]) -> NDArray[np.bool_]:
    """Which of some sketches are of copies of one article. The test is the same from either side."""
    this, those = np.frombuffer(one, SKETCH), np.frombuffer(b"".join(others), SKETCH)
    overlap = (those["least"] == this["least"]).sum(axis=1) / HASHES
    shared = overlap / (1 + overlap) * (those["runs"] + this["runs"])
    fewer_names = np.minimum(_bits(those["names"]), _bits(this["names"]))
    copies: NDArray[np.bool_] = (
        (overlap >= LEAST_OVERLAP)
        & (shared >= SHARED_RUNS * np.minimum(those["runs"], this["runs"]))
        & (_bits(those["names"] & this["names"]) >= SHARED_NAMES * fewer_names)
    )
    return copies


def _bits(names: NDArray[np.uint64]) -> NDArray[np.uint64]:
    counts: NDArray[np.uint64] = np.bitwise_count(names).sum(axis=1)
    return counts


def bands_of(one: bytes) -> list[int]:
    least = np.frombuffer(one, SKETCH)["least"][0, : BANDS * BAND_HASHES].copy().view("<u4")
    whole = -1 - (xxhash.xxh3_64_intdigest(one) >> 1)  # exact copies meet here, however full the rest are
    return [whole, *(band << 32 | hashes for band, hashes in enumerate(least.tolist()))]
