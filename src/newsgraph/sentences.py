"""Where paragraphs and sentences start. Mentions are numbered by these, and evidence is cut by them."""

from __future__ import annotations

import re
from itertools import groupby

from newsgraph.language.profiles import everywhere

_ABBREVIATIONS = sorted({word for line in everywhere("abbreviations") for word in line.split()}, key=len)
_AFTER_NO_ABBREVIATION = r"(?<!\b[A-Z]\.)(?<![ap]\.m\.)" + "".join(
    rf"(?<!\b(?:{'|'.join(sorted(words))})\.)" for _, words in groupby(_ABBREVIATIONS, len)
)
_ORDINAL = rf"(?<=\d\.)(?<!\d\d\d\.) (?:{'|'.join(everywhere('after_ordinal')).replace(' ', '|')})\b"
_BEFORE_A_START = r"""["”’')\]]*\s+(?=["“‘'(\[]?[A-ZÀ-ÞĀ-ž])"""
# Each pattern opens with one fixed character, which the regex engine finds far faster than one of a set.
_STOPS = (
    re.compile(rf"\.(?={_BEFORE_A_START}){_AFTER_NO_ABBREVIATION}(?!{_ORDINAL}){_BEFORE_A_START}"),
    re.compile(rf"\?{_BEFORE_A_START}"),
    re.compile(rf"!{_BEFORE_A_START}"),
)
_BREAK = re.compile(r"""\n(?:[^\S\n]*\n|(?<=[.?!:"”’)]\n)|(?<=[.?!:"”’)]\r\n))\s*(?=\S)""")


def paragraph_starts(text: str) -> list[int]:
    """Offsets in rising order, from 0. A line break inside a sentence, as in wrapped text, starts none."""
    first = len(text) - len(text.lstrip())
    return [0, *(match.end() for match in _BREAK.finditer(text, first))]


def sentence_starts(text: str, paragraphs: list[int] | None = None) -> list[int]:
    """Offsets in rising order, from 0. Every paragraph starts a sentence; "Gov." and initials end none."""
    starts = set(paragraphs or paragraph_starts(text))
    for stop in _STOPS:
        starts.update([match.end() for match in stop.finditer(text)])
    return sorted(starts)
