"""The parts of a person's name."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from newsgraph.names.folding import CACHED, fold
from newsgraph.names.lexicon import GIVEN_GENDER, TITLE_GENDER, word_set
from newsgraph.names.nobility import FOREIGN_STYLES, RANKS

MAX_LENGTH = 300
"""No name is longer; only this many characters are read."""

STYLES = word_set("titles", "style")
ROLES = word_set("titles", "role")
TITLES = word_set("titles", "courtesy") | STYLES | ROLES
PARTICLES = word_set("titles", "particle")
_DOUBTFUL = word_set("titles", "doubtful")
_PORTFOLIOS = word_set("titles", "portfolio")
_DEGREES = word_set("titles", "degree")
_GIVEN_PARTICLES = word_set("titles", "given_particle")
NUMERALS = word_set("titles", "numeral")
_SUFFIXES = {numeral: numeral for numeral in NUMERALS} | {
    **dict.fromkeys(("jr", "jnr", "junior"), "jr"),
    **dict.fromkeys(("sr", "snr", "senior"), "sr"),
    "2nd": "ii",
    "3rd": "iii",
}
_ENDINGS = _DEGREES | _SUFFIXES.keys()
_SPECIAL = TITLES | PARTICLES | _DOUBTFUL | _ENDINGS | {"o", "mc"}

_ORDINARY = re.compile(r"(?:{0}[ -]|[A-Z]\. )*{0}".format("(?:Mc)?[A-ZÀ-ÖØ-Þ][a-zß-öø-ſ]++"))
"""Most names are like this, and need none of the rules unless one of their words is special."""
_PARENTHETICAL = re.compile(
    r"""\(([^()]*)\)?|\[[^\]]*\]|["“„«]([^"“”«»]+)["”“»]|(?<=\s)['‘]([^'‘’]+)['’](?=\s)"""
)
_POSSESSIVE = re.compile(r"['’][sS]?$")
_WORD = re.compile(r"(?:[^\s.]\.)+(?![^\s.]\.)|[^\s.]+\.?")
_OTHER_SCRIPT = re.compile("[\u0370-\u1cff\u3040-\ud7ff]")
_STRAY = " \t\n\"'“”‘’«»,;:!?*|/-–—()[]"


class PersonName(NamedTuple):
    """A parsed name. All but ``text`` is folded, and an absent part is empty.

    The parts assume that the given name comes first. Comparison does not: it aligns ``words``.
    """

    text: str
    """As printed, without titles, and with "Last, First" put in speaking order."""
    words: tuple[str, ...]
    """Every word but titles, suffix and nickname, with hyphenated words and initials taken apart."""
    core: tuple[str, ...]
    """``words`` without the particles."""
    titles: tuple[str, ...] = ()
    style: str = ""
    """The title that a single name needs to be whole: "pope" in "Pope Francis"."""
    suffix: str = ""
    nickname: str = ""
    gender: int = 0
    """From the titles alone: 1 male, -1 female, 0 unknown."""
    script: str = ""
    """Such as "ARABIC", if not Latin: ``words`` are then only a guide to the sound."""
    foreign_style: str = ""
    """The style as printed, if that is not in English."""

    @property
    def printed_style(self) -> str:
        return self.foreign_style or self.style.capitalize()

    @property
    def given(self) -> str:
        return self.core[0] if len(self.core) > 1 else ""

    @property
    def middle(self) -> tuple[str, ...]:
        return self.core[1:-1]

    @property
    def particles(self) -> tuple[str, ...]:
        return tuple(word for word in self.words if word not in self.core)

    @property
    def surname(self) -> str:
        """The last word, or the only one."""
        return self.core[-1] if self.core else ""

    @property
    def likely_gender(self) -> int:
        """From the titles, or else from a common given name."""
        return self.gender or GIVEN_GENDER.get(self.given, 0)


@lru_cache(CACHED)
def parse_person(text: str) -> PersonName:
    """Take a name apart. Titles go by position and never empty it, so "Mr. King" and "Prince" survive."""
    text = text[:MAX_LENGTH]
    title, _, rest = text.partition(" ")
    if title in FOREIGN_STYLES and rest[:1].isupper():
        in_english = parse_person(f"{FOREIGN_STYLES[title]} {rest}")
        if in_english.style:
            return in_english._replace(foreign_style=title)
    if _ORDINARY.fullmatch(text):
        words = tuple(fold(text).split())
        if _SPECIAL.isdisjoint(words):
            return PersonName(text, words, words)
    text, nickname = _without_parentheticals(text.replace("\N{SOFT HYPHEN}", ""))
    tokens, suffix = _in_speaking_order(text)
    first = _count_titles(tokens)
    titles = tuple(word for _, folded in tokens[:first] for word in folded.split())
    tokens = tokens[first:]
    words = _words(tokens)
    core = _without_particles(words, tokens[0][0]) if words else ()
    style = titles[-1] if titles and titles[-1] in STYLES and len(core) == 1 else ""
    gender = next((TITLE_GENDER[title] for title in reversed(titles) if title in TITLE_GENDER), 0)
    if words[1:2] == ("of",):  # the Duchess of Ely
        gender = RANKS.get(words[0].title(), gender)
    printed = " ".join(token.strip('"“”') for token, _ in tokens).replace(". -", ".-")
    if tokens and len(tokens[-1][1].rpartition(" ")[2]) > 1:
        printed = printed.rstrip(".")
    if suffix:
        printed += f" {suffix.capitalize()}." if suffix in ("jr", "sr") else f" {suffix.upper()}"
    letter = _OTHER_SCRIPT.search(printed)
    script = unicodedata.name(letter[0], "").partition(" ")[0] if letter else ""
    return PersonName(printed, words, core, titles, style, suffix, nickname, gender, script)


