"""Hover cards that scraping leaves inside a sentence, with no space between name and headlines."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from newsgraph.ingest.asides.words import CAPITAL

LONGEST_CARD = 600

_LINK = re.compile(r" MORE\b(?! [A-Z]{2})")
_NAME_AGAIN = re.compile(
    rf"\b({CAPITAL}[\w'’-]{{1,30}}?)(?:,? [JS]r\.| I+)?(?: |(?<=[a-z]{{4}})(?={CAPITAL}))"
    rf"(?=((?:(?:{CAPITAL}|\()\S{{0,24}} |[a-z]{{2,3}} ){{1,5}}?\1)(?![a-z]))"
)


class Glued(NamedTuple):
    """Where a card's full name starts, where its headlines start, and where the sentence goes on."""

    start: int
    headlines: int
    end: int


def find_glued(text: str) -> list[Glued]:
    """The cards of a text, as in "Sen. Ana Roe Ana Maria RoeSenate passes budget MORE said"."""
    cards: list[Glued] = []
    earliest = 0
    for link in _LINK.finditer(text):
        earliest = max(earliest, link.start() - LONGEST_CARD)
        earliest = max(earliest, text.rfind("\n", earliest, link.start()))
        card = None
        for again in _NAME_AGAIN.finditer(text, earliest, link.start()):
            # A given name comes again too; the card follows the last word of the name.
            if card and (again.start() > card.end() + len("van ") or text[card.end(2)] != " "):
                break
            card = again
        if card:
            cards.append(Glued(card.end(), card.end(2), link.end()))
        earliest = link.end()
    return cards


def without_glued(text: str, glued: Sequence[Glued]) -> str:
    """The text with its cards blanked, so that every offset holds."""
    parts: list[str] = []
    at = 0
    for start, _, end in glued:
        parts += (text[at:start], " " * (end - start))
        at = end
    return "".join([*parts, text[at:]])
