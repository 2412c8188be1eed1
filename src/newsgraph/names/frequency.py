"""How many people share a given name or a surname."""

from __future__ import annotations

from functools import cache
from typing import Literal

from newsgraph.names.lexicon import sections

RARE = 1e-5
"""The share of a word too rare to be listed."""


@cache
def _shares(role: str) -> dict[str, float]:
    lines = (line.split() for line in sections("commonness")[role])
    return {word: int(per_million) / 1e6 for per_million, *words in lines for word in words}


def commonness(part: str, role: Literal["given", "surname"]) -> float:
    """The share of people in English-language news who bear a folded word as their given name or surname."""
    return _shares(role).get(part, RARE)
