"""What an article says of who people are: their roles, other names, and titles that stand in for names."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from newsgraph.ingest.coreference import Chain
from newsgraph.ingest.roles.classes import Chains, Sentence, classify, listed, load_lexicon
from newsgraph.ingest.roles.cues import read_cues
from newsgraph.ingest.roles.definitions import find_definitions, find_titles
from newsgraph.ingest.roles.links import link
from newsgraph.ingest.roles.phrases import phrases
from newsgraph.model import Span
from newsgraph.model.annotations import text_key
from newsgraph.model.roles import Cue, Descriptions, Role

__all__ = ["describe"]

NEAR, BARE_NEAR = 80, 16
"""A full name, and a bare one, are read for an organisation within so many characters, if for no more."""
BEFORE, AFTER = 90, 130
"""How many characters of its sentence are read on either side of a name."""
FIRST_MENTIONS = 2
"""How many of a chain's mentions in the text are read for cues and second names."""

_FOLLOWS = re.compile(rf"[,(]| [(—–]| (?:{'|'.join(w for w, c in listed('classes').items() if c in 'bW')}) ")
_ROLE, _EMPLOYER = Cue.ROLE.value, Cue.EMPLOYER.value


def describe(
    fields: Sequence[str], spans: Sequence[Sequence[Span]], sentences: Sequence[int], chains: Sequence[Chain]
) -> Descriptions:
    """Read an English article.

    Args:
        fields: The title and the text.
        spans: The names in each, in order.
        sentences: Where the text's sentences start.
        chains: The chains of those names. Spans that are in none are in boilerplate, and are not read.
    """
    owners: tuple[dict[int, tuple[int, str]], ...] = ({}, {})
    firsts = set()
    for number, chain in enumerate(chains):
        owner, left = (number, chain.name), FIRST_MENTIONS
        for field, start, _ in chain.mentions:
            owners[field][start] = owner
            if field and left:
                firsts.add(start)
                left -= 1
    roles: list[Role] = []
    for field, (text, owned) in enumerate(zip(fields, owners, strict=True)):
        names = [span for span in spans[field] if span[0] in owned]
        for sentence, people in read_sentences(text, names, sentences if field else [0]):
            roles += _roles(sentence, people, text, field, owned)
    early = [at for at, span in enumerate(names) if span[0] in firsts]
    definitions = list(find_definitions(text, field, names, early, owned))
    titles = list(find_titles(text, field, names))
    cues = read_cues(text, names, early, owned, len(chains))
    for role in roles:
        cues[role.chain] |= _ROLE if role.role else 0
        if role.organisation_chain is not None:
            cues[role.organisation_chain] |= _EMPLOYER
    return Descriptions(roles, definitions, titles, cues)


def read_sentences(
    text: str, spans: Sequence[Span], sentences: Sequence[int]
) -> Iterator[tuple[Sentence, list[int]]]:
    """The parts of sentences in which somebody may be described, with the tokens of those people."""
    lexicon = load_lexicon()
    starts = [span[0] for span in spans]
    parts: list[tuple[int, int, list[int]]] = []
    for at in _described(text, spans, sentences):
        start, end, _ = spans[at]
        number = bisect_right(sentences, end - 1)
        first = sentences[bisect_right(sentences, start) - 1]
        last = sentences[number] if number < len(sentences) else len(text)
        if first < start - BEFORE:
            first = text.find(" ", start - BEFORE, start) + 1 or start
        if last > end + AFTER:
            last = max(text.rfind(" ", end, end + AFTER), end)
        if parts and first < parts[-1][1]:
            parts[-1][2].append(start)
            parts[-1] = parts[-1][0], last, parts[-1][2]
        else:
            parts.append((first, last, [start]))
    for first, last, people in parts:
        inside = spans[bisect_left(starts, first) : bisect_left(starts, last)]
        sentence = classify(text, first, last, inside, lexicon)
        wanted = set(people)
        yield sentence, [token for token, span in sentence.names.items() if span[0] in wanted]


def _described(text: str, spans: Sequence[Span], sentences: Sequence[int]) -> Iterator[int]:
    """The people beside whom a role could stand. Most mentions have none, and are passed over quickly."""
    letter = load_lexicon().__getitem__
    organisations = [span for span in spans if span[2] == "ORG"]

    def has_organisation(person: Span, reach: int) -> bool:
        at = bisect_left(organisations, person)
        for other in organisations[at - 1 if at else 0 : at + 1]:
            left, right = (other[1], person[0]) if other < person else (person[1], other[0])
            if right - left < reach and bisect_right(sentences, left) == bisect_right(sentences, right):
                return True
        return False

    for at, span in enumerate(spans):
        start, end, type = span
        if type != "PERSON":
            continue
        before = text[start - 48 if start > 48 else 0 : start].split()
        last = before[-1] if before else "."
        is_full, kind = " " in text[start:end], letter(last)
        if kind == "R" or (kind in "MC" and "R" in map(letter, before[-4:-1])):
            yield at
        elif not is_full and not text.startswith((",", " ("), end):
            if has_organisation(span, BARE_NEAR):
                yield at
        elif (
            has_organisation(span, NEAR)
            or (
                _FOLLOWS.match(text, end)
                and "R" in map(letter, text[end : end + 80].replace(",", " ").split())
            )
            or (last[-1] == "," and ("R" in map(letter, before) or letter(last[:-1] or ",") == "R"))
        ):
            yield at


def _roles(
    sentence: Sentence, people: Sequence[int], text: str, field: int, chains: Chains
) -> Iterator[Role]:
    found = {person: phrases(sentence, person) for person in people}
    if "O" in sentence.classes:
        link(sentence, found, load_lexicon().links)
    for person in people:
        start, end, _ = sentence.names[person]
        for role, token, former in dict.fromkeys(found[person]):
            printed = name = chain = None
            if token is not None:
                printed = sentence.text(token, token + 1)
                if span := sentence.names.get(token):
                    chain, name = chains[span.start]
                else:
                    name = load_lexicon().adjectives.get(printed.rstrip("."), printed)
            key = text_key(text[start:end])
            yield Role(field, start, end, chains[start][0], key, role, former, printed, name, chain)
