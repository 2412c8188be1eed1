"""The result of coreference."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from newsgraph.ingest.coreference.parameters import PARAMETERS
from newsgraph.model import Gender

Mention = tuple[int, int, int]
"""A field's position, then the start and end within it."""


class Chain(NamedTuple):
    """The mentions of one person, organisation or place in one article."""

    type: str
    name: str
    """The best full form printed, without titles (but "Pope Francis")."""
    gender: Gender
    mentions: list[Mention]
    """In reading order."""
    country: str = ""
    """Whose a public body is, or probably is."""


def body_start(fields: Sequence[str]) -> tuple[int, int]:
    """The field and offset past any headline that opens the body. Headlines shorten names at once."""
    end = fields[-1].find("\n", 0, PARAMETERS.headline_length)
    return len(fields) - 1, end if end > 0 and fields[-1][end - 1].isalnum() else -1
