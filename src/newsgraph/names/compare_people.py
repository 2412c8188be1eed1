"""Whether two names can be one person's."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import pairwise

from newsgraph.names.agreement import Agreement, summarise
from newsgraph.names.alignment import Link, align, close_up
from newsgraph.names.folding import CACHED
from newsgraph.names.frequency import is_given_name, log_frequency
from newsgraph.names.grades import (
    DIFFERENT,
    INITIAL,
    NICKNAME,
    SAME,
    SHORTENED,
    SOUND,
    SPELLING,
    TYPO,
    are_his_and_hers,
    grade_given,
    grade_romanised,
    grade_spelling,
)
from newsgraph.names.lexicon import GIVEN_GENDER, word_set
from newsgraph.names.parameters import PARAMETERS
from newsgraph.names.people import PersonName

GENERATIONS = "different generations"
GENDERS = "a man and a woman"
TITLES = "different titles"
NAMES = "different names"
GIVEN_NAMES = "different given names"
MIDDLE_NAMES = "different middle names"
SURNAMES = "different surnames"
SEVERAL = "one of them names several people"

_PATRONYMIC = word_set("titles", "patronymic")
_BEFORE_SURNAME = word_set("titles", "style_before_surname")
_CHINESE_SURNAMES = word_set("given_names", "chinese_surnames")
_PINYIN = re.compile(
    r"(?:(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])(?:[iu]?(?:ang?|ai|ao|ong|a|e|o)|eng?|ei|ou|ing?|iu?|u[in]?)){1,2}"
)
_FEMININE = re.compile(r"(?<=[oe]v)a$|(?<=[sc]k)(?:aya|aia|a)$")
_MASCULINE = re.compile(r"(?<=[oe]v)$|(?<=[sc]k)[iy]{1,2}$")
_Words = tuple[str, ...]


@lru_cache(CACHED // 4)
def compare_people(one: PersonName, other: PersonName) -> Agreement:
    """Align the words in any order, then look for a reason why they cannot be one person's."""
    a, b = one.core, other.core
    if not (len(one.words) == len(other.words) == 2 == len(a) == len(b)) or one.nickname or other.nickname:
        a, b = _comparable(one, other), _comparable(other, one)
    if (len(a), a, one.text) > (len(b), b, other.text):
        one, other, a, b = other, one, b, a
    scripts = one.script != other.script
    if scripts:
        links = align(a, b, _grade_across_scripts)
    elif one.script in ("CJK", "HANGUL") or (is_pinyin(a) and is_pinyin(b)):
        links = align(a, b, lambda *_: DIFFERENT)  # each syllable has one spelling
    else:
        links = align(a, b, _grade)
    middle = _middle(a, b, links) if len(a) > 2 else 0
    familiar, established = 0, 0.0
    for i, j, grade in links:
        if grade in (SPELLING, TYPO, SOUND):
            familiar = max(familiar, (a[i] in GIVEN_GENDER) + (b[j] in GIVEN_GENDER))
            established = max(established, min(log_frequency(a[i]), log_frequency(b[j])))
    return summarise(
        a,
        b,
        links,
        _title_conflict(one, other)
        or _gender_conflict(a, b)
        or _word_conflict(a, b, links, middle)
        or _order_conflict(one, other, links),
        middle=middle,
        suffixes=(one.suffix, other.suffix),
        respaced=len(a) < len(one.core) or len(b) < len(other.core),
        familiar=familiar,
        established=established,
        scripts=scripts,
        generic=len(b) > len(a) == len(links) == sum(len(word) > 1 for word in b),
    )


def plain_ends(name: PersonName) -> tuple[str, str] | None:
    """The given name and surname of a name that has nothing else, or only a middle initial."""
    words = name.words
    if name.script or name.nickname or words != name.core or len(words) not in (2, 3):
        return None
    is_plain = len(words[0]) > 1 < len(words[-1]) and (len(words) == 2 or len(words[1]) == 1)
    return (words[0], words[-1]) if is_plain else None


