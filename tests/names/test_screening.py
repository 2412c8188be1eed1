"""The screen spares the grading of most pairs, and never refuses one that the grades would pass."""

import random
from itertools import combinations

import numpy as np
from nicknames import name_triplets

from newsgraph.names import parse_person
from newsgraph.names.compare_people import ends_conflict, plain_ends
from newsgraph.names.grades import _EVERYDAY, _FAMILIAR, _FORMS, formal_names
from newsgraph.names.screening import describe_ends, may_agree

LISTED = sorted(_FAMILIAR)
ALIKE = [
    "mikhail",
    "michail",
    "merkel",
    "merkelova",
    "gaddafi",
    "qadhafi",
    "enza",
    "vincenza",
    "oleksandrovych",
]


def slip(word, chance):
    at = chance.randrange(len(word))
    return word[:at] + chance.choice(["", *"aeoucksh"]) + word[at + chance.randrange(2) :]


def test_the_screen_refuses_most_strangers_and_nobody_else():
    chance = random.Random(0)
    related = [(word, other) for word in LISTED for other in sorted(formal_names(word))]
    related += [(word, word.rstrip("yie") + "rold") for word in LISTED]
    related += [(latin, name) for latin, names in _EVERYDAY.items() for name in sorted(names)]
    related += [(nickname, name) for name, _, nickname in sorted(name_triplets())]
    related += [pair for words in (ALIKE, *_FORMS) for pair in combinations(words, 2)]
    for word in chance.sample(LISTED, 300) + 50 * ALIKE:
        other = word
        related += [(word, other := slip(other, chance) or word) for _ in range(3)]
    pairs = []
    for one, other in related:
        pairs += [
            (f"{one} Baker", f"{other} Baker"),
            (f"Ann {one}", f"Ann {other}"),
            (f"{one} Baker", f"Baker {other}"),
        ]
    texts = [text.title() for pair in pairs for text in pair]
    ends = [plain_ends(parse_person(text)) for text in texts]
    agree = np.array(
        [not (a and b and ends_conflict(a, b)) for a, b in zip(ends[::2], ends[1::2], strict=True)]
    )
    described, left = describe_ends(texts), np.arange(0, len(texts), 2)
    assert 0.3 < agree.mean() < 0.9
    assert (
        may_agree(described, left, left + 1)[agree].all()
        and may_agree(described, left + 1, left)[agree].all()
    )
    surnames = left[1::3]
    assert may_agree(described, surnames, np.roll(surnames, 999)).mean() < 0.2
