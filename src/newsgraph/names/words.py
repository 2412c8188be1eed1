"""How far two words of a name agree."""

from __future__ import annotations

from collections import defaultdict
from functools import cache, lru_cache

from rapidfuzz.distance import OSA

from newsgraph.names.folding import CACHED, sound, spelling
from newsgraph.names.lexicon import GIVEN_GENDER, sections

# Grades of agreement, weakest first, so that a model can take them as numbers.
DIFFERENT, MISSING, SOUND, TYPO, SHORTENED, INITIAL, NICKNAME, SPELLING, SAME = range(-1, 8)


@cache
def _formal_names() -> dict[str, frozenset[str]]:
    from nicknames import name_triplets

    formal: defaultdict[str, set[str]] = defaultdict(set)
    for name, relation, nickname in name_triplets():
        if relation == "has_nickname" and GIVEN_GENDER.get(name, 0) * GIVEN_GENDER.get(nickname, 0) >= 0:
            formal[nickname].add(name)
    for line in sections("same_names")["forms"]:
        first, *others = line.split()
        for other in others:
            formal[other].add(first)
    return {name: frozenset(names) for name, names in formal.items()}


@cache
def _listed_forms() -> frozenset[tuple[str, str]]:
    lines = [line.split() for line in sections("same_names")["forms"]]
    return frozenset((a, b) for line in lines for a in line for b in line)


def formal_names(word: str) -> frozenset[str]:
    """The given names that a word may stand for: "bill" gives "william"."""
    return _formal_names().get(word, frozenset())


def _is_nickname(a: str, b: str) -> bool:
    of_a, of_b = formal_names(a), formal_names(b)
    if b in of_a or a in of_b or (a, b) in _listed_forms():
        return True
    # Two pet forms of one name, such as Bob and Bobby; Ed and Ned are more likely two men.
    return a[:2] == b[:2] and not of_a.isdisjoint(of_b)


@lru_cache(CACHED)
def grade_spelling(a: str, b: str) -> int:
    """Whether two folded words could be one word, written in two ways."""
    if a == b:
        return SAME
    shortest = min(len(a), len(b))
    if shortest < 2 or not (a.isalpha() and b.isalpha()):
        return DIFFERENT
    spelt_a, spelt_b = spelling(a), spelling(b)
    if spelt_a == spelt_b:
        return SPELLING
    edits = min(OSA.distance(a, b), OSA.distance(spelt_a, spelt_b))
    # One letter is much of a short word, and its first letter is seldom mistyped.
    if edits == 1 and (shortest >= 5 or (shortest >= 3 and a[0] == b[0])):
        return TYPO
    if edits == 2 and shortest >= 7 and a[0] == b[0]:
        return TYPO
    if shortest >= 4 and edits <= max(len(a), len(b)) // 2 and len(sound(a)) >= 3 and sound(a) == sound(b):
        return SOUND
    return DIFFERENT


@lru_cache(CACHED)
def grade_given(a: str, b: str) -> int:
    """Like :func:`grade_spelling`, for given names, which also have initials and nicknames."""
    if a == b:
        return SAME
    if len(a) > len(b):
        a, b = b, a
    if len(a) == 1:
        return INITIAL if b[0] == a else DIFFERENT
    if GIVEN_GENDER.get(a, 0) * GIVEN_GENDER.get(b, 0) < 0:
        return DIFFERENT
    grade = grade_spelling(a, b)
    if grade == SPELLING:
        return grade
    if _is_nickname(a, b):
        return NICKNAME
    if a in GIVEN_GENDER and b in GIVEN_GENDER:
        return DIFFERENT
    if grade == DIFFERENT and len(a) >= 3 and b.startswith(a):
        return SHORTENED
    return grade
