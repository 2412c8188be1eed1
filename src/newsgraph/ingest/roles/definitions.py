"""Where an article gives something a second name, and where a title stands in for a name."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from newsgraph.ingest.roles.classes import Chains, load_lexicon
from newsgraph.ingest.tickers import ticker_after
from newsgraph.model import Span
from newsgraph.model.roles import Definition, Title
from newsgraph.names.lexicon import sections
from newsgraph.names.nobility import PEERAGE, RANKS

_FORMER, _OTHER = (
    "|".join(map(re.escape, sections("roles")[name])) for name in ("former_name", "other_name")
)
_NAME = r"[\"“‘']?(?P<name>[A-Z][\w&'’-]*+(?:\.?\ (?:of\ |de\ |al-)?[A-Z][\w&'’-]*+){0,5})"
_SECOND_NAME = re.compile(
    rf"""(?:,\ \d\d)? (?:,\ |\ \(|\ [-–—]+\ |\ ) (?:(?:who|which)\ (?:is|was)\ )?
    (?: (?P<former>{_FORMER}) | {_OTHER} )
    \ (?:the\ )? {_NAME} (?=[,.]?["”’']?(?:[,.);]|\ [-–—]|\ [a-z]|$))""",
    re.VERBOSE,
)
_OPENERS = "|".join(
    {phrase.split()[0] for name in ("former_name", "other_name") for phrase in sections("roles")[name]}
)
_MAY_DEFINE = re.compile(rf"[.,'’]?s?\s{{0,2}}(?:[-–—(<\d]|[A-Z]|(?:{_OPENERS}|or|who|which|the)\b)")
_ACRONYM = re.compile(r"(?: \(|, or )(?:the )?[\"“]?(?P<name>[A-Z][A-Za-z&-]{0,6}[A-Z])[\"”]?[),.]")
_PEER = re.compile(rf"(?:, \d\d)?, (?:(?:now|the|who is) )*(?P<name>{PEERAGE})")
_TITLE = re.compile(
    r"he ((?>(?:[A-Z][a-z]++ ){0,2})[A-Z][a-z]++|[A-Z][a-z]++(?>(?: [A-Z][a-z]++)?)|PM)(?![-\w]| [A-Z])"
)
_OF = re.compile(r" (?:of|for) (?:the )?[A-Z][a-z]+(?: [A-Z][a-z]+)?")


def find_definitions(
    text: str, field: int, spans: Sequence[Span], chosen: Sequence[int], chains: Chains
) -> Iterator[Definition]:
    """The names that follow the spans at the `chosen` positions as their other names."""
    for start, end, type in map(spans.__getitem__, chosen):
        if _MAY_DEFINE.match(text, end) and (found := _second_name(text, start, end, type)):
            kind, (first, last) = found
            tagged = spans[(at := bisect_left(spans, (first,))) : at + 1]
            other = chains[tagged[0].start][0] if tagged and tagged[0].start < last else None
            yield Definition(field, first, last, chains[start][0], kind, text[first:last], other)


def _second_name(text: str, start: int, end: int, type: str) -> tuple[str, tuple[int, int]] | None:
    if type != "PLACE" and (match := _SECOND_NAME.match(text, end)):
        if type == "PERSON" and match["former"] in ("formerly", "born") and _is_role(match["name"]):
            return None
        return "former" if match["former"] else "alias", match.span("name")
    if type == "ORG" and (ticker := ticker_after(text, end)):
        return "ticker", ticker
    if type == "PERSON":
        return ("title", match.span("name")) if (match := _PEER.match(text, end)) else None
    if (match := _ACRONYM.match(text, end)) and " " in text[start:end]:
        return (
            ("acronym", match.span("name")) if match[0][1] == "(" or match["name"][0] == text[start] else None
        )
    return None


def _is_role(name: str) -> bool:
    return any(load_lexicon()[word] == "R" for word in name.split()[1:]) or " " not in name


def find_titles(text: str, field: int, spans: Sequence[Span]) -> Iterator[Title]:
    """Capitalised titles after "the", with no name after them."""
    lexicon = load_lexicon()
    for match in _TITLE.finditer(text):
        *others, head = match[1].split()
        if lexicon[head] != "R" and head != "PM" and head not in RANKS:
            continue
        start, end = match.span(1)
        if text[max(start - 5, 0) : start - 3].strip(' \n"“(') not in ("t", "T"):
            continue
        if country := lexicon.adjectives.get(others[0]) if others else None:
            start += len(others.pop(0)) + 1
        if rest := _OF.match(text, end):
            end = rest.end()
        at = bisect_left(spans, (start + 1,))
        in_a_name = at > 0 and spans[at - 1].end > start and spans[at - 1].end >= match.end()
        described = any(span.type == "PERSON" and span.start <= end + 2 for span in spans[at : at + 3])
        if not (in_a_name or described) and all(lexicon[word] in "RM" for word in others):
            yield Title(field, start, end, text[start:end], country)
