"""Turn the teacher's output into training examples in our own conventions."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from pathlib import Path

from newsgraph.ingest.tagger.spans import LABEL_TYPES, RawSpan, glue_points, tidy_spans

Piece = tuple[str, str]
"""A stretch of text and its class. A passage is a list of them, an example a list of passages."""
Passage = list[Piece]
Example = list[Passage]

CLASS_OF_LABEL = LABEL_TYPES | dict.fromkeys(
    ["NORP", "WORK_OF_ART", "EVENT", "PRODUCT", "LAW", "LANGUAGE"], "OTHER"
)
MID_SENTENCE = re.compile(r"[a-z,] $")


def read_examples(paths: Iterable[Path]) -> list[Example]:
    examples = []
    for path in paths:
        with path.open(encoding="utf-8") as lines:
            for line in lines:
                passages = json.loads(line)["passages"]
                if kept := [_pieces(text, spans) for text, spans in passages if not _has_glue(text, spans)]:
                    examples.append(kept)
    return examples


def _has_glue(text: str, spans: list[RawSpan]) -> bool:
    """The teacher cannot put a boundary inside "SmithJohn", so what it says there is not to be learned."""
    return any(label == "PERSON" and glue_points(text[start:end]) for start, end, label in spans)


def _pieces(text: str, spans: list[RawSpan]) -> Passage:
    named = []
    for start, end, label in spans:
        # "The" is part of a name only where its capital says so: "told The Hill".
        if text.startswith("The ", start) and not MID_SENTENCE.search(text, max(start - 2, 0), start):
            start += len("The ")
        if label in CLASS_OF_LABEL:
            named.append((start, end, CLASS_OF_LABEL[label]))
    pieces = []
    done = 0
    for start, end, kind in tidy_spans(text, named):
        pieces += [(text[done:start], "NONE"), (text[start:end], kind)]
        done = end
    return [*pieces, (text[done:], "NONE")]