def ends_conflict(one: tuple[str, str], other: tuple[str, str]) -> bool:
    """Whether two :func:`plain_ends` agree in neither order.

    That is nine in ten of the look-alikes in a large archive, and this tells them in a fraction of the time.
    """
    (given, surname), (other_given, other_surname) = one, other
    if grade_given(given, other_given) != DIFFERENT and grade_spelling(surname, other_surname) != DIFFERENT:
        return False
    if given == other_given or surname == other_surname:
        return True
    return grade_given(given, other_surname) == DIFFERENT or grade_given(surname, other_given) == DIFFERENT


def is_pinyin(words: _Words) -> bool:
    return len(words) > 1 and not _CHINESE_SURNAMES.isdisjoint(words) and all(map(_PINYIN.fullmatch, words))


def _grade(a: _Words, b: _Words, i: int, j: int) -> int:
    x, y = a[i], b[j]
    x_is_last, y_is_last = i == len(a) - 1, j == len(b) - 1
    if len(x) == 1 or len(y) == 1:
        # An initial stands for a surname only in a surname's place: "Anna K." in a court report.
        is_misplaced = x_is_last != y_is_last and len(y if x_is_last else x) == 1
        return DIFFERENT if is_misplaced else grade_given(x, y)
    return grade_spelling(x, y) if x_is_last and y_is_last else grade_given(x, y)


def _grade_across_scripts(a: _Words, b: _Words, i: int, j: int) -> int:
    grade = _grade(a, b, i, j)
    return grade_romanised(a[i], b[j]) if grade == DIFFERENT else grade


def _comparable(name: PersonName, other: PersonName) -> _Words:
    """The name's words, spaced as the other's are, with just the particles and nickname that it uses."""
    words = name.core
    closed = close_up(name.words, other.words)
    if closed != words:
        particles = name.particles
        words = tuple(word for word in closed if word not in particles or word in other.core)
    if name.nickname and len(other.core) == 2 and grade_given(name.nickname, other.given) >= NICKNAME:
        return (name.nickname, *words[-1:])
    return words


def _title_conflict(one: PersonName, other: PersonName) -> str | None:
    suffixes = {one.suffix, other.suffix}
    if len(suffixes) == 2 and "" not in suffixes and suffixes != {"jr", "ii"}:
        return GENERATIONS
    if (one.gender or other.gender) and one.likely_gender * other.likely_gender < 0:
        # Mr. Lauren Hill is Lauren Hill, whatever the name suggests, but Mrs. John Hill is not John.
        is_surprise = one.given == other.given and not (one.gender and other.gender)
        if not is_surprise or "mrs" in one.titles + other.titles:
            return GENDERS
    if one.style and other.style:
        # A prince may become king, but not pope.
        return TITLES if (one.style == "pope") != (other.style == "pope") else None
    styled, plain = (one, other) if one.style else (other, one)
    if styled.style and plain.given and not _is_styled_form(styled, plain):
        return NAMES
    return None


def _is_styled_form(styled: PersonName, full: PersonName) -> bool:
    """Prince Mohammed may be Mohammed bin Salman, but Pope Francis is not Francis Bacon."""
    if styled.style in _BEFORE_SURNAME and styled.surname == full.surname:
        return True
    has_house = styled.style in ("sheikh", *full.titles) or not (_PATRONYMIC | {"of"}).isdisjoint(full.words)
    return has_house and grade_given(styled.surname, full.given) > INITIAL


def _gender_conflict(a: _Words, b: _Words) -> str | None:
    """Relatives' names can be a letter apart in both parts: Valentin Ivanov, Valentina Ivanova."""
    if len(a) < 2 or (a[0] == b[0] and len(a[0]) > 1):
        return None
    if GIVEN_GENDER.get(a[0], 0) * GIVEN_GENDER.get(b[0], 0) < 0 and a[0] not in b and b[0] not in a:
        return GENDERS
    if are_his_and_hers(a[0], b[0]) and grade_given(a[0], b[0]) == DIFFERENT:
        return GENDERS
    his, hers = (a[-1], b[-1]) if b[-1][-1] == "a" else (b[-1], a[-1])
    if hers[-1] == "a" != his[-1] and (feminine := _FEMININE.search(hers)):
        masculine = _MASCULINE.search(his)
        if masculine and his[: masculine.start()] == hers[: feminine.start()]:
            return GENDERS
    return None


