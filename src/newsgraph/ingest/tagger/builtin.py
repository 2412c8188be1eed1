"""The shipped tagger: a small int8 network that runs only at the tokens that could be in a name."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from newsgraph.ingest.tagger import builtin_name
from newsgraph.ingest.tagger.inputs import Inputs, lay_out
from newsgraph.ingest.tagger.spans import RawSpan, tidy_spans
from newsgraph.ingest.tagger.tokens import PASSAGE_CHARACTERS, TOKEN, passages, unwrap
from newsgraph.ingest.tagger.words import Vocabulary
from newsgraph.model import TYPES, Span

CLASSES = (*TYPES, "OTHER", "NONE")
"""The network's outputs. OTHER is a name of another kind, such as a nationality or a film."""

CACHED_TOKENS = 250_000
_FIELD_BREAK = "\n\n"


class BuiltinTagger:
    """Tags with the model in `folder`, each document on its own and in passages of bounded size."""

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
        self._vectors = np.zeros((CACHED_TOKENS, self._lexicon.shape[1] + self._features.shape[1]), np.int8)
        self._forget_tokens()
        self._lock = threading.Lock()

    def tag(self, documents: Sequence[Sequence[str]]) -> list[list[list[Span]]]:
        """Return the names in each field of each document. A document's fields are read together."""
        with self._lock:
            return [self._tag_document([unwrap(field) for field in fields]) for fields in documents]

    def _tag_document(self, fields: Sequence[str]) -> list[list[Span]]:
        found: list[RawSpan] = []
        for offset, passage in passages(_FIELD_BREAK.join(fields)):
            found += self._tag_passage(passage, offset)
        result = []
        base = 0
        for field in fields:
            limit = base + len(field)
            own = [(start - base, end - base, kind) for start, end, kind in found if base < end <= limit]
            result.append(tidy_spans(field, [(max(start, 0), end, kind) for start, end, kind in own]))
            base = limit + len(_FIELD_BREAK)
        return result

    def _tag_passage(self, passage: str, offset: int) -> Iterator[RawSpan]:
        numbers = self._number(TOKEN.findall(passage))
        inputs = lay_out(numbers, self._vocabulary)
        if not len(inputs.positions):
            return iter(())
        first, last, kinds = _decode(inputs, *self._run(inputs))
        bounds = np.append(offset, self._vocabulary.lengths[numbers]).cumsum()
        return zip(
            bounds[first].tolist(),
            bounds[last + 1].tolist(),
            [TYPES[kind] for kind in kinds.tolist()],
            strict=True,
        )

    def _number(self, tokens: list[str]) -> NDArray[np.intp]:
        """Number the tokens, and work out the vectors of those not met before."""
        if len(self._vocabulary) + PASSAGE_CHARACTERS > CACHED_TOKENS:
            self._forget_tokens()
        numbers = self._vocabulary.number(tokens)
        new = slice(self._known, len(self._vocabulary))
        # Whole numbers add exactly, so a vector is the same whichever passage first had the token.
        spelling = self._features[self._vocabulary.features[new]].sum(axis=1, dtype=np.int16)
        self._vectors[new] = np.hstack(
            [self._lexicon[self._vocabulary.entries[new]], spelling.clip(-127, 127)]
        )
        self._known = new.stop
        return numbers

    def _forget_tokens(self) -> None:
        self._vocabulary = Vocabulary(self._keys, CACHED_TOKENS)
        self._known = 0

    def _run(self, inputs: Inputs) -> list[NDArray[np.float32]]:
        feed = {
            "windows": self._vectors.take(inputs.windows, axis=0).reshape(len(inputs.windows), -1),
            "groups": inputs.groups,
            "follows": inputs.follows.astype(np.float32)[:, None],
        }
        outputs: list[NDArray[np.float32]] = self._network.run(None, feed)
        return outputs


def _decode(
    inputs: Inputs, classes: NDArray[np.float32], joins: NDArray[np.float32]
) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
    """Return each name's first token, last token and class.

    The network says whether a token continues the one before. Each run of joined tokens then takes
    the class that its tokens favour together, so a name cannot change type halfway.
    """
    starts = np.flatnonzero(~(inputs.follows & (joins[:, 0] > 0)))
    ends = np.append(starts[1:], len(joins)) - 1
    kinds = np.add.reduceat(classes, starts).argmax(axis=1)
    names = kinds < len(TYPES)
    return inputs.positions[starts[names]], inputs.positions[ends[names]], kinds[names]
