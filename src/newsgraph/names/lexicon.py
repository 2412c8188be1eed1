"""The word lists under ``data/``: sections headed ``[name]``, with ``#`` for comments."""

from __future__ import annotations

from functools import cache
from pathlib import Path


@cache
def sections(file: str) -> dict[str, list[str]]:
    """The lines of each section of a data file."""
    found: dict[str, list[str]] = {}
    for line in (Path(__file__).parent / "data" / f"{file}.txt").read_text("utf-8").splitlines():
        if line.startswith("[") and line.endswith("]"):
            lines = found[line[1:-1]] = []
        elif line and not line.startswith("#"):
            lines.append(line)
    return found


def word_set(file: str, *names: str) -> frozenset[str]:
    """All the words of the named sections."""
    return frozenset(word for name in names for line in sections(file)[name] for word in line.split())


def _genders(file: str) -> dict[str, int]:
    return dict.fromkeys(word_set(file, "male"), 1) | dict.fromkeys(word_set(file, "female"), -1)


TITLE_GENDER = _genders("titles")
GIVEN_GENDER = _genders("given_names") | dict.fromkeys(word_set("given_names", "either"), 0)
"""Every common given name: 1 for a man's, -1 for a woman's, 0 for either."""
