"""Whether a person belongs to an organisation in their sentence, where no role's phrase joins the two.

"Acme's Ana Roe", "Roe, who joined Acme". A logistic regression on the words between and around them decides.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from newsgraph.ingest.roles.classes import Sentence
from newsgraph.ingest.roles.phrases import Phrase
from newsgraph.names.lexicon import word_set

REACH = 20
"""How many tokens may lie between the two."""
THRESHOLDS = {"role": 0.3, "placed": 1.0, "bare": 1.0}
"""In log odds, for a person whom the phrases gave a role alone, another organisation, or nothing."""

_LEFT = word_set("roles", "left")
_SHAPE = str.maketrans("MNCznyX", "wwwwwww")
_DISTANCES = "0123445566667777777788"


def candidates(
    sentence: Sentence, found: Mapping[int, Sequence[Phrase]]
) -> Iterator[tuple[int, int, list[str]]]:
    """Each person with each other organisation nearby, and the features of the pair."""
    classes = sentence.classes
    organisations = [token for token in sentence.names if classes[token] == "O"]
    taken = {phrase.organisation for phrases in found.values() for phrase in phrases}
    for person, phrases in found.items():
        own = {phrase.organisation for phrase in phrases}
        state = "placed" if own.intersection(organisations) else "role" if phrases else "bare"
        for other in organisations:
            if abs(other - person) <= REACH and other not in own:
                features = _features(sentence, person, other, phrases, state)
                yield (
                    person,
                    other,
                    [*features, "taken", f"taken {features[1]}"] if other in taken else features,
                )


def _features(
    sentence: Sentence, person: int, other: int, phrases: Sequence[Phrase], state: str
) -> list[str]:
    """The first is `state`, a key of `THRESHOLDS`."""
    tokens, classes = sentence.tokens, sentence.classes
    side, start, end = (">", person + 1, other) if person < other else ("<", other + 1, person)
    between = classes[start:end]
    shape = between.translate(_SHAPE)
    words = [
        letter if letter in "POLn" else token.lstrip().lower()[:6]
        for token, letter in zip(tokens[start:end], between, strict=True)
    ]
    content = [word for word, letter in zip(words, between, strict=True) if letter != "d"]
    near, far = (content[:2], content[-2:]) if side == ">" else (content[:-3:-1], content[1::-1])
    role = phrases[0].role.rpartition(" ")[2].lower() if phrases else ""
    name = tokens[other].rpartition(" ")[2].lower()
    features = [
        state,
        f"{state}{side}{_DISTANCES[min(len(words), REACH)]}",
        f"{state} {role}",
        f"{state} full {' ' in tokens[person].strip()}",
        f"{state}{side} then {classes[other + 1]}",
        f"{state}{side} by {far[-1:]}",
        f"{side}shape {shape}",
        f"{side}opens {shape[:2]}",
        f"{side}closes {shape[-2:]}",
        f"{side}closes {between[-3:]}",
        f"{side}near {near[:1]}",
        f"{side}near {near}",
        f"{side}far {far}",
        f"{side}around {classes[start - 2]}{classes[end + 1]} {shape[:3]}",
        f"before {tokens[other - 1].lstrip().lower() if other else ''}",
        f"after {''.join(tokens[other + 1 : other + 2]).lstrip().lower()}",
        f"name {name}",
        f"name {name} {side}{shape[:2]}",
        *[f"{side}has {letter} {state == 'bare'}" for letter in "PORW." if letter in between],
        *[side + word for word in words],
    ]
    if len(words) < 5:
        features.append(f"{side}words {' '.join(words)}")
    return features


def link(sentence: Sentence, found: dict[int, list[Phrase]], weights: Mapping[str, float]) -> None:
    """Give each person in `found` their likely candidates. The likeliest goes with a role that lacks one."""
    likely = [
        (odds, person, other)
        for person, other, features in candidates(sentence, found)
        if (odds := sum(filter(None, map(weights.get, features)))) > THRESHOLDS[features[0]]
    ]
    for _, person, other in sorted(likely, reverse=True):
        phrases = found[person]
        unplaced = next((phrase for phrase in phrases if phrase.organisation is None), None)
        if unplaced:
            phrases[phrases.index(unplaced)] = unplaced._replace(organisation=other)
        else:
            between = sentence.text(min(person, other) + 1, max(person, other)).lower().split()
            phrases.append(Phrase("", other, not _LEFT.isdisjoint(between)))
