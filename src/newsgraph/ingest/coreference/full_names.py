"""Which of an article's full names are forms of one another."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from newsgraph.ingest.coreference.parameters import PARAMETERS
from newsgraph.ingest.coreference.person import Person
from newsgraph.names import PersonName
from newsgraph.names.compare_people import compare_people
from newsgraph.names.grades import INITIAL, SHORTENED

_CONFLICT, _UNSURE, _ALIKE = range(3)


def join_forms(people: Iterable[Person]) -> list[Person]:
    """Merge people of one form each, the fullest first. A form that fits two people joins neither."""
    joined: list[Person] = []
    by_word: defaultdict[str, list[Person]] = defaultdict(list)
    for person in sorted(people, key=lambda person: -len(person.forms[0].core)):
        form = person.forms[0]
        keys = [word for word in form.core if len(word) > 1]
        candidates = {
            id(p): p
            for key in keys
            if key in by_word and len(by_word[key]) <= PARAMETERS.max_candidates
            for p in by_word[key]
        }
        fitting = [candidate for candidate in candidates.values() if _fits(person, candidate)]
        if len(fitting) == 1:
            fitting[0].absorb(person)
            person = fitting[0]
        else:
            joined.append(person)
        for key in keys:
            if len(by_word[key]) <= PARAMETERS.max_candidates and person not in by_word[key]:
                by_word[key].append(person)
    return joined


def _fits(person: Person, candidate: Person) -> bool:
    if person.titled_gender * candidate.titled_gender < 0:
        return False
    relations = [_relation(person.forms[0], form) for form in candidate.forms[: PARAMETERS.max_candidates]]
    return _ALIKE in relations and _CONFLICT not in relations


@lru_cache(1 << 15)
def _relation(a: PersonName, b: PersonName) -> int:
    if _plainly_differ(a, b):
        return _CONFLICT
    agreement = compare_people(a, b)
    if agreement.conflict:
        return _CONFLICT
    if a.style or b.style:
        # With no surname to go by, another language's form of a name is another country's king.
        return _UNSURE if a.style and b.style and (a.style != b.style or agreement.edits > 1) else _ALIKE
    if agreement.suffix < 0:  # an article that prints both forms usually means father and son
        return _UNSURE
    if agreement.weakest >= SHORTENED:
        return _ALIKE if agreement.weakest > INITIAL or agreement.surname > INITIAL else _UNSURE
    is_typo = agreement.weakest > 0 and agreement.inexact == 1
    is_typo &= agreement.word_similarity >= PARAMETERS.typo_similarity
    return _ALIKE if is_typo and (agreement.familiar < 2 or agreement.edits == 1) else _UNSURE


def _plainly_differ(a: PersonName, b: PersonName) -> bool:
    """A short cut for two Johns, most of the pairs that share a word."""
    return (
        len(a.words) == len(b.words) == 2
        and a.given == b.given
        and a.surname[0] != b.surname[0]
        and (a.surname[-2:] != b.surname[-2:])
    )
