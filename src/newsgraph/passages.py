"""Hashes of the text around each name, by which a build finds the passages that recur.

Only letters and digits are hashed, so spacing, line breaks, punctuation and case make no difference.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

RUN = np.dtype([("passage", "<i8"), ("first", "<u4"), ("size", "u1")])
"""The hash of a run of letters, and the ``size`` mentions in it from the article's ``first``."""

REACH = 80
"""The letters in a run, which is some sixteen words. Writers arrive at shorter ones independently."""
SHORT = 25
"""A sentence of fewer letters and one name, such as "Roe declined to comment.", recurs by chance."""
PAIR = 2
"""The fewest names in a run. One that stands alone is in prose, and so in a sentence."""
LIST, LIST_REACH = 8, 3 * REACH
"""So many names within so many letters are a list, which nobody quotes."""

_STOPS = tuple('.?!"”')
_LETTERS = bytes(bytes([byte]).lower()[0] if bytes([byte]).isalnum() else 0 for byte in range(256))
_GAP = "x" + " " * 8
"""Stands after each text, so that no two share a place among the letters, or the stop before a sentence."""


def hash_passages(articles: Sequence[tuple[str, Sequence[int], NDArray[np.void]]]) -> list[NDArray[np.void]]:
    """Set each mention's ``passage`` to the hash of its sentence, and return each article's runs.

    An article is its text, its sentences' starts and its mentions in reading order. A list has no sentences
    to go by, so a run of :data:`REACH` letters also starts at each name, one ends at it, and one covers each
    :data:`LIST`. The articles are worked on end to end, and none affects another.
    """
    if not articles:
        return []
    texts, sentences, mentions = zip(*articles, strict=True)
    text = _GAP.join([*texts, ""])
    spaced = text.encode("ascii", "replace").translate(_LETTERS)
    letters, places = spaced.translate(None, b"\0"), (np.frombuffer(spaced, np.uint8) > 0).nonzero()[0]
    bases = np.cumsum([0, *(len(each) + len(_GAP) for each in texts)])
    lows, highs = places.searchsorted(bases[:-1]), places.searchsorted(bases[1:] - len(_GAP))
    every = np.frombuffer(b"".join([each.tobytes() for each in mentions]), mentions[0].dtype)
    heads = np.cumsum([0, *map(len, mentions)])
    rows = every["field"].nonzero()[0]
    owners = heads.searchsorted(rows, "right") - 1
    starts, ends = (places.searchsorted(every[name][rows] + bases[owners]) for name in ("start", "end"))

    def hashed(firsts: NDArray[np.intp], lasts: NDArray[np.intp]) -> list[int]:
        spans = zip(firsts.tolist(), lasts.tolist(), strict=True)
        return [xxh3_64_intdigest(letters[first:last]) >> 1 for first, last in spans]

    counts = np.array([len(own) + 1 for own in sentences])
    cuts = [at for own, each in zip(sentences, texts, strict=True) for at in (*own, len(each))]
    offsets = np.array(cuts) + bases[:-1].repeat(counts)
    bounds = places.searchsorted(offsets)
    is_long = bounds[1:] - bounds[:-1] >= SHORT
    is_long[counts.cumsum()[:-1] - 1] = True
    # Short lines that follow each other are one sentence, as they would be with commas between them.
    parts = np.concatenate([[True], is_long[1:] | is_long[:-1], [True]])
    offsets, bounds = offsets[parts], bounds[parts]
    stops = bounds[[text[max(at - 8, 0) : at].rstrip().endswith(_STOPS) for at in offsets.tolist()]]
    sentence = np.minimum(
        bounds.searchsorted(starts, "right"), bounds.searchsorted(highs, "right")[owners] - 1
    )
    firsts, lasts = (
        np.maximum(bounds[sentence - 1], starts - REACH),
        np.minimum(bounds[sentence], ends + REACH),
    )
    is_telling = (lasts - firsts >= SHORT) | (np.bincount(sentence)[sentence] >= PAIR)
    passages = np.zeros(len(every), np.int64)
    passages[rows[is_telling]] = hashed(firsts[is_telling], lasts[is_telling])
    for own, head in zip(mentions, heads.tolist(), strict=False):
        own["passage"] = passages[head : head + len(own)]

    # Each run as its letters from ``opening`` to ``closing``, and its mentions from ``first`` to ``stop``.
    furthest = np.maximum.accumulate(ends)
    opening = np.concatenate([starts, ends - REACH])
    closing = np.concatenate([opening + REACH, furthest[LIST - 1 :]])
    opening = np.concatenate([opening, starts[: 1 - LIST]])
    owners = np.concatenate([owners, owners, owners[: 1 - LIST]])
    first, stop = starts.searchsorted(opening), furthest.searchsorted(closing, "right")
    counted = np.concatenate([[0], np.cumsum(~every["aside"][rows])])
    # A short run that reaches into a teaser or the next sentence would recur with it, and take a name along.
    is_short = np.arange(len(first)) < 2 * len(rows)
    fits = counted[stop] - counted[first] >= np.where(is_short, np.maximum(stop - first, PAIR), LIST)
    fits &= ~is_short | (stops.searchsorted(opening, "right") == stops.searchsorted(closing))
    fits &= (opening >= lows[owners]) & (closing <= np.minimum(highs[owners], opening + LIST_REACH))
    kept = fits.nonzero()[0][owners[fits].argsort(kind="stable")]
    runs = np.empty(len(kept), RUN)
    runs["passage"] = hashed(opening[kept], closing[kept])
    runs["first"] = rows[first[kept]] - heads[owners[kept]]
    runs["size"] = np.minimum((stop - first)[kept], LIST_REACH)
    return [runs[a:b] for a, b in pairwise(owners[kept].searchsorted(np.arange(len(heads))).tolist())]
