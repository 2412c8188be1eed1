"""The model: for each verb of speech, whether it reports something, where that stands, and who says it.

Two small networks sum a vector for each feature and have one hidden layer. The first reads the words around
the verb. The second scores each noun or pronoun of the sentence as its speaker.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from newsgraph.ingest.quotes.words import QUOTING, REPORTING, Vocabulary, Words

NOTHING, BEFORE, AFTER = 0, 1, 2
"""Where the content is. ``AFTER + n`` says that ``n`` tokens come between the verb and it."""
FURTHEST = 14
LEAST_CONFIDENCE = 0.55

_AROUND_VERB = np.arange(-4, FURTHEST + 1)
_AROUND_NOUN = np.arange(-2, 4)
_NOUNS = np.arange(-11, 3)
_COUNTED = (b",:-(", b"v", b"wk", b"cy", b"it", b"12345", b"hsp", b"gb")
_MOST = 3
_DISTANCES = np.digitize(np.arange(-64, 64), [-30, -20, -14, -9, -6, -4, -3, -2, -1, 0, 2, 3, 4, 5, 7, 10])


def _among(letters: bytes) -> NDArray[np.bool_]:
    return np.isin(np.arange(256), list(letters))


class Features(NamedTuple):
    """Feature numbers, with a column for each verb and one for each pair of a verb and a noun."""

    verbs: NDArray[np.intp]
    of_verbs: NDArray[np.intp]
    nouns: NDArray[np.intp]
    """For each verb, the tokens that might be its speaker, where ``possible``."""
    possible: NDArray[np.bool_]
    of_pairs: NDArray[np.intp]


Cue = tuple[int, int, int]
"""The tokens of a verb that reports speech, its speaker, and its content's start: 0 if that comes before."""


class Featuriser:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._words, self._tags = vocabulary.words.astype(np.intp), vocabulary.tags.astype(np.intp)
        parts = vocabulary.parts
        self._breaks, self._nouns = _among(b"P|")[parts], _among(b"MONZhsp")[parts]
        self._capitals = _among(b"M")[parts]
        # Eight counters in the bytes of one integer, so that one subtraction counts all between two tokens.
        self._counters = np.stack([_among(letters)[parts] for letters in _COUNTED], 1).view("<u8").ravel()
        words, tags, counts = self._words.max() + 1, self._tags.max() + 1, [_MOST + 1] * len(_COUNTED)
        of_verbs = [words] * (len(_AROUND_VERB) + 2) + [tags] * len(_AROUND_VERB) + counts * 2
        of_pairs = [words] * 4 + [tags] * len(_AROUND_NOUN) + [2 * (_MOST + 1)] * len(_COUNTED) + counts
        of_pairs += [len(_NOUNS), _DISTANCES.max() + 1]
        self.sizes = sum(of_verbs), sum(of_pairs)
        self._verb_bases, self._pair_bases = (np.cumsum([0, *n[:-1]])[:, None] for n in (of_verbs, of_pairs))

    def features(self, entries: NDArray[np.intp]) -> Features:
        counted = self._counters.take(entries).cumsum()
        breaks = self._breaks.take(entries).nonzero()[0]
        cues = self._vocabulary.cues.take(entries)
        verbs = cues.nonzero()[0]
        after = breaks.searchsorted(verbs)
        first, last = breaks.take(after - 1), breaks.take(after)
        quoted = (counted.take(last) - counted.take(first)).view(np.uint8)[5::8] > 0
        kept = (cues.take(verbs) >= np.where(quoted, QUOTING, REPORTING)).nonzero()[0]
        verbs, first, last = verbs.take(kept), first.take(kept), last.take(kept)

        around = entries.take(np.minimum(np.maximum(verbs + _AROUND_VERB[:, None], first), last))
        at_verb, at_first = counted.take(verbs), counted.take(first)
        of_verbs = np.concatenate(
            [
                self._words.take(around),
                self._words.take(entries.take([first + 1, last - 1])),
                self._tags.take(around),
                _counts(counted.take(verbs - 1) - at_first),
                _counts(counted.take(last) - at_verb),
            ]
        )

        is_noun, capital = self._nouns.take(entries), self._capitals.take(entries)
        is_noun[:-1] &= ~(capital[:-1] & capital[1:])  # a name is known by its last word
        is_noun[0] = is_noun[-1] = True
        all_nouns = is_noun.nonzero()[0]
        nouns = all_nouns.take(all_nouns.searchsorted(verbs)[:, None] + _NOUNS, mode="clip")
        possible = (nouns > first[:, None]) & (nouns < last[:, None]) & (nouns != verbs[:, None])
        rows, ranks = possible.nonzero()
        noun, verb = nouns[possible], verbs.take(rows)
        beside = entries.take(noun + _AROUND_NOUN[:, None])
        between = counted.take(np.maximum(noun, verb) - 1) - counted.take(np.minimum(noun, verb))
        of_pairs = np.concatenate(
            [
                self._words.take(beside[1:5]),
                self._tags.take(beside),
                _counts(between) + (noun > verb) * (_MOST + 1),
                _counts(counted.take(noun - 1) - at_first.take(rows)),
                (ranks, _DISTANCES.take(noun - verb + 64, mode="clip")),
            ]
        )
        return Features(verbs, of_verbs + self._verb_bases, nouns, possible, of_pairs + self._pair_bases)


