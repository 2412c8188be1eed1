"""The noun phrases that give a person's role, before the name or after it. Letters are those of `classes`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from newsgraph.ingest.roles.classes import Sentence, load_lexicon
from newsgraph.names.lexicon import word_set

REACH = 16
"""How many tokens before a name its role may start."""

_PORTFOLIOS = word_set("titles", "portfolio")
_PAST, _APPOINTED, _AUXILIARY = (word_set("roles", name) for name in ("past", "appointed", "auxiliary"))
_BELONGING = word_set("roles", "belonging")

_OWNER = r"(?:[XMC]{0,3}[OLN](?:[OLNsyX]|(?<=O)\)|[MC]{1,2}[OLN]|(?<=O)[Mw]s){0,4}|X)?"
# "former Acme chief executive", "Secretary of State"
_TITLE = re.compile(
    rf"(?P<head>{_OWNER}(?:(?<=[Os])(?:[MR]{{0,2}}R&|w(?=M?R)))?[XMRC]{{0,5}}R)(?:[oa]d?[MCN&OL]{{0,3}}[MCOL])?$"
)
# "the chief executive of Acme,"
_DESCRIPTION = re.compile(
    rf"(?P<head>{_OWNER}(?:[MR]{{0,2}}R&)?[XMRC]{{0,5}}R)(?:[oai]d?[MCNRwsy&OL]{{1,5}}(?:\(O\))?){{0,3}},$"
)
_HEAD = r"(?P<head>(?:[dhg]|(?![wz])|(?=wR[oa]))(?:[XMNOLCRPwzsyn-]{1,8}(?<!P))?R(?:&[XMR]{0,3}R)?)(?![PRs])"
# ", 39, a former analyst", ", who is chairman", "was named chairman"
_APPOSITION = re.compile(
    rf"(?:,n|,[CR]-[LC]\.?|\([CR]?-?[LC]\.?\))?(?:[,(]|(?=[Wb]|[MR]{{1,3}}[oa]d?O))(?P<verb>W?b{{0,4}}){_HEAD}"
)
_ANOTHER = re.compile(rf"(?:iL(?:,L)?)?(?:,?&|,?W(?=b))(?P<verb>b{{0,4}}){_HEAD}")
_SCOPE = r"(?:[oai]d?[MCNRLw&]{1,5}|oO(?=ad?O)){0,2}"
_AT_ORGANISATION = re.compile(
    rf"(?P<scope>{_SCOPE}?)(?!oOad?O)[oa][dh]?(?:[MCNLRwysn]|&(?=[MCRw])){{0,5}}(?P<name>O)"
)
# "chairman of the largest party, the Acme League"
_NAMED_LATER = re.compile(r"(?P<scope>)[oa][dhg][MCNRwz]{1,3},d(?P<name>O)(?=[,.(])")
_OF_PLACE = re.compile(r"(?P<scope>)[oa]d?(?P<name>L)(?![sOy])")
_OF_SOMETHING = re.compile(r"[oa][MCRw&]{0,3}[MCRw](?=[,.)]|P)")
_PARENT = re.compile(r"(?:s[MC]?|[oa]d?(?=O(?!s))|&d?(?=O[,.]))O")
# "of Acme", "from Spain's Acme", "of the law firm of Acme"
_FROM = re.compile(r"[,(]?([oa])(?:d?(?:[LN]s?|[MCy]){0,3}|d[LNMCRwy]{1,4}o?)O(?![sR])")
# "Ana Roe (Greens)"
_BRACKETED = re.compile(r"\(O(?=\))")
# "of Arizona", ", R-Ariz.", "(R-Ariz.)"
_CONSTITUENCY = re.compile(r"od?(?:O|L(?!s))|[,(][CR]-L")


class Phrase(NamedTuple):
    role: str
    organisation: int | None
    """The token that names the organisation or country."""
    former: bool


def phrases(sentence: Sentence, person: int) -> list[Phrase]:
    """The roles of the person at a token."""
    found = [*_before(sentence, person), *_after(sentence, person)]
    tie = _FROM.match(sentence.classes, person + 1)
    if not (tie and sentence.tokens[tie.start(1)].strip() in _BELONGING):
        tie = _BRACKETED.match(sentence.classes, person + 1)
    if tie:
        organisation = tie.end() - 1
        if found and found[0].organisation is None:
            found[0] = found[0]._replace(organisation=organisation)
        elif all(phrase.organisation != organisation for phrase in found):
            found.append(Phrase("", organisation, False))
    return found


def _before(sentence: Sentence, person: int) -> Iterator[Phrase]:
    classes, start = sentence.classes, max(person - REACH, 0)
    if classes.find("R", start, person) < 0:
        return
    last, closed = classes[person - 1], classes[person + 1] in ",.)"
    matches = []
    if classes[person - 2] == "," and last in "CMR":  # "the head of Acme, Dr. Ana Roe,"
        matches.append(_description(classes, start, person - 1) if closed else None)
    if last in "RMCOL":
        matches.append(_TITLE.search(classes, start, person))
    elif last == "," and (
        closed or (classes[max(person - 2, 0)] in "RO)" and " " in sentence.tokens[person].strip())
    ):
        matches.append(_description(classes, start, person))
    for match in filter(None, reversed(matches)):
        for phrase in _read(sentence, *match.span("head"), person, False)[0]:
            if phrase.organisation is None and (seat := _CONSTITUENCY.match(classes, person + 1)):
                yield phrase._replace(organisation=seat.end() - 1)
            else:
                yield phrase


def _description(classes: str, start: int, end: int) -> re.Match[str] | None:
    """None if it describes the person before: "Ana Roe, Acme's chairman, Tom Reed, ..."."""
    match = _DESCRIPTION.search(classes, start, end)
    return None if match and re.search(r"P[,(]b*[dhg]?[^,.]{0,3}$", classes[start : match.start()]) else match


def _after(sentence: Sentence, person: int) -> Iterator[Phrase]:
    classes = sentence.classes
    match = _APPOSITION.match(classes, person + 1)
    while match:
        verb = {token.strip() for token in sentence.tokens[match.start("verb") : match.end("verb")]}
        if not verb and classes[match.end()] in "wb":
            return  # the subject of a new clause: "According to Roe, the chairman knew"
        if verb and verb <= _AUXILIARY:
            return
        former = bool(verb & _PAST) and not verb & _APPOINTED
        found, end = _read(sentence, *match.span("head"), len(classes), former)
        if classes[end : end + 1] == "P":
            return  # the next person's title
        yield from found
        match = _ANOTHER.match(classes, end)


def _is_portfolio(sentence: Sentence, token: int) -> bool:
    """Taggers take the first word of "Interior Minister" for an organisation."""
    word, office = (word.strip().lower() for word in sentence.tokens[token : token + 2])
    return " " not in word and (office == "minister" or (office == "secretary" and word in _PORTFOLIOS))


def _is_common_word(sentence: Sentence) -> bool:
    """They take the first word of "Teenage striker" for a name too, where it opens the sentence."""
    word = sentence.tokens[0].strip()
    return word.istitle() and word.lower() in load_lexicon().modifiers and sentence.tokens[1].islower()


def _read(sentence: Sentence, start: int, end: int, limit: int, former: bool) -> tuple[list[Phrase], int]:
    """The roles in a phrase whose head ends at `end`, and where the words that complete it end."""
    classes = sentence.classes
    head = classes[start:end]
    former = former or "X" in head.partition("&")[0]
    if (owner := head.rfind("OR")) >= 0 and _is_portfolio(sentence, start + owner):
        head = f"{head[:owner]}M{head[owner + 1 :]}"
    if start == 0 and head[0] in "OL" and _is_common_word(sentence):
        head = f"M{head[1:]}"
    owner = head.rfind("O")
    if owner < 0:
        owner = max(head.rfind("L"), head.rfind("N"))
    if head[owner + 1 : owner + 2] == "y" or "P" in head[owner + 1 :]:
        owner = -1
    first = end - 1
    while first > start and head[first - start - 1] in "RM&":
        first -= 1
    first += classes[first] == "&"
    organisation = start + owner if owner >= 0 else None

    tail = _AT_ORGANISATION.match(classes, end, limit) or _NAMED_LATER.match(classes, end, limit)
    if tail is None and (organisation is None or classes[organisation] != "O"):
        tail = _OF_PLACE.match(classes, end, limit)
    if tail and tail.end() == end + 2 and sentence.tokens[end + 1].strip().lower() in _PORTFOLIOS:
        return [Phrase(sentence.text(first, end + 2), organisation, former)], end + 2
    if tail is None:
        if rest := _OF_SOMETHING.match(classes, end):
            end = rest.end()
        return [Phrase(sentence.text(first, end), organisation, former)], end

    found = []
    if (
        organisation is not None
        and classes[organisation] == "O"
        and (joint := classes.find("&", first, end)) > 0
    ):
        found.append(Phrase(sentence.text(first, joint), organisation, former))
        first = joint + 1
    role, end = sentence.text(first, tail.end("scope")), tail.end()
    found.append(Phrase(role, end - 1, former))
    if parent := _PARENT.match(classes, end, limit):
        end = parent.end()
        found.append(Phrase(role, end - 1, former))
    return found, end
