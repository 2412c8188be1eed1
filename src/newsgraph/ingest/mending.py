"""Spans that taggers get wrong for want of the whole article, or of the layout around a name."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from newsgraph.ingest.public_bodies import without_portfolios
from newsgraph.ingest.tickers import find_tickers, ticker_after
from newsgraph.model import Span
from newsgraph.names import name_key
from newsgraph.names.frequency import is_given_name, log_frequency
from newsgraph.names.nobility import RANKS

INVISIBLE = "\u200b\u200c\u200d\u2060\ufeff"
SEARCHED = 50_000
"""A word that opens a caption is nowhere else in so many characters; a speaker's name is."""

_INVISIBLE = re.compile(f"[{INVISIBLE}]")
# A king of somewhere holds an office, whose country is a name of its own.
_PEERS = [rank for rank in RANKS if rank not in ("King", "Queen")]
_OF = re.compile(
    rf" of (?:{'|'.join(f'(?<={rank} of )' for rank in _PEERS)})[A-Z][a-z]+(?![-\w]| [A-Z][a-z]|['’]s [A-Z])"
)
_RANKS = re.compile(rf"\b(?:({'|'.join(_PEERS)}) and )?(\w+)$")
_GIVEN_AFTER = re.compile(r", ([^\W\d_]{2,}(?: [A-Z]\.)?)(?=\r?$|[;.]| \(|, \d)", re.MULTILINE)


def visible(field: str) -> str:
    """Without the zero-width characters, which cut a name in two."""
    return _INVISIBLE.sub("", field) if any(map(field.__contains__, INVISIBLE)) else field


def with_invisible(field: str, spans: list[Span]) -> list[Span]:
    """The spans that were found in ``visible(field)``, where they stand in the field."""
    if not any(map(field.__contains__, INVISIBLE)):
        return spans
    cuts = [match.start() - number for number, match in enumerate(_INVISIBLE.finditer(field))]
    return [Span(a + bisect_right(cuts, a), b + bisect_left(cuts, b), type) for a, b, type in spans]


def mend_spans(fields: Sequence[str], spans: Sequence[list[Span]]) -> list[list[Span]]:
    """Each field's sorted spans, with tickers, peerages, portfolios, listed names and captions put right."""
    firms: set[str] = set()
    mended = [_with_tickers(text, found, firms) for text, found in zip(fields, spans, strict=True)]
    words: set[str] = set()

    def is_alone(word: str) -> bool:
        """Whether a word is in none of the article's longer names."""
        if not words:
            for text, found in zip(fields, spans, strict=True):
                names = [text[start:end] for start, end, _ in found]
                words.update([""], *(name.split() for name in names if " " in name))
        return word not in words

    types = _outvoted(fields, mended) | dict.fromkeys(firms, "ORG")
    for text, found in zip(fields, mended, strict=True):
        if types:
            found[:] = [Span(start, end, types.get(text[start:end], type)) for start, end, type in found]
        for old, new in list(_faults(text, found, is_alone)):
            first = bisect_right(found, old[0], key=lambda span: span.end)
            found[first : bisect_left(found, (old[1],))] = [Span(*old, "PERSON")] if new else []
    return list(map(without_portfolios, fields, mended))


def _outvoted(fields: Sequence[str], spans: Sequence[Sequence[Span]]) -> dict[str, str]:
    """The type of each name that the article has both as a person's and as an organisation's.

    The majority can make a person only of the surname of somebody named in full, and an organisation only of
    any other name: taggers take unknown words for people, and a firm may have its founder's name.
    """
    people, firms = (
        [text[a:b] for text, found in zip(fields, spans, strict=True) for a, b, type in found if type == kind]
        for kind in ("PERSON", "ORG")
    )
    surnames = [name.rpartition(" ")[2] for name in people if " " in name] if firms else []
    if not (disputed := set(firms).intersection(people + surnames)):
        return {}
    personal, corporate, borne = Counter(people + surnames), Counter(firms), set(surnames)
    return {name: "PERSON" for name in disputed & borne if personal[name] > corporate[name]} | {
        name: "ORG" for name in disputed - borne if personal[name] < corporate[name]
    }


def _with_tickers(text: str, spans: list[Span], firms: set[str]) -> list[Span]:
    """No name runs into a ticker, which is a name only after its firm. Those firms are added to `firms`."""
    kept: list[Span] = []
    at = 0
    for start, end in sorted(find_tickers(text)):
        first = bisect_right(spans, start, at, key=lambda span: span.end)
        kept += spans[at:first]
        at = bisect_left(spans, (end,), first)
        if first < at and (name := text[spans[first].start : start].rstrip(" \n(<")):
            kept.append(spans[first]._replace(end=spans[first].start + len(name)))
        if kept and (ticker := ticker_after(text, kept[-1].end)) and start <= ticker[0] < end:
            firms.add(text[kept[-1].start : kept[-1].end])
            kept.append(Span(ticker[0], min(ticker[1], end), "ORG"))
    return kept + spans[at:]


def _faults(
    text: str, spans: Sequence[Span], is_alone: Callable[[str], bool]
) -> Iterator[tuple[tuple[int, int], bool]]:
    """Each stretch that is one person's name, with True, or nobody's, with False."""
    for peer in _OF.finditer(text):
        ranks = _RANKS.search(text, max(peer.start() - 30, 0), peer.start())
        at = bisect_left(spans, (peer.start(),))
        # Not "Ana Prince of Ely".
        if ranks and not (at and spans[at - 1].start < ranks.start() < spans[at - 1].end):
            yield from [(ranks.span(1), True)] if ranks[1] else []
            yield (ranks.start(2), peer.end()), True
    last_end = -2
    for start, end, type in spans:
        if type != "PERSON" or text[end : end + 1] not in ":," or not _opens_an_item(text, start):
            continue
        word = text[start:end]
        if start < last_end or not word.isalpha() or is_given_name(key := name_key(word, "PERSON")):
            continue
        if text.startswith(":", end):  # "Radiant: Ana Roe arrives"
            if (
                word.istitle()
                and not log_frequency(key)
                and is_alone(word)
                and text.count(word, 0, SEARCHED) == 1
            ):
                yield (start, end), False
            continue
        given = _GIVEN_AFTER.match(text, end)  # "Roe, Ana"
        if given and given[1].istitle() and is_given_name(name_key(given[1].split()[0])) and is_alone(word):
            last_end = given.end()
            yield (start, last_end), True


def _opens_an_item(text: str, start: int) -> bool:
    before = text[max(start - 8, 0) : start].rstrip(" \t•*-")
    return not before or before[-1] in "\n;:."
