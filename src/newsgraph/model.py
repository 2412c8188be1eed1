"""The vocabulary that every layer shares."""

from __future__ import annotations

from typing import Final, NamedTuple

TYPES: Final = ("PERSON", "ORG", "PLACE")
"""The kinds of name. Packed records hold a position in this tuple."""

FIELDS: Final = ("title", "text")
"""The parts of an article that are read. Packed records hold a position in this tuple."""


class Span(NamedTuple):
    """A name in a text: character offsets, the end excluded, and one of :data:`TYPES`."""

    start: int
    end: int
    type: str