def _middle(a: _Words, b: _Words, links: list[Link]) -> int:
    inner = [(i, j) for i, j, _ in links if 0 < i < len(a) - 1]
    if not inner:
        return -1
    i, j = inner[0]
    # W. is not H. W.: an initial stands for the first middle name, where a full word may be a second surname.
    skips_one = i == 1 and 1 < j < len(b) - 1 and links[0][:2] == (0, 0) and 1 in (len(a[1]), len(b[1]))
    return -1 if skips_one and all(link[1] != 1 for link in links) else 1


def _word_conflict(a: _Words, b: _Words, links: list[Link], middle: int) -> str | None:
    if not links:
        return NAMES
    if len(links) < len(a):
        if _are_two_ends(a, b, links) or _are_two_ends(b, a, [(j, i, grade) for i, j, grade in links]):
            return None
        return GIVEN_NAMES if links[0][0] else SURNAMES if links[-1][0] < len(a) - 1 else MIDDLE_NAMES
    if a != b and all(grade == INITIAL or len(a[i]) == 1 for i, _, grade in links):
        return NAMES
    if middle < 0:
        return MIDDLE_NAMES
    if len(b) > len(a) + 1 > 2 and _holds_someone_else(b, links):
        return SEVERAL
    _, j, grade = links[0]
    # People do go by a middle name, but a guess at one is too little: "C. B. Silva" is not "Bimal Silva".
    is_guess = grade < SHORTENED or (grade == INITIAL and len(b[j]) == 1 and len(b[0]) > 1)
    return GIVEN_NAMES if len(a) > 1 and 0 < j < links[-1][1] and is_guess else None


def _holds_someone_else(b: _Words, links: list[Link]) -> bool:
    """A span that runs over two people, "Cory Booker Jay Inslee", must not become a bridge between them."""
    first, last = min(j for _, j, _ in links), max(j for _, j, _ in links)
    if b[first] not in GIVEN_GENDER:
        return False
    return any(
        len(rest) > PARAMETERS.extra_words
        or (len(rest) > 1 and is_given_name(rest[0]) and len(rest[-1]) > 1 and not is_given_name(rest[-1]))
        for rest in (b[:first], b[last + 1 :])
    )


def _are_two_ends(a: _Words, b: _Words, links: list[Link]) -> bool:
    """Whether they are two ends of one long name: José Ignacio Sánchez and Ignacio Sánchez Amor."""
    if len(links) < 2 or any(grade < SPELLING or len(a[i]) == 1 for i, _, grade in links):
        return False
    if sum(map(len, a + b)) <= PARAMETERS.syllable_length * len(a + b):  # Kim Yo Jong is not Kim Jong Un
        return False
    in_order = [j for _, j, _ in sorted(links)] == list(range(len(links)))
    starts_well = min(links)[0] == 0 or is_given_name(a[0])
    return in_order and starts_well and max(links)[0] == len(a) - 1 and not is_given_name(a[-1])


def _order_conflict(one: PersonName, other: PersonName, links: list[Link]) -> str | None:
    """Surname first is common, but not where the order says who is whose son, or each reads as it stands."""
    if len(links) < 2 or all(before[1] < after[1] for before, after in pairwise(links)):
        return None
    if not _PATRONYMIC.isdisjoint(one.words[1:]) and not _PATRONYMIC.isdisjoint(other.words[1:]):
        return None if links[0][:2] == (0, 0) else GENERATIONS
    if links[0][1] < links[-1][1]:
        return None
    if one.script or other.script or one.text[:3].isupper() or other.text[:3].isupper():
        return None
    if one.given != other.given and one.given in GIVEN_GENDER and other.given in GIVEN_GENDER:
        return GIVEN_NAMES
    is_loose = all(grade != SAME for _, _, grade in links) and any(grade < NICKNAME for _, _, grade in links)
    return NAMES if is_loose else None