def strip_titles(text: str) -> str:
    """The printed name alone: "Former Vice President Joe Biden's" gives "Joe Biden"."""
    return parse_person(text).text or text


def is_partial(text: str) -> bool:
    """Whether this is a bare surname or given name, which many people may answer to."""
    name = parse_person(text)
    is_regnal = name.suffix in NUMERALS and (name.surname in GIVEN_GENDER)
    return len(name.core) < 2 and not (name.style or is_regnal)


_Token = tuple[str, str]
"""A word as printed, and folded."""


def _without_parentheticals(text: str) -> tuple[str, str]:
    """Drop brackets and a possessive; return the rest, and the nickname in 'Lewis "Scooter" Libby'."""
    nickname = ""
    for match in _PARENTHETICAL.finditer(text):
        inside = match[match.lastindex or 0]
        if inside.istitle() and inside.isalpha() and (match[1] is None or match.end() < len(text)):
            nickname = fold(inside)
    rest = _PARENTHETICAL.sub(" ", text).strip(_STRAY)
    return (_POSSESSIVE.sub("", rest), nickname) if rest else (text.strip(_STRAY), "")


def _in_speaking_order(text: str) -> tuple[list[_Token], str]:
    """The words without degrees, turned round if a comma follows the surname; and the suffix."""
    parts = [
        [(word, folded) for word in _WORD.findall(part) if (folded := fold(word))] for part in text.split(",")
    ]
    suffix = ""
    kept: list[list[_Token]] = []
    for part in parts:
        while len(part) > (0 if kept else 1) and (last := part[-1][1].replace(" ", "")) in _ENDINGS:
            is_initial = len(last) == 1 and (kept or part[-1][0].endswith(".") or part[-1][0].islower())
            is_a_name = last in _DEGREES and len(part) == 2 and not kept and part[-1][0].istitle()
            if is_initial or is_a_name or part[-1][0] in ("Xi", "Vi", "Ii", "Senior"):
                break
            suffix = _SUFFIXES.get(last, suffix)
            part.pop()
        if part and not (kept and _is_remark(part, kept)):
            kept.append(part)
    return [token for part in reversed(kept) for token in part], suffix


def _is_remark(part: list[_Token], before: list[list[_Token]]) -> bool:
    """Whether what follows a comma is a degree, a party or a role, and not the given names."""
    if len(before) > 1 or part[0][0].islower() or part[0][0][:2] in ("R-", "D-", "I-"):
        return True
    is_short = all(len(folded) <= 3 or "." in word for word, folded in part)
    has_full_name = sum(folded not in PARTICLES for _, folded in before[0]) > 1
    return (has_full_name and is_short and part[0][1] not in GIVEN_GENDER) or part[-1][1] in ROLES


def _count_titles(tokens: list[_Token]) -> int:
    last = len(tokens) - 1
    first = 0
    for position in range(last):
        word = tokens[position][1]
        if word in ROLES or not ROLES.isdisjoint(word.split()):
            first = position + 1
            while first < last and tokens[first][1] in _PORTFOLIOS:
                first += 1
    while first < last:
        word = tokens[first][1]
        if not (
            TITLES.issuperset(word.split())
            or (word in _DOUBTFUL and (first + 1 < last or tokens[first][0][-1] == "."))
        ):
            break
        if tokens[first + 1][1] == "of":  # the Prince of Wales has no other name
            break
        first += 1
    return first


def _words(tokens: list[_Token]) -> tuple[str, ...]:
    words: list[str] = []
    in_capitals = all(word.isupper() for word, _ in tokens)
    for position, (word, folded) in enumerate(tokens, 1):
        # "JK Rowling" and "George HW Bush" have initials; "LI Keqiang" has a surname.
        is_initials = len(word) <= 3 and word.isupper() and not in_capitals and position < len(tokens)
        if is_initials and folded.isalpha() and word.isascii() and not set("aeiou") & set(folded[1:]):
            words += folded
        elif word not in ("y", "i", "e") or position in (1, len(tokens)):  # Ortega y Gasset
            words += folded.split()
    if len(words) > 2 and words[-2] in ("o", "mc") and not tokens[-2:][0][0].endswith("."):
        words[-2:] = [words[-2] + words[-1]]
    return tuple(words)


def _without_particles(words: tuple[str, ...], opening: str) -> tuple[str, ...]:
    opens_with_name = words[0] in _GIVEN_PARTICLES and opening[0].isupper() and "-" not in opening
    return tuple(
        word
        for position, word in enumerate(words)
        if word not in PARTICLES or position == len(words) - 1 or (position == 0 and opens_with_name)
    )
