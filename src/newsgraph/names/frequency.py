"""How many people share a given name or a surname."""

from __future__ import annotations

from functools import cache, lru_cache
from math import log10
from typing import Literal

from newsgraph.names.folding import CACHED
from newsgraph.names.lexicon import GIVEN_GENDER, sections
from newsgraph.names.parameters import PARAMETERS

RARE = 1e-5
"""The share of a word too rare to be listed."""


@cache
def _shares(role: str) -> dict[str, float]:
    lines = (line.split() for line in sections("frequencies")[role])
    return {word: int(per_million) / 1e6 for per_million, *words in lines for word in words}


def commonness(part: str, role: Literal["given", "surname"]) -> float:
    """The share of people in English-language news who bear a folded word as their given name or surname."""
    return _shares(role).get(part, RARE)


@lru_cache(CACHED)
def is_given_name(word: str) -> bool:
    """Whether a folded word is more often a given name than a surname."""
    least = PARAMETERS.given_name_ratio * commonness(word, "surname")
    return word in GIVEN_GENDER or commonness(word, "given") > least


@cache
def given_names() -> list[str]:
    """Every word of which :func:`is_given_name` holds."""
    return sorted(filter(is_given_name, {*GIVEN_GENDER, *_shares("given")}))


@lru_cache(CACHED)
def log_frequency(word: str) -> float:
    """The log frequency of a folded word in names: 0 if unlisted, and 1 more for ten times the bearers."""
    return log10(max(_shares("given").get(word, RARE), _shares("surname").get(word, RARE), RARE) / RARE)
