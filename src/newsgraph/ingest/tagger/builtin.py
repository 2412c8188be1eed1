"""The shipped tagger: a small int8 network that runs only at the tokens that could be in a name."""

from __future__ import annotations

import json
import threading
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain, groupby, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from newsgraph.ingest.tagger.inputs import REACH, Inputs, lay_out
from newsgraph.ingest.tagger.naming import builtin_name
from newsgraph.ingest.tagger.spans import RawSpan, tidy_spans
from newsgraph.ingest.tagger.tokens import PASSAGE_CHARACTERS, TOKEN, passages, unwrap
from newsgraph.ingest.tagger.vocabulary import Vocabulary
from newsgraph.language.profiles import ENGLISH
from newsgraph.model import TYPES, Span

CLASSES = (*TYPES, "OTHER", "NONE")
"""The network's outputs. OTHER is a name of another kind, such as a nationality or a film."""

JOIN_THRESHOLD = 0.4
LEAST_CONFIDENCE = 0.5

UNSIGNED_ZERO = 128
"""The network takes word vectors as unsigned bytes, with this for zero."""

CACHED_TOKENS = 220_000
_GROUP_CHARACTERS = 400_000
"""So much text is laid out and decoded at once."""
_CAPACITY = CACHED_TOKENS + _GROUP_CHARACTERS + PASSAGE_CHARACTERS
_PADDING = [""] * REACH
_FIELD_BREAK = "\n\n"


class Guesses(NamedTuple):
    """Runs of candidate tokens: offsets, a position in `CLASSES`, and the confidence in both."""

    starts: NDArray[np.intp]
    ends: NDArray[np.intp]
    classes: NDArray[np.intp]
    confidence: NDArray[np.floating]


