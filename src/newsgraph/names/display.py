"""A name as a newspaper would print it."""

from __future__ import annotations

import re
from functools import lru_cache

from newsgraph.names.folding import CACHED
from newsgraph.names.organisations import parse_organisation
from newsgraph.names.people import PARTICLES, parse_person

# The zero-width joiners stay, since some scripts spell with them.
_VISIBLE = str.maketrans("", "", "\u200b\u2060\ufeff")
_LETTERS = re.compile(r"[^\W\d_]+")
_SMALL = frozenset(("of", "the", "and", "for"))


@lru_cache(CACHED)
def display_form(text: str, type: str = "PERSON") -> str:
    """Drop titles and stray punctuation, and calm a name in capitals: "SEN. JOHN MCCAIN'S" is John McCain."""
    text = text.translate(_VISIBLE)
    if type != "PERSON":
        body = parse_organisation(text, type)
        is_shouted = body.text.isupper() and type == "PLACE" and len(body.key) > 4
        return _LETTERS.sub(_recase, body.text) if is_shouted else body.text
    name = parse_person(text)
    printed = name.text or text.strip()
    if not printed.istitle() and not (len(name.words) == 1 and len(printed) <= 3):  # JFK, AOC
        printed = _LETTERS.sub(_recase, printed.upper() if printed.islower() else printed)
    return f"{name.printed_style} {printed}" if name.style else printed


def _recase(match: re.Match[str]) -> str:
    word = match[0]
    lower = word.lower()
    if word.startswith("Mc") and word[2:].isupper():
        return "Mc" + word[2:].capitalize()
    is_initials = len(word) <= 3 and (not match.string.isupper() or not set(lower) & set("aeiouy"))
    is_numeral = (
        match.end() == len(match.string) and match.start() > 0 and lower != "xi" and not lower.strip("ivx")
    )
    if not word.isupper() or is_numeral or (is_initials and word.isascii()):
        return word
    is_inside = match.start() > 0 and match.end() < len(match.string)
    if is_inside and (lower in PARTICLES or lower in _SMALL):
        return lower
    return "Mc" + word[2:].capitalize() if lower.startswith("mc") else word.capitalize()
