"""Make any tagger's spans hold the name and nothing else."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from newsgraph.model import Span

RawSpan = tuple[int, int, str]

LONGEST_NAME = 150

LABEL_TYPES = {
    **dict.fromkeys(["PERSON", "PER"], "PERSON"),
    **dict.fromkeys(["ORG", "ORGANIZATION", "ORGANISATION"], "ORG"),
    **dict.fromkeys(["PLACE", "LOC", "LOCATION", "GPE", "FAC"], "PLACE"),
}
"""Our type for each label that other taggers and data sets commonly use."""

_LEADING = re.compile(r"(?:[\W_]+|(?:the|of|and|for|to|at|in|on|s)\s)*+")
_POSSESSIVE_OR_LINK = re.compile(r"(?:\s?['’´`][sS]|\s(?:the|of|and|for|to|at|in|on))$")
_ABBREVIATION = re.compile(r"(?:\b[A-Z]|\b(?:[JS]r|[JS]nr|Inc|Corp|Co|Ltd|Bros|St))\.$")
_STATE = re.compile(r"\b[A-Z][a-z]{1,4}\.$")
_GLUE = re.compile(r"(?<=[^\W\dA-Z_]{2})(?<!Mac)(?<!Fitz)(?<!Van)(?<!Del)(?=[A-Z][a-z])|\s*[\n/|;]\s*\n?")


def tidy_spans(text: str, spans: Iterable[RawSpan]) -> list[Span]:
    """Trim articles, possessives and punctuation, and part people's names that were glued together."""
    return [
        Span(start + left, start + right, kind)
        for start, end, kind in spans
        if end - start <= LONGEST_NAME
        for left, right in _names_within(text[start:end], kind)
    ]


@lru_cache(maxsize=1 << 16)
def _names_within(surface: str, kind: str) -> tuple[tuple[int, int], ...]:
    cuts = [match.start() for match in _GLUE.finditer(surface) if not match[0]] if kind == "PERSON" else []
    parts = [
        _trim(surface, start, end, kind) for start, end in zip([0, *cuts], [*cuts, len(surface)], strict=True)
    ]
    return tuple((start, end) for start, end in parts if any(map(str.isalpha, surface[start:end])))


def _trim(surface: str, start: int, end: int, kind: str) -> tuple[int, int]:
    if leading := _LEADING.match(surface, start, end):
        start = leading.end()
    while start < end:
        name = surface[start:end]
        if trailing := _POSSESSIVE_OR_LINK.search(name):
            end -= len(trailing[0])
        elif name[-1].isalnum() or "\u0300" <= name[-1] <= "\u036f" or _ABBREVIATION.search(name) or (kind == "PLACE" and _STATE.search(name)):
            break
        else:
            end -= 1
    return start, end
