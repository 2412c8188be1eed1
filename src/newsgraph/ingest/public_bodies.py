"""Ministries, courts and parties: whose an article means, and the titles that only look like one."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from newsgraph.ingest.coreference import Chain, Mention
from newsgraph.ingest.roles.classes import load_lexicon
from newsgraph.model import Span
from newsgraph.names import parse_organisation
from newsgraph.names.folding import CACHED
from newsgraph.names.lexicon import word_set

_BODIES = word_set("organisations", "public_body")
_COUNTRIES = word_set("organisations", "well_known")
_PORTFOLIOS = word_set("titles", "portfolio")
_WORDS = _BODIES | _PORTFOLIOS | word_set("organisations", "public_body_kind")
# Each opens with fixed letters, which the regex engine skips to far faster than to one of several.
_OFFICES = [
    re.compile(rf"{word}\b((?: of State)? (?:of|for) (?:the )?)?") for word in ("inister", "ecretary")
]
_JOINS = (" ", "'s ", "’s ", "' ", "’ ")
_CAPITALISED = re.compile(r"[A-Z][a-z]{3,}+")
_US = re.compile(r"(?:US|U\.S\.?|United States) ")

FEWEST_MENTIONS, COUNTRY_SHARE = 2, 0.7
"""An article is about the country that it names so often, in this share of all its mentions of countries."""


def without_portfolios(text: str, spans: list[Span]) -> list[Span]:
    """Taggers take "Health" for an organisation in "Health Secretary" and "Minister of Health"."""
    for office in (match for pattern in _OFFICES for match in pattern.finditer(text)):
        after = bisect_left(spans, (office.end(),))
        for at in range(min(after, len(spans) - 1), max(after - 2, -1), -1):
            start, end, type = spans[at]
            if type != "ORG" or (end != office.start() - 2 and not (office[1] and start == office.end())):
                continue
            country = _US.match(text, start, end)
            words = parse_organisation(text[country.end() if country else start : end], "ORG").core
            is_party = words == ("labor",) and text[office.start() - 1].islower()  # "a Labour minister"
            if (_PORTFOLIOS.issuperset(words) and not is_party) or (
                len(words) == 1 and text.startswith(" Minister", end)
            ):
                spans[at : at + 1] = [Span(start, country.end() - 1, "PLACE")] if country else []
    return spans


def with_countries(
    fields: Sequence[str], spans: Sequence[Sequence[Span]], chains: Sequence[Chain]
) -> Iterator[Chain]:
    """Name a public body with the place that is printed before it: "Foreign Ministry (China)".

    A mention with none belongs to the last place that was given, so a chain may become several. With no place
    at all, a ministry is that of the article's country. Any other body may be the reader's own, such as the
    Senate in a story on Russia, so its ``country`` is only evidence for the build.
    """
    country = cache(lambda: _country(fields, spans))
    for chain in chains:
        if chain.type != "ORG" or not (body := _split(chain.name)[1]):
            yield chain
            continue
        places = [_place(fields[field], spans[field], start, end) for field, start, end in chain.mentions]
        last = next(filter(None, places), "")
        if not last and "ministry" in body.lower() and country() != "US":
            last = country()
        owned: dict[str, list[Mention]] = {}
        for mention, place in zip(chain.mentions, places, strict=True):
            owned.setdefault(last := place or last, []).append(mention)
        for place, mentions in owned.items():
            name = f"US {body}" if place == "US" else f"{body} ({place})"
            is_named = not place or (place == "US" and _US.match(chain.name))
            yield chain._replace(
                name=chain.name if is_named else name, mentions=mentions, country=place or country()
            )


def _country(fields: Sequence[str], spans: Sequence[Sequence[Span]]) -> str:
    """The country that an article is plainly about, if there is one."""
    adjectives = load_lexicon().adjectives
    printed = [fields[at][a:b] for at, found in enumerate(spans) for a, b, type in found if type == "PLACE"]
    printed += filter(None, map(adjectives.get, _CAPITALISED.findall(fields[-1])))
    places = Counter(map(_usual, printed))
    for place, count in places.most_common(1):
        of_countries = sum(n for other, n in places.items() if _is_country(other))
        if _is_country(place) and count >= max(FEWEST_MENTIONS, COUNTRY_SHARE * of_countries):
            return place
    return ""


@lru_cache(CACHED)
def _is_country(place: str) -> bool:
    return place.lower() in _COUNTRIES or place in _with_adjectives()


@cache
def _with_adjectives() -> frozenset[str]:
    return frozenset(_of_adjective([adjective]) for adjective in load_lexicon().adjectives)


@lru_cache(CACHED)
def _split(name: str) -> tuple[str, str]:
    """The country that a public body's name opens with, if any, and the rest. Two blanks for other names."""
    if _BODIES.isdisjoint(parse_organisation(name, "ORG").core):
        return "", ""
    words, place = name.split(), ""
    if opening := _US.match(name):
        words, place = name[opening.end() :].split(), "US"
    for length in (2, 1):
        if not place and (place := _of_adjective(words[:length])):
            words = words[length:]
    body = " ".join(words)
    return (place, body) if body and _WORDS.issuperset(parse_organisation(body, "ORG").core) else ("", "")


def _place(text: str, spans: Sequence[Span], start: int, end: int) -> str:
    if own := _split(text[start:end])[0]:
        return own
    at = bisect_left(spans, (start,))
    if at and spans[at - 1].type == "PLACE" and text[spans[at - 1].end : start] in _JOINS:
        return _usual(text[spans[at - 1].start : spans[at - 1].end])
    before = text[max(start - 30, 0) : start].rpartition("\n")[2].split()
    return _of_adjective(before[-2:]) or _of_adjective(before[-1:])


def _of_adjective(words: list[str]) -> str:
    place = load_lexicon().adjectives.get(" ".join(words), "")
    return _usual(place) if place not in ("", "Europe") else ""  # the European Parliament has its own name


@lru_cache(CACHED)
def _usual(place: str) -> str:
    """One spelling for Britain, the UK and the United Kingdom."""
    name = parse_organisation(place, "PLACE")
    usual = " ".join(name.core).title() if name.listed else name.text
    return {"United States": "US", "United Kingdom": "UK"}.get(usual, usual)
