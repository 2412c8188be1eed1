"""The parts of the name of an organisation or a place."""

from __future__ import annotations

import re
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from newsgraph.names.folding import CACHED, fold
from newsgraph.names.lexicon import sections, word_set
from newsgraph.names.people import MAX_LENGTH

_LEGAL = word_set("organisations", "legal")
_LEGAL_KINDS = [frozenset(line.split()) for line in sections("organisations")["legal"]]
_LEADING_LEGAL = word_set("organisations", "leading_legal")
_LINKING = word_set("organisations", "linking")
_ABBREVIATIONS = {line.split()[0]: line.split()[1] for line in sections("organisations")["abbreviations"]}
_LEGAL_SPELT_OUT = {"incorporated": "inc", "corporation": "corp", "company": "co", "limited": "ltd"}
_PHRASES = {line.partition(" ")[2]: line.partition(" ")[0] for line in sections("organisations")["phrases"]}
_PHRASE = re.compile(rf"\b(?:{'|'.join(_PHRASES)})\b")
_PHRASE_OPENERS = frozenset(phrase.split()[0] for phrase in _PHRASES)
_USUAL_NAMES = {
    (type, alias): line.partition(",")[0]
    for type, lines in sections("aliases").items()
    for line in lines
    for alias in line.split(", ")
}
_FIRST = itemgetter(0)
_LONE_LETTERS = re.compile(r"(?<=\b[a-z]) (?=[a-z]\b)")
_ACRONYM = re.compile(r"[A-Z](?:(?:[a-z.&]?[A-Z])+|\d\d?)(?![A-Za-z\d])")
_EDGES = re.compile(r"""^[\s"“‘'(]*(?:the\s+)?|(?:['’]s)?[\s"”’',;:]*$""")


class OrganisationName(NamedTuple):
    """A parsed name. All but ``text`` is folded."""

    text: str
    """As printed, without a leading "the" or a possessive."""
    key: str
    """All its words, with "U.S." closed up to "us"."""
    core: tuple[str, ...]
    """The words that matter, spelt out; for a listed alias, those of the usual name."""
    legal_form: str
    listed: bool
    """Whether it is among the countries, states and others whose aliases are known."""
    acronym: str
    """Its letters, if it is printed as an acronym."""
    initials: tuple[str, ...]
    """The acronyms that it could have."""


@lru_cache(CACHED)
def parse_organisation(text: str, type: str) -> OrganisationName:
    """Take apart the name of an ``ORG`` or a ``PLACE``."""
    text = " ".join(text[:MAX_LENGTH].split())
    if not text[:1].isupper() or not text[-2:].isalpha():
        text = _EDGES.sub("", text) or text
    key = fold(text.replace("&", " and ") if " " in text else text)
    if " " in key:
        key = _LONE_LETTERS.sub("", key).removeprefix("the ")
    usual = _USUAL_NAMES.get((type, key))
    whole = (usual or key).split()
    if not _PHRASE_OPENERS.isdisjoint(whole):
        whole = _PHRASE.sub(_shorten, usual or key).split()
    if len(whole) > 1 or len(text) > 3 or not text.isupper():  # "FT" alone is an acronym, not a fort
        whole = [_ABBREVIATIONS.get(word, word) for word in whole]
    words, legal_form = _without_legal_form(whole) if type == "ORG" else (whole, "")
    core = tuple(word for word in words if word not in _LINKING) or tuple(words)
    if words and words[0] in _LINKING and core[0] != words[0] and text[:2].isupper() and not text.isupper():
        core = (words[0], *core)  # "LA Times"
    is_acronym = len(core) == 1 and 2 <= len(core[0]) <= 7 and bool(_ACRONYM.match(text))
    initials = _initials(core, words, whole) if len(whole) > 1 else ()
    return OrganisationName(
        text, key, core, legal_form, usual is not None, core[0] if is_acronym else "", initials
    )


def legal_forms_agree(a: str, b: str) -> bool:
    """Whether one company may be written with both: Inc. and Corp., but not AG and GmbH."""
    return any(a in forms and b in forms for forms in _LEGAL_KINDS)


def _shorten(phrase: re.Match[str]) -> str:
    """A phrase that is the whole name stays, or "United Nations" would have no initials."""
    return phrase[0] if phrase[0] == phrase.string else _PHRASES[phrase[0]]


def _without_legal_form(words: list[str]) -> tuple[list[str], str]:
    start, end = int(len(words) > 1 and words[0] in _LEADING_LEGAL), len(words)
    while end > start + 1 and (words[end - 1] in _LEGAL or (words[end - 1] == "and" and end < len(words))):
        end -= 1
    form = words[0] if start else words[-1] if end < len(words) else ""
    return words[start:end], _LEGAL_SPELT_OUT.get(form, form)


def _initials(core: tuple[str, ...], words: list[str], whole: list[str]) -> tuple[str, ...]:
    """With and without "of" (DOJ, FBI), the legal form (BBC) and a leading "U.S." (USDA, EPA)."""
    found = {"".join(map(_FIRST, core))}
    if len(core) < len(whole):
        found |= {"".join(map(_FIRST, words)), "".join([word[0] for word in whole if word not in _LINKING])}
    if core[0] in ("us", "un", "uk", "eu"):
        found = {prefix + letters[1:] for letters in found for prefix in ("", core[0])}
    return tuple(sorted([letters for letters in found if len(letters) > 1]))