class BuiltinTagger:
    """Tags with the model in `folder`, each document on its own and in passages of bounded size."""

    language: str | None = None

    def __init__(self, folder: Path) -> None:
        self.name = builtin_name(folder)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._network = onnxruntime.InferenceSession(
            str(folder / "network.onnx"), options, providers=["CPUExecutionProvider"]
        )
        with np.load(folder / "words.npz") as arrays:
            self._keys, self._lexicon, self._features = (
                arrays[name] for name in ("keys", "lexicon", "features")
            )
            self._inner = json.loads(arrays["inner"].item()) if "inner" in arrays else {}
        self._vectors = np.zeros((_CAPACITY, self._lexicon.shape[1] + self._features.shape[1]), np.uint8)
        self._forget_tokens()
        self._lock = threading.Lock()

    def tag(self, documents: Sequence[Sequence[str]], language: str = ENGLISH) -> list[list[list[Span]]]:
        """Return the names in each field of each document. A document's fields are read together."""
        documents = [[unwrap(field) for field in fields] for fields in documents]
        texts = ["".join([field + _FIELD_BREAK for field in fields]) for fields in documents]
        bases = np.cumsum([0, *(len(field) + len(_FIELD_BREAK) for fields in documents for field in fields)])
        # Each passage, with its offset in all the texts end to end.
        cut = [
            (base + offset, passage)
            for base, text in zip(accumulate(map(len, texts), initial=0), texts, strict=False)
            for offset, passage in passages(text.removesuffix(_FIELD_BREAK))
        ]
        found: list[list[RawSpan]] = [[] for _ in bases]
        for _, group in groupby(cut, lambda placed: placed[0] // _GROUP_CHARACTERS):
            offsets, together = zip(*group, strict=True)
            with self._lock:
                starts, ends, classes, confidence = self.guess(*together, offsets=offsets)
            names = (classes < len(TYPES)) & (confidence > LEAST_CONFIDENCE)
            # A field's first token starts in the break before it, so the end says where a name lies.
            owners = bases.searchsorted(ends[names]) - 1
            rows = (
                owners,
                (starts[names] - bases[owners]).clip(0),
                ends[names] - bases[owners],
                classes[names],
            )
            for owner, start, end, kind in zip(*(row.tolist() for row in rows), strict=True):
                found[owner].append((start, end, TYPES[kind]))
        spans = iter(found)
        return [[tidy_spans(field, next(spans), language) for field in fields] for fields in documents]

    def guess(self, *texts: str, offsets: Sequence[int] = (0,)) -> Guesses:
        """Return the predictions for passages at these offsets, doubtful ones too. Not thread-safe."""
        numbers = self._number(chain.from_iterable(TOKEN.findall(text) + _PADDING for text in texts))
        inputs = lay_out(numbers, self._vocabulary)
        if not len(inputs.positions):
            return Guesses(inputs.positions, inputs.positions, inputs.positions, np.zeros(0, np.float32))
        lasts = np.flatnonzero(numbers == 0)[REACH - 1 :: REACH]
        lengths = self._vocabulary.lengths[numbers].astype(np.intp)
        lengths[lasts[:-1]] = np.diff(offsets) - [len(text) for text in texts[:-1]]
        bounds = np.concatenate([offsets[:1], lengths]).cumsum()
        # The network scales its numbers to all that it is given, so each passage has a run of its own.
        cuts = pairwise([0, *inputs.positions.searchsorted(lasts).tolist()])
        outputs = [self._run(inputs, slice(first, stop)) for first, stop in cuts if first < stop]
        return _decode(inputs, bounds, *map(np.concatenate, zip(*outputs, strict=True)))

    def _forget_tokens(self) -> None:
        self._vocabulary = Vocabulary(self._keys, _CAPACITY, self._inner)
        self._known: int = 0

    def _number(self, tokens: Iterable[str]) -> NDArray[np.intp]:
        """Number the tokens, and work out the vectors of those not met before."""
        if len(self._vocabulary) > CACHED_TOKENS:
            self._forget_tokens()
        numbers = self._vocabulary.number(tokens)
        new = slice(self._known, len(self._vocabulary))
        # Whole numbers add exactly, so a vector is the same whichever passage first had the token.
        spelling = self._features.take(self._vocabulary.features[new].T, 0).sum(axis=0, dtype=np.int16)
        self._vectors[new] = UNSIGNED_ZERO + np.hstack(
            [self._lexicon[self._vocabulary.entries[new]], spelling.clip(-127, 127)]
        )
        self._known = new.stop
        return numbers

    def _run(self, inputs: Inputs, rows: slice) -> list[NDArray[np.float32]]:
        groups = inputs.groups[rows]
        feed = {
            "windows": self._vectors.take(inputs.windows[rows], axis=0).reshape(len(groups), -1),
            "groups": np.sort(groups).searchsorted(groups),
            "follows": inputs.follows[rows, None].astype(np.float32),
        }
        outputs: list[NDArray[np.float32]] = self._network.run(None, feed)
        return outputs


def _decode(
    inputs: Inputs, bounds: NDArray[np.intp], classes: NDArray[np.float32], joins: NDArray[np.float32]
) -> Guesses:
    """Cut the candidates into runs, and give each run the class that its tokens favour together.

    `joins` is each candidate's probability of continuing the one before, which is at most that of being in
    a name, and `bounds` the offsets between tokens. Deciding extent and class apart means that a name cannot
    change type halfway.
    """
    join = np.minimum(joins[:, 0] * inputs.follows, 1 - classes[:, CLASSES.index("NONE")])
    joined = join > JOIN_THRESHOLD
    first = np.flatnonzero(~joined)
    after = np.append(first[1:], len(join))
    totals = np.add.reduceat(classes, first)
    certainty = np.append(np.where(joined, join, 1 - join), np.float32(1))
    extent = np.multiply.reduceat(certainty, first) * certainty[after]
    # Doubt whether a title belongs to a name should not cost the name, so it weighs less than doubt of class.
    confidence = np.sqrt(extent) * totals.max(axis=1) / (after - first)
    starts, ends = bounds[inputs.positions[first]], bounds[inputs.positions[after - 1] + 1]
    return Guesses(starts, ends, totals.argmax(axis=1), confidence)
