"""A sentence as a string with one letter for each word's class, so that phrases are regular expressions.

    P O L  a person, an organisation, a place      d  a, an, the         o  of              W  who
    N      the adjective of a place                h  its, their         a  at, with, for   b  is, became, as
    R      a role noun                             g  his, her           i  in, on, to      s  's
    M      a word that modifies roles              z  a participle       y  "-based"        n  a number
    X      former                                  C  other capitalised  w  other words     . , & ( ) -

The role nouns, modifiers and adjectives are learned from unlabelled news: see ``training/roles``.
"""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from newsgraph.model import Span
from newsgraph.names.lexicon import sections, word_set

LEXICON = Path(__file__).with_name("lexicon.json")
CACHED_TOKENS = 200_000

TOKEN = re.compile(
    r"""\s*+(?:
        (?:[Ee]x|[Tt]hen)- | [A-Z][a-z]{1,3}\.(?=\ $|\ [A-Z])
      | \w++(?>(?:[-.&/]\w++)*) | -[a-z]++ | ['’]s\b | \S
    )""",
    re.VERBOSE,
)
Chains = Mapping[int, tuple[int, str]]
"""The number and name of the chain of each span in a field, by the span's start."""


def listed(section: str) -> dict[str, str]:
    """The words of a section whose lines each open with a label, with their labels."""
    return {word: line.split()[0] for line in sections("roles")[section] for word in line.split()[1:]}


_CLASS_OF_WORD = listed("classes")
_PORTFOLIOS = word_set("titles", "portfolio")
_CLASS_OF_TYPE = {"PERSON": "P", "ORG": "O", "PLACE": "L"}


class Lexicon(dict[str, str]):
    """The class of each token, with the white space before it, worked out when it is first met."""

    def __init__(
        self,
        roles: Sequence[str],
        modifiers: Sequence[str],
        adjectives: dict[str, str],
        links: dict[str, float],
    ) -> None:
        super().__init__()
        self.roles, self.modifiers = word_set("roles", "nouns").union(roles), frozenset(modifiers)
        self.adjectives = adjectives
        """The place that each adjective stands for."""
        self.links = links
        """The weight of each feature in `links`."""

    def __missing__(self, token: str) -> str:
        if len(self) > CACHED_TOKENS:
            self.clear()
        self[token] = letter = self._classify(token.lstrip())
        return letter

    def _classify(self, word: str) -> str:
        lower = word.lower().rstrip(".")
        if letter := _CLASS_OF_WORD.get(lower):
            return letter
        if not word[0].isalpha():
            return "n" if word[0].isdigit() else "y" if word[0] == "-" else "."
        if word in self.adjectives:
            return "N"
        first, *rest = lower.split("-")
        if lower in self.roles or (
            rest and (rest[-1] in self.roles or (first in self.roles and rest[-1] == "elect"))
        ):
            return "R"
        if lower in self.modifiers or lower in _PORTFOLIOS:
            return "M"
        return "C" if word[0].isupper() else "z" if word.endswith(("ing", "based")) else "w"


@cache
def load_lexicon() -> Lexicon:
    return Lexicon(**json.loads(LEXICON.read_text("utf-8")))


class Sentence(NamedTuple):
    """Tokens keep the white space before them, and each name is one token."""

    tokens: list[str]
    classes: str
    names: dict[int, Span]
    """The span of each token that is a name."""

    def text(self, start: int, end: int) -> str:
        return " ".join("".join(self.tokens[start:end]).split())


def classify(text: str, start: int, end: int, spans: Sequence[Span], lexicon: Lexicon) -> Sentence:
    """The sentence from `start` to `end`, which holds these spans."""
    tokens: list[str] = []
    classes: list[str] = []
    names = {}
    letter = lexicon.__getitem__
    for span in spans:
        words = TOKEN.findall(text, start, span.start)
        tokens += words
        classes += map(letter, words)
        names[len(tokens)] = span
        start = span.end
        tokens.append(text[span.start - (text[span.start - 1 : span.start] == " ") : start])
        classes.append(_CLASS_OF_TYPE[span.type])
    words = TOKEN.findall(text, start, end)
    return Sentence(tokens + words, "".join([*classes, *map(letter, words), "."]), names)
