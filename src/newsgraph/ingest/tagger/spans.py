"""Make any tagger's spans hold the name and nothing else."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from newsgraph.ingest.tagger.glued_names import glue_points
from newsgraph.model import Span
from newsgraph.names import parse_person
from newsgraph.names.people import ROLES

RawSpan = tuple[int, int, str]

LONGEST_NAME = 150

LABEL_TYPES = {
    **dict.fromkeys(["PERSON", "PER"], "PERSON"),
    **dict.fromkeys(["ORG", "ORGANIZATION", "ORGANISATION"], "ORG"),
    **dict.fromkeys(["PLACE", "LOC", "LOCATION", "GPE", "FAC"], "PLACE"),
}
"""Our type for each label that other taggers and data sets commonly use."""

_LINK = r"(?:the|of|and|for|to|at|in|on)"
_LEADING = re.compile(rf"(?:[\W_]+|{_LINK}(?:\s|$)|s\s)*+")
_POSSESSIVE_OR_LINK = re.compile(rf"(?:\s?['’´`][sS]|\s{_LINK})$")
_WHOLE_ENDING = re.compile(r"(?:[^\W_]|[\u0300-\u036f]|\b(?:[A-Z]|[JS]n?r|Inc|Corp|Co|Ltd|Bros)\.)$")
_SHORTENED_PLACE = re.compile(r"\b[A-Z][a-z]{1,4}\.$")
_SECOND_SURNAME = re.compile(r"-[A-Z][^\W\dA-Z_]{2,}\b")
_AGE = re.compile(r"\W\d+$")
# Bare initials, and the words by which people are addressed or referred to.
_NOBODY = re.compile(
    r"(?i)(?:\w\. ?)+\w?|dad(?:dy)?|m[ou]m(?:my)?|grand[mp]a|granny|mother|father|sir|madam|messrs"
    r"|hi|hey|hello|i|me|you|him|her|his|she|we|they|them"
)
# Standing alone, these point back at some organisation or place; as names they would join every such one.
_GENERIC = re.compile(
    r"(?i)administration|agency|assembly|association|authority|bank|board|bureau|cabinet|cent(?:er|re)|city"
    r"|commission|committee|company|council|county|court|department|government|group|institute|kingdom"
    r"|ministry|office|opposition|party|police|province|republic|school|state|union|university"
)


def tidy_spans(text: str, spans: Iterable[RawSpan], language: str = "en") -> list[Span]:
    """Trim titles, possessives and punctuation; part names that were glued or lie on two lines."""
    return [
        Span(start + left, start + right, kind)
        for start, end, kind in _with_double_surnames(text, list(spans))
        if end - start <= LONGEST_NAME
        for left, right in _names_within(text[start:end], kind)
        if kind != "PERSON" or not _ends_a_compound(text, start + left, start + right)
    ]


def _with_double_surnames(text: str, spans: list[RawSpan]) -> Iterator[RawSpan]:
    """A full name that stops at a hyphen takes in the capitalised word after it, if no name has."""
    starts = {start for start, _, _ in spans}
    for start, end, kind in spans:
        rest = kind == "PERSON" and _SECOND_SURNAME.match(text, end)
        yield start, rest.end() if rest and end + 1 not in starts and " " in text[start:end] else end, kind


def _ends_a_compound(text: str, start: int, end: int) -> bool:
    """A lone word glued to the one before, like the end of a brand or a hashtag, is nobody's name."""
    return text[start - 1 : start].islower() and text[start:end].isalpha()


@lru_cache(maxsize=1 << 16)
def _names_within(surface: str, kind: str) -> tuple[tuple[int, int], ...]:
    cuts = [match.start() for match in re.finditer("\n", surface)]
    if kind == "PERSON":
        cuts += glue_points(surface)
    names = []
    for start, end in pairwise([0, *sorted(cuts), len(surface)]):
        start, end = _trim(surface, start, end, kind)
        if kind == "PERSON":
            start += _title_length(surface[start:end])
            end = _trim(surface, start, start + len(_AGE.sub("", surface[start:end])), kind)[1]
            if _NOBODY.fullmatch(surface, start, end):
                continue
        elif _GENERIC.fullmatch(surface, start, end):
            continue
        if any(map(str.isalpha, surface[start:end])):
            names.append((start, end))
    return tuple(names)


def _trim(surface: str, start: int, end: int, kind: str) -> tuple[int, int]:
    if leading := _LEADING.match(surface, start, end):
        start = leading.end()
    while start < end:
        name = surface[start:end]
        if trailing := _POSSESSIVE_OR_LINK.search(name):
            end -= len(trailing[0])
        elif (
            name[-1].isalnum()
            or _WHOLE_ENDING.search(name)
            or (kind == "PLACE" and _SHORTENED_PLACE.search(name))
        ):
            break
        else:
            end -= 1
    return start, end


def _title_length(name: str) -> int:
    """Count the characters of titles before a name. A title that may be a name stays: "Sheikh Hasina"."""
    if name.lower() in ROLES:
        return len(name)
    if " " not in name:
        return 0
    person = parse_person(name)
    if not person.titles or (len(person.core) < 2 and person.titles[-1] not in ROLES):
        return 0
    first_word = re.search(rf"(?<!\w){re.escape(person.text.partition(' ')[0])}(?!\w)", name)
    return first_word.start() if first_word else 0
