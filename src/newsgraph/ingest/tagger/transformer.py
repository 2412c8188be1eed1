"""A Hugging Face token-classification model as a tagger: `--tagger dslim/bert-base-NER`, or a folder."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import xxhash

from newsgraph.errors import NewsgraphError
from newsgraph.ingest.tagger.naming import SPACY_PREFIX, versioned
from newsgraph.ingest.tagger.spans import LABEL_TYPES, RawSpan, tidy_spans
from newsgraph.ingest.tagger.tokens import passages, unwrap
from newsgraph.language.profiles import ENGLISH
from newsgraph.model import Span

_PASSAGE_CHARACTERS = 1200
_LONGEST_INPUT = 512
_LABEL = re.compile(r"(?:([BIESLU])[-_])?(.*)")
# Models trained on CoNLL have seen only straight quotation marks.
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


class TransformerTagger:
    """Reads passages of a few sentences, and gives each word the label of its first word piece."""

    language: str | None = None

    def __init__(self, model: str) -> None:
        try:
            import torch
            import transformers
        except ImportError as error:
            raise NewsgraphError(
                f"the tagger '{model}' is neither 'builtin' nor '{SPACY_PREFIX}MODEL'. A Hugging Face "
                "model or folder needs, in a clone: pip install '.[transformers]'"
            ) from error
        torch.set_num_threads(1)
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self._model = transformers.AutoModelForTokenClassification.from_pretrained(
                model, trust_remote_code=False
            )
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(model, trust_remote_code=False)
        except (OSError, ValueError) as error:
            raise NewsgraphError(f"cannot load the tagger '{model}': {error}") from error
        self._model.requires_grad_(False)
        self._labels = {number: _parse_label(label) for number, label in self._model.config.id2label.items()}
        if not any(kind for _, kind in self._labels.values()):
            raise NewsgraphError(
                f"the model '{model}' labels no people, organisations or places; "
                f"its labels are {', '.join(self._model.config.id2label.values())}"
            )
        folder = Path(model)
        self.name = versioned(folder.resolve().name if folder.is_dir() else model, _digest(self._model))

    def tag(self, documents: Sequence[Sequence[str]], language: str = ENGLISH) -> list[list[list[Span]]]:
        """Return the names in each field of each document."""
        return [
            [tidy_spans(field, self._names(field), language) for field in map(unwrap, fields)]
            for fields in documents
        ]

    def _names(self, text: str) -> list[RawSpan]:
        names: list[RawSpan] = []
        open_kind = None
        readable = text.translate(_STRAIGHT_QUOTES).encode(errors="replace").decode()
        for start, end, (position, kind) in self._words(readable, 0, _PASSAGE_CHARACTERS):
            if kind and kind == open_kind and (position in "IEL" or start == names[-1][1]):
                names[-1] = (names[-1][0], end, kind)
            elif kind:
                names.append((start, end, kind))
            open_kind = kind
        return names

    def _words(self, text: str, base: int, longest: int) -> Iterator[tuple[int, int, tuple[str, str | None]]]:
        for offset, passage in passages(text, longest):
            encoded = self._tokenizer(passage, return_tensors="pt")
            if encoded["input_ids"].shape[1] > min(self._tokenizer.model_max_length, _LONGEST_INPUT):
                yield from self._words(passage, base + offset, longest // 2)
                continue
            labels = self._model(**encoded).logits[0].argmax(-1).tolist()
            for word in sorted(set(encoded.word_ids()) - {None}):
                start, end = encoded.word_to_chars(word)
                label = self._labels[labels[encoded.word_to_tokens(word).start]]
                yield base + offset + start, base + offset + end, label


def _parse_label(label: str) -> tuple[str, str | None]:
    """Split "B-PER" into its place in the name and our type, which is None for other labels."""
    position, kind = _LABEL.findall(label.upper())[0]
    return position or "I", LABEL_TYPES.get(kind)


def _digest(model: Any) -> str:
    """Hash the weights, since an id or a folder may come to hold another model."""
    digest = xxhash.xxh3_64()
    for weights in model.parameters():
        digest.update(weights.float().numpy().tobytes())
    return digest.hexdigest()[:12]
