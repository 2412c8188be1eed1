"""What the words around a person's name say about them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from newsgraph.ingest.coreference.chain import Mention
from newsgraph.ingest.coreference.parameters import PARAMETERS
from newsgraph.language.profiles import Profile, profiles
from newsgraph.names import PersonName, fold, parse_person
from newsgraph.names.frequency import is_given_name
from newsgraph.names.nobility import royal_titles

_OFFICES = {
    fold(word): office for each in profiles().values() for word, office in each.meanings("office").items()
}
_NICKNAME = re.compile(r"\W?[\w ]++[\"”'’] (?=[A-Z])")
_BEFORE_NICKNAME = re.compile(r"(\b[A-Z][\w-]+ )?[\"“'‘](?:[Tt]he )?$")
_SUFFIX = re.compile(r",? [JS]n?r\b| [IVX]{2,5}\b")


class Cue(NamedTuple):
    """What the word before a name gives away."""

    gender: int = 0
    office: str = ""
    style: str = ""
    """The title that completes a single name, as the name will show it."""
    is_kin: bool = False
    """Introduced as somebody's relative."""


_NO_CUE = Cue()


class Grammar:
    """What a language's file says of the words around names."""

    def __init__(self, language: Profile) -> None:
        self.cues = _cues_by_word(language)
        self.pronoun = re.compile(rf" (?:({language.either('he')})|{language.either('she')})\b|\n|[\"“„«]")
        self.kin_after = re.compile(rf"(?:, \d\d)?, (?:[\w.'’-]+ ){{1,4}}?{language.either('kin')}\b")
        self.prefix = re.compile("|".join(language.lines("prefix")))
        self.joiners = {f" {word} " for word in (*language.words("and"), "&")}
        self.genitives = tuple(language.words("genitive"))
        self.deputies = tuple(language.words("deputy"))
        self.goes_by_first_surname = "first_surname" in language.words("called_by")


@cache
def grammar_of(language: Profile) -> Grammar:
    return Grammar(language)


def _cues_by_word(language: Profile) -> dict[str, Cue]:
    kin, offices = set(language.words("kin")), language.meanings("office")
    genders = dict.fromkeys(language.words("male"), 1) | dict.fromkeys(language.words("female"), -1)
    royal = royal_titles(language)
    styles = {word: word.capitalize() for word in language.words("style")} | royal
    capitalised = set(language.words(*language.words("capitalised"))) - kin - offices.keys()
    cues = {}
    for word in genders.keys() | offices.keys() | styles.keys():
        cue = Cue(genders.get(word, 0), offices.get(word, ""), styles.get(word, ""), word in kin)
        cues[word.capitalize()] = cues[word.upper()] = cue
        if (
            len(word) <= 4
            and word not in kin
            and word not in styles
            and word not in language.words("unshortened")
        ):
            cues[word.capitalize() + "."] = cues[word.upper() + "."] = cue
        if word not in capitalised:
            cues[word] = cue._replace(style=royal.get(word, ""))
        if word in kin:
            cues[word + ","] = cue._replace(style="")
    return cues


def read_mention(text: str, start: int, end: int, grammar: Grammar) -> tuple[PersonName, Cue]:
    """The name at a span, completed by what taggers leave outside it: "Pope" before, "Jr." after."""
    if (prefix := grammar.prefix.match(text, start, end)) and prefix.end() < end:  # "d'Ana Roe"
        start = prefix.end()
    printed = text[start:end]
    if nickname := _NICKNAME.match(printed):  # a span that opens in the quotes of 'Ana "the Rock" Roe'
        at = start + (not printed[0].isalpha())
        if opening := _BEFORE_NICKNAME.search(text, max(at - 30, 0), at):
            given = opening[1] if opening[1] and is_given_name(fold(opening[1])) else ""
            printed = given + printed[nickname.end() :]
    if suffix := _SUFFIX.match(text, end):
        printed += suffix[0]
    name = parse_person(printed)
    if name.titles:
        office = next((_OFFICES[title] for title in reversed(name.titles) if title in _OFFICES), "")
        return name, Cue(name.gender, office)
    before = text[max(start - PARAMETERS.title_window, 0) : start]
    if before[-1:] not in (" ", "\xa0") or not (words := before.rsplit(None, 1)):
        return name, _NO_CUE
    cue = grammar.cues.get(words[-1].lstrip("\"“‘'("), _NO_CUE)
    if cue is _NO_CUE:
        return name, cue
    if cue.gender and cue.gender * name.likely_gender < 0:  # "Mr. and Mrs. John Smith"
        return name, cue._replace(gender=0, is_kin=False)
    if cue.style and len(name.core) == 1:
        return parse_person(f"{cue.style} {printed}"), cue
    if cue.office == "president" and words[0].lower().endswith(grammar.deputies):
        return name, Cue(office="vice president")
    if words[-1][-1] == "," and not (text[end : end + 1] in ",." or len(name.core) > 1):
        return name, _NO_CUE  # "With his wife, Obama flew home"
    return name, cue


class Pronouns:
    """The gender of the first pronoun after a mention, before anyone else is named or quoted."""

    def __init__(self, fields: Sequence[str], mentions: Sequence[Mention], grammar: Grammar) -> None:
        self._pronoun = grammar.pronoun
        self._fields = fields
        self._mentions = mentions

    def after(self, position: int) -> int:
        field, _, end = self._mentions[position]
        limit = end + PARAMETERS.pronoun_window
        if position + 1 < len(self._mentions) and self._mentions[position + 1][0] == field:
            limit = min(limit, self._mentions[position + 1][1])
        match = self._pronoun.search(self._fields[field], end, limit)
        if match is None or len(match[0]) == 1 or match.end() == limit:
            return 0
        return 1 if match[1] else -1

    def vote(self, positions: Sequence[int]) -> int:
        """The gender that the pronouns after several mentions clearly favour, or 0."""
        found = [self.after(position) for position in positions[: PARAMETERS.voting_mentions]]
        men, women = found.count(1), found.count(-1)
        return 1 if men > PARAMETERS.vote_ratio * women else -1 if women > PARAMETERS.vote_ratio * men else 0
