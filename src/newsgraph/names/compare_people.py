"""Whether two names can be one person's."""

from __future__ import annotations

from newsgraph.names.agreement import Agreement, summarise
from newsgraph.names.alignment import Link, align, close_up
from newsgraph.names.lexicon import GIVEN_GENDER, word_set
from newsgraph.names.people import PersonName
from newsgraph.names.words import DIFFERENT, INITIAL, NICKNAME, SAME, grade_given, grade_spelling

_PATRONYMIC = word_set("titles", "patronymic")
_Words = tuple[str, ...]


def compare_people(one: PersonName, other: PersonName) -> Agreement:
    """Align the words in any order, then look for a reason why they cannot be one person's."""
    a, b = _comparable(one, other), _comparable(other, one)
    respaced = len(a) < len(one.core) or len(b) < len(other.core)
    if (len(a), a) > (len(b), b):
        one, other, a, b = other, one, b, a
    last_a, last_b = len(a) - 1, len(b) - 1

    def grade(i: int, j: int) -> int:
        if i == last_a and j == last_b and (i or not j or len(a[i]) > 1):
            if i and min(len(a[i]), len(b[j])) == 1:  # "Anna K." in a court report
                return grade_given(a[i], b[j])
            if i and a[0] == b[0] and a[0] not in GIVEN_GENDER and grade_given(a[i], b[j]) == DIFFERENT:
                return DIFFERENT if a[i] in GIVEN_GENDER else grade_spelling(a[i], b[j])  # surname first
            return grade_spelling(a[i], b[j])
        found = grade_given(a[i], b[j])
        return (
            DIFFERENT if found == INITIAL and (i == last_a) != (j == last_b) and len(a) != len(b) else found
        )

    links = align(a, b, grade)
    middle = _middle(a, b, links) if last_a > 1 else 0
    conflict = _title_conflict(one, other) or _word_conflict(a, b, links, middle)
    if not conflict and len(links) > 1 and links[0][1] > links[-1][1]:
        conflict = _order_conflict(one, other, links)
    inexact = [(a[i], b[j]) for i, j, found in links if found != SAME]
    return summarise(
        a,
        b,
        links,
        conflict,
        middle=middle,
        suffix=(1 if one.suffix == other.suffix else -1) if one.suffix or other.suffix else 0,
        respaced=respaced,
        familiar=max([(x in GIVEN_GENDER) + (y in GIVEN_GENDER) for x, y in inexact]) if inexact else 0,
        generic=len(b) > len(links) == sum(len(word) > 1 for word in b),
    )


def _comparable(name: PersonName, other: PersonName) -> _Words:
    """The name's words, spaced as the other's are, with just the particles and nickname that it uses."""
    words = name.core
    if len(name.words) > 2 or len(name.words) != len(other.words):
        closed = close_up(name.words, other.words)
        if closed is not name.words or words != closed:
            particles = name.particles
            words = tuple(word for word in closed if word not in particles or word in other.core)
    if name.nickname and other.given and grade_given(name.nickname, other.given) >= NICKNAME:
        return (name.nickname, *words[-1:]) if len(other.core) == 2 else words
    return words


def _title_conflict(one: PersonName, other: PersonName) -> str | None:
    if (
        one.suffix != other.suffix
        and one.suffix
        and other.suffix
        and {one.suffix, other.suffix} != {"jr", "ii"}
    ):
        return "different generations"
    if one.gender or other.gender:
        # A woman may be styled by her husband's name, but Mrs. Clinton is still not Bill.
        if one.likely_gender * other.likely_gender < 0:
            return "a man and a woman"
        if one.style != other.style and "pope" in (one.style, other.style) and one.style and other.style:
            return "different titles"
    return None


def _middle(a: _Words, b: _Words, links: list[Link]) -> int:
    inner = [(i, j) for i, j, _ in links if 0 < i < len(a) - 1]
    if not inner:
        return -1
    i, j = inner[0]
    # W. is not H. W.: an initial stands for the first middle name, where a full word may be a second surname.
    skips_one = i == 1 and j > 1 and links[0][:2] == (0, 0) and 1 in (len(a[1]), len(b[1]))
    return -1 if skips_one and all(link[1] != 1 for link in links) else 1


def _word_conflict(a: _Words, b: _Words, links: list[Link], middle: int) -> str | None:
    if not links or all(grade == INITIAL or len(a[i]) == 1 for i, _, grade in links):
        return None if a == b and a else "different names"
    if len(links) < len(a):
        return _leftover_conflict(a, b, links)
    if middle < 0:
        return "different middle names"
    _, j, grade = links[0]
    if (
        len(a) > 1
        and 0 < j <= links[-1][1]
        and grade < NICKNAME
        and len(b[0]) > 1
        and len(a[0]) + len(b[j]) > 2
    ):
        return "different given names"  # people do go by a middle name, but not by a guess at one
    return None


def _leftover_conflict(a: _Words, b: _Words, links: list[Link]) -> str | None:
    """Each name has a word that the other lacks."""
    run = [(i, j) for i, j, grade in links if grade == SAME and len(a[i]) > 2]
    if len(run) == len(links) >= 2 and len({i - j for i, j in run}) == 1:
        (i, j), (last_i, last_j) = run[0], run[-1]
        # José Ignacio Sánchez and Ignacio Sánchez Amor are two ends of one long name.
        overlaps = (i == 0 and last_j == len(b) - 1) or (j == 0 and last_i == len(a) - 1)
        if overlaps and a[last_i] not in GIVEN_GENDER:
            return None
    if links[0][0] > 0:
        return "different given names"
    return "different surnames" if links[-1][0] < len(a) - 1 else "different middle names"


def _order_conflict(one: PersonName, other: PersonName, links: list[Link]) -> str | None:
    """Surname first is common, but not where the order says who is whose son."""
    if not _PATRONYMIC.isdisjoint(one.words[1:]) and not _PATRONYMIC.isdisjoint(other.words[1:]):
        return "different given names"
    if any(grade < INITIAL for _, _, grade in links) and all(grade != SAME for _, _, grade in links):
        return "different names"
    return None
