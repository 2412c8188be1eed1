"""Turn the teacher's output into training examples in our own conventions."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from pathlib import Path

from newsgraph.ingest.tagger.spans import LABEL_TYPES, tidy_spans

Piece = tuple[str, str]
"""A stretch of text and its class. A passage is a list of them, an example a list of passages."""
Passage = list[Piece]
Example = list[Passage]

OTHER_NAMES = {"NORP", "WORK_OF_ART", "EVENT", "PRODUCT", "LAW", "LANGUAGE", "MISC"}
# The teacher cannot see a boundary inside "SmithJohn", so what it says there is not to be learned.
GLUED = re.compile(r"[a-z]{3}(?<!Mac)(?<!Fitz)(?<!Van)(?<!Del)[A-Z]")


def read_examples(paths: Iterable[Path]) -> list[Example]:
    examples = []
    for path in paths:
        with path.open(encoding="utf-8") as lines:
            for line in lines:
                passages = [_pieces(text, spans) for text, spans in json.loads(line)["passages"]]
                if kept := [passage for passage in passages if not _has_glued_person(passage)]:
                    examples.append(kept)
    return examples


def _has_glued_person(passage: Passage) -> bool:
    return any(kind == "GLUED" for _, kind in passage)


def _pieces(text: str, spans: list[tuple[int, int, str]]) -> Passage:
    named = [
        (
            start,
            end,
            "GLUED"
            if label == "PERSON" and GLUED.search(text, start, end)
            else LABEL_TYPES.get(label, "OTHER"),
        )
        for start, end, label in spans
        if label in LABEL_TYPES or label in OTHER_NAMES
    ]
    pieces = []
    done = 0
    for start, end, kind in tidy_spans(text, named):
        pieces += [(text[done:start], "NONE"), (text[start:end], kind)]
        done = end
    return [*pieces, (text[done:], "NONE")]