def _counts(packed: NDArray[np.uint64]) -> NDArray[np.uint8]:
    return np.minimum(packed.view(np.uint8), _MOST).reshape(-1, len(_COUNTED)).T


class CueModel:
    """The weights are whole numbers, so the sums are exact and the same on every machine."""

    def __init__(self, arrays: Mapping[str, Any]) -> None:
        self.vocabulary = Vocabulary(arrays)
        self._featuriser = Featuriser(self.vocabulary)
        self._verbs, self._pairs = arrays["verbs"], arrays["pairs"]
        self._places, self._speakers = (arrays[name].astype(np.float64) for name in ("places", "speakers"))
        self._unit = float(arrays["unit"])
        self.endings: dict[bytes, bool] = dict(
            zip(arrays["turns"].tolist(), arrays["ends"].tolist(), strict=True)
        )
        """Whether the content ends at each kind of :func:`spans.turns`."""

    def find(self, texts: Sequence[Words]) -> list[list[Cue]]:
        """The verbs that report speech in each text, in order."""
        found = self._featuriser.features(np.concatenate([words.entries for words in texts]))
        cues: list[list[Cue]] = [[] for _ in texts]
        if not found.of_pairs.size:
            return cues
        verbs = np.add.reduce(self._verbs.take(found.of_verbs, 0), 0, np.int16)
        pairs = np.add.reduce(self._pairs.take(found.of_pairs, 0), 0, np.int16)
        own = len(self._places)
        pairs += verbs[:, own:].take(found.possible.nonzero()[0], 0)
        scores = np.full(found.possible.shape, -np.inf)
        scores[found.possible] = np.maximum(pairs, 0) @ self._speakers
        speakers = found.nouns[np.arange(len(scores)), scores.argmax(1)]

        logits = np.maximum(verbs[:, :own], 0) @ self._places
        odds = np.exp((logits - logits.max(1, keepdims=True)) * self._unit)
        after = odds[:, AFTER:].sum(1)
        reported = after + odds[:, BEFORE]
        sure = (reported > LEAST_CONFIDENCE * (reported + odds[:, NOTHING])) & found.possible.any(1)
        bases = np.cumsum([0, *(len(words.entries) for words in texts)])
        owners = bases.searchsorted(found.verbs, "right") - 1
        own_verbs = found.verbs - bases[owners]
        contents = (own_verbs + 1 + odds[:, AFTER:].argmax(1)) * (after > odds[:, BEFORE])
        rows = np.stack([owners, own_verbs, speakers - bases[owners], contents], 1)[sure]
        for owner, verb, speaker, content in rows.tolist():
            cues[owner].append((verb, speaker, content))
        return cues
