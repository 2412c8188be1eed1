"""Make any tagger's spans hold the name and nothing else."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import pairwise

from newsgraph.ingest.tagger.glued_names import glue_points
from newsgraph.language.profiles import ENGLISH, Profile, profile
from newsgraph.model import Span
from newsgraph.names import fold, parse_person
from newsgraph.names.people import PARTICLES, ROLES

RawSpan = tuple[int, int, str]

LONGEST_NAME = 150

LABEL_TYPES = {
    **dict.fromkeys(["PERSON", "PER"], "PERSON"),
    **dict.fromkeys(["ORG", "ORGANIZATION", "ORGANISATION"], "ORG"),
    **dict.fromkeys(["PLACE", "LOC", "LOCATION", "GPE", "FAC"], "PLACE"),
}
"""Our type for each label that other taggers and data sets commonly use."""

_SHORTENED_PLACE = re.compile(r"\b[A-Z][a-z]{1,4}\.$")
_SECOND_SURNAME = re.compile(r"-[A-Z][^\W\dA-Z_]{2,}\b")
_AFTER_DIGITS = re.compile(r"(?<=\d)[a-z]{1,4}\b")
_AGE = re.compile(r"\W\d+$")
_PLAIN = re.compile(r"[A-Z][a-z]+(?: [A-Z][a-z]+)*")


class _Words:
    """What a language's file says is no part of a name, or no name on its own."""

    def __init__(self, language: Profile) -> None:
        links = " ".join(language.patterns("linking")).split()
        # "van Dalen" keeps its first word, and "van Ajax" does not.
        self.leading = {
            is_person: re.compile(rf"(?>(?:[\W_]+|(?:{'|'.join(words)})(?:\s|$)|s\s)*)")
            for is_person in (False, True)
            if (words := [word for word in links if not is_person or word not in PARTICLES] or ["(?!)"])
        }
        self.trailing = re.compile(rf"(?:\s?['’´`][sS]|\s(?:{'|'.join(links) or '(?!)'}))$")
        shortened = "|".join(["[A-Z]", *" ".join(language.patterns("name_endings")).split()])
        self.whole_ending = re.compile(rf"(?:[^\W_]|[\u0300-\u036f]|\b(?:{shortened})\.)$")
        self.nobody = re.compile(rf"(?i)(?:\w\. ?)+\w?|{language.either('address')}")
        self.generic = frozenset(language.words("generic"))


@cache
def _words_of(language: str) -> _Words:
    return _Words(profile(language))


def tidy_spans(text: str, spans: Iterable[RawSpan], language: str = ENGLISH) -> list[Span]:
    """Trim titles, possessives and punctuation; part names that were glued or lie on two lines."""
    return [
        Span(start + left, start + right, kind)
        for start, end, kind in _completed(text, list(spans))
        if end - start <= LONGEST_NAME
        for left, right in _names_within(text[start:end], kind, language)
        if kind != "PERSON" or not _ends_a_compound(text, start + left, start + right)
    ]


def _completed(text: str, spans: list[RawSpan]) -> Iterator[RawSpan]:
    """A full name that stops at a hyphen takes in the capitalised word after it, if no name has.

    A team's name does not stop at the digits of "76ers".
    """
    starts = {start for start, _, _ in spans}
    for start, end, kind in spans:
        rest = (_SECOND_SURNAME if kind == "PERSON" else _AFTER_DIGITS).match(text, end)
        yield start, rest.end() if rest and end + 1 not in starts and " " in text[start:end] else end, kind


def _ends_a_compound(text: str, start: int, end: int) -> bool:
    """A lone word glued to the one before, like the end of a brand or a hashtag, is nobody's name."""
    return text[start - 1 : start].islower() and text[start:end].isalpha()


@lru_cache(maxsize=1 << 16)
def _names_within(surface: str, kind: str, language: str) -> tuple[tuple[int, int], ...]:
    words = _words_of(language)
    if plain := _PLAIN.fullmatch(surface, surface.startswith(" ")):  # most are, and need no trimming
        parts = [(plain.start() + (_title_length(plain[0]) if kind == "PERSON" else 0), plain.end())]
    else:
        parts = list(_trimmed_parts(surface, kind, words))
    return tuple(
        (start, end)
        for start, end in parts
        if any(map(str.isalpha, name := surface[start:end]))
        and not (words.nobody.fullmatch(name) if kind == "PERSON" else name.lower() in words.generic)
    )


def _trimmed_parts(surface: str, kind: str, words: _Words) -> Iterator[tuple[int, int]]:
    cuts = [match.start() for match in re.finditer("\n", surface)]
    if kind == "PERSON":
        cuts += glue_points(surface)
    for start, end in pairwise([0, *sorted(cuts), len(surface)]):
        start, end = _trim(surface, start, end, kind, words)
        if kind == "PERSON":
            start += _title_length(surface[start:end])
            end = _trim(surface, start, start + len(_AGE.sub("", surface[start:end])), kind, words)[1]
        yield start, end


def _trim(surface: str, start: int, end: int, kind: str, words: _Words) -> tuple[int, int]:
    if leading := words.leading[kind == "PERSON"].match(surface, start, end):
        start = leading.end()
    while start < end:
        name = surface[start:end]
        if trailing := words.trailing.search(name):
            end -= len(trailing[0])
        elif (
            name[-1].isalnum()
            or words.whole_ending.search(name)
            or (kind == "PLACE" and _SHORTENED_PLACE.search(name))
        ):
            break
        else:
            end -= 1
    return start, end


def _title_length(name: str) -> int:
    """Count the characters of titles before a name. A title that may be a name stays: "Sheikh Hasina"."""
    if name.isalpha() and fold(name) in ROLES:
        return len(name)
    if " " not in name:
        return 0
    person = parse_person(name)
    if not person.titles or (len(person.core) < 2 and person.titles[-1] not in ROLES):
        return 0
    first_word = re.search(rf"(?<!\w){re.escape(person.text.partition(' ')[0])}(?!\w)", name)
    return first_word.start() if first_word else 0
