"""How far two words of a name agree."""

from __future__ import annotations

from collections import defaultdict
from functools import cache, lru_cache
from itertools import product, starmap

from rapidfuzz.distance import OSA

from newsgraph.names.folding import CACHED, outline, sound, spelling, spelling_variants
from newsgraph.names.frequency import is_given_name, log_frequency
from newsgraph.names.lexicon import GIVEN_GENDER, sections, word_set
from newsgraph.names.parameters import PARAMETERS

# Grades of agreement, weakest first, so that a model can take them as numbers; 0 is for a missing word.
DIFFERENT = -1
SOUND, TYPO, SHORTENED, INITIAL, NICKNAME, SPELLING, SAME = range(1, 8)

_FORMS = [line.split() for line in sections("same_names")["forms"]]
_LISTED_PAIRS = frozenset((a, b) for line in _FORMS for a in line for b in line)
_FAMILIAR = GIVEN_GENDER.keys() | {word for line in _FORMS for word in line}
_EVERYDAY = {latin: frozenset(names) for latin, *names in map(str.split, sections("same_names")["latin"])}
_FEMININE = word_set("feminine", "feminine")
_NONE: frozenset[str] = frozenset()


@cache
def _formal_names() -> dict[str, frozenset[str]]:
    from nicknames import name_triplets

    formal: defaultdict[str, set[str]] = defaultdict(set)
    for name, relation, nickname in name_triplets():
        if relation == "has_nickname" and _is_in_use(nickname, name):
            formal[nickname].add(name)
    for first, *others in _FORMS:
        for other in others:
            formal[other].add(first)
    return {name: frozenset(names) for name, names in formal.items()}


def _is_in_use(nickname: str, name: str) -> bool:
    """The package serves genealogists, and lists forms that no living person has: Bill for Robert."""
    if GIVEN_GENDER.get(name, 0) * GIVEN_GENDER.get(nickname, 0) < 0:
        return False
    return nickname not in GIVEN_GENDER or nickname[0] == name[0] or nickname[:3] in name


def formal_names(word: str) -> frozenset[str]:
    """The given names that a word may stand for: "bill" gives "william"."""
    return _formal_names().get(word, _NONE)


def related_names(word: str) -> set[str]:
    """Two given names that a list joins, however unlike they are, have one of these in common."""
    return {word, *formal_names(word), *_EVERYDAY.get(word, _NONE)}


def _is_nickname(a: str, b: str) -> bool:
    formal = _formal_names()
    of_a, of_b = formal.get(a, _NONE), formal.get(b, _NONE)
    if b in of_a or a in of_b or (a, b) in _LISTED_PAIRS:
        return True
    if everyday := _EVERYDAY.get(a):
        return b in everyday or not everyday.isdisjoint(of_b)
    if everyday := _EVERYDAY.get(b):
        return a in everyday or not everyday.isdisjoint(of_a)
    # Two pet forms of one name, such as Bob and Bobby; Ed and Ned are more likely two men.
    return a[:3] == b[:3] and not of_a.isdisjoint(of_b)


@lru_cache(CACHED)
def grade_spelling(a: str, b: str) -> int:
    """Whether two folded words could be one word, written in two ways."""
    if a == b:
        return SAME
    shortest, longest = (len(a), len(b)) if len(a) < len(b) else (len(b), len(a))
    if shortest < 2 or not (a.isalpha() and b.isalpha()):
        return DIFFERENT
    spelt_a, spelt_b = spelling(a), spelling(b)
    if spelt_a == spelt_b:
        return SPELLING
    edits = min(OSA.distance(a, b), OSA.distance(spelt_a, spelt_b))
    same_initial = a[0] == b[0]
    needed = PARAMETERS.one_edit_same_initial_length if same_initial else PARAMETERS.one_edit_length
    if edits == 1 and shortest >= needed:
        return TYPO
    if shortest < PARAMETERS.several_edits_length or edits > longest // 2 + 1:
        return DIFFERENT
    if min(log_frequency(a), log_frequency(b)) >= PARAMETERS.frequent:  # Johnson is no typo for Jackson
        return DIFFERENT
    two_typos = edits == 2 and shortest + longest >= PARAMETERS.two_edits_total_length
    if same_initial and (two_typos or (edits == 3 and shortest >= PARAMETERS.three_edits_length)):
        return TYPO
    return (
        SOUND
        if any(starmap(_sound_alike, product(spelling_variants(a), spelling_variants(b))))
        else DIFFERENT
    )


def _sound_alike(a: str, b: str) -> bool:
    if OSA.distance(a, b) > max(len(a), len(b)) // PARAMETERS.letters_per_edit or sound(a) != sound(b):
        return False
    return (
        a == b
        or len(sound(a)) >= PARAMETERS.consonants
        or len(a) == len(b) >= PARAMETERS.few_consonants_length
    )


@lru_cache(CACHED)
def grade_given(a: str, b: str) -> int:
    """Like :func:`grade_spelling`, for given names, which also have initials and nicknames."""
    if a == b:
        return SAME
    if (len(a), a) > (len(b), b):
        a, b = b, a
    if len(a) == 1:
        return INITIAL if b[0] == a else DIFFERENT
    if GIVEN_GENDER.get(a, 0) * GIVEN_GENDER.get(b, 0) < 0:
        return DIFFERENT
    if spelling(a) == spelling(b):
        return SPELLING
    if _is_nickname(a, b):
        return NICKNAME
    if are_his_and_hers(a, b):
        return DIFFERENT
    is_start = len(a) >= PARAMETERS.prefix_length and b.startswith(a)
    if a not in _FAMILIAR or b not in _FAMILIAR:
        grade = grade_spelling(a, b)
        # Jerry for Jerrold: a familiar pet form keeps the start of a name that no list has.
        is_pet_form = a in _FAMILIAR and a.endswith(("y", "ie")) and len(a) >= PARAMETERS.pet_form_length
        is_start |= is_pet_form and b.startswith(a.rstrip("yie"))
        is_end = len(a) >= PARAMETERS.suffix_length and b.endswith(a)  # Enza for Vincenza
        return SHORTENED if (is_start or is_end) and grade != TYPO else grade
    # Reporters mix up Kirsten and Kristen, but not Marco and Mario.
    if len(a) >= PARAMETERS.familiar_one_edit_length and a[0] == b[0] and sound(a) == sound(b):
        allowed = 2 if len(a) >= PARAMETERS.familiar_two_edits_length else 1
        return TYPO if OSA.distance(a, b) <= allowed else DIFFERENT
    return SHORTENED if is_start else DIFFERENT


def are_his_and_hers(a: str, b: str) -> bool:
    """Jamil and Jamila, Renato and Renata. An "a" after an unknown word may be a typo, but not for an "o"."""
    his, hers = (a, b) if b[-1] == "a" else (b, a)
    if hers[-1] != "a" or hers[:-1] != his.removesuffix("o") or GIVEN_GENDER.get(hers) == 1:
        return False
    if his[-1] == "o":
        return len(his) > PARAMETERS.prefix_length
    return (is_given_name(his) and is_given_name(hers)) or (hers in _FEMININE and GIVEN_GENDER.get(his) != -1)


def grade_romanised(a: str, b: str) -> int:
    """For a word from another script, whose romanisation is only a rough guide."""
    if len(a) < 2 or len(b) < 2:
        return DIFFERENT
    bare_a, bare_b = outline(a), outline(b)
    slack = min(len(bare_a), len(bare_b)) >= PARAMETERS.consonants and len(bare_a) != len(bare_b)
    return SOUND if bare_a and OSA.distance(bare_a, bare_b) <= slack else DIFFERENT
