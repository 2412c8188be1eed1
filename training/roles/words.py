"""Learn the nouns that name roles, the words that modify them, and the adjectives of places."""

import re
import zoneinfo
from collections import Counter, defaultdict
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
from sklearn.model_selection import cross_val_predict
from sklearn.neural_network import MLPClassifier

from newsgraph.ingest.tagger.naming import MODEL_FOLDER
from newsgraph.ingest.tagger.vocabulary import Vocabulary
from newsgraph.names.lexicon import sections, word_set

ENDS = "at|of|for|with|who|from|in|on|and|to|by|that|as|the|a|an"
WORD = rf"(?!(?:{ENDS})\b)[a-z][a-z-]+"
APPOSITION = re.compile(
    rf"<PERSON>, (?:\d\d, )?(an?|the) ((?:(?:{WORD}|<ORG>|<PLACE>) ){{0,4}})({WORD})"
    r"(?=,| (?:at|of|for|with|who|from) )"
)
BEFORE_NAME = re.compile(r"(?:<ORG>|[Ff]ormer) (?:[A-Za-z]+ )?([A-Za-z][A-Za-z-]+)\.? <PERSON>")
NOT_ROLES = word_set("titles", "kin") | {"mr", "mrs", "ms", "miss", "man", "woman", "person", "one", "friend"}
SHORT_TITLES = {line.split()[0] for line in sections("roles")["abbreviations"]}
NOT_ROLES |= {"dr", "sir", "lord"}


def masked(text, spans):
    """The text with each name replaced by its type."""
    parts, last = [], 0
    for start, end, type in spans:
        parts += (text[last:start], f"<{type}>")
        last = end
    return "".join(parts) + text[last:]


def vectors(words):
    with np.load(MODEL_FOLDER / "words.npz") as arrays:
        vocabulary = Vocabulary(arrays["keys"], len(words) + 1)
        entries = vocabulary.entries[vocabulary.number(words)]
        return arrays["lexicon"][entries] / 40


def role_nouns(texts, counts):
    """Nouns that often describe a named person train a classifier of word vectors, which finds the rest."""
    after = Counter(match[3] for text in texts for match in APPOSITION.finditer(text))
    before = Counter(word.lower() for text in texts for word in BEFORE_NAME.findall(text))
    words = sorted(word for word, count in counts.items() if count >= 1)
    seen = np.array([(after[word], before[word], counts[word]) for word in words])
    rate = (seen[:, 0] + seen[:, 1]) / seen[:, 2]
    known = np.isin(words, sorted(word_set("titles", "role")))
    positive = known | ((seen[:, 0] >= 2) & (rate > 0.012))
    labelled = positive | (seen[:, 2] >= 40) & (rate < 0.002)
    features = np.hstack([vectors(words), [[word.endswith(e) for e in SUFFIXES] for word in words]])
    network = MLPClassifier((64,), alpha=0.05, max_iter=150, random_state=0)
    chance = network.fit(features[labelled], positive[labelled]).predict_proba(features)[:, 1]
    chance[labelled] = cross_val_predict(
        network, features[labelled], positive[labelled], method="predict_proba", cv=4
    )[:, 1]
    chosen = (
        known
        | (chance > np.where(seen[:, 2] < 3, 0.85, 0.6))
        | (chance > 0.1) & (rate > 0.004) & (seen[:, 2] >= 3)
        | (seen[:, 0] >= 4) & (rate > 0.004)
    )
    chosen |= (seen[:, 0] >= 25) | (seen[:, 0] >= 1) & (seen[:, 1] >= 3) & (rate > 0.01)
    chosen |= np.isin(words, sorted(word_set("titles", "courtesy"))) & (seen[:, 1] >= 3) & (rate > 0.02)
    roles = {word for word, keep in zip(words, chosen, strict=True) if keep and word[-2:] != "ed"} - NOT_ROLES
    # Such as "longtime", which leads to another role and hardly ever ends the phrase.
    pairs = (pairwise(text.lower().split()) for text in texts)
    leading = Counter(a for a, b in chain.from_iterable(pairs) if a in roles and b in roles)
    modifying = {w for w, n in leading.items() if n >= 2 + counts[w] / 12 and n > 20 * (after[w] + before[w])}
    return roles - (modifying - word_set("titles", "role", "office") - SHORT_TITLES)


SUFFIXES = ("er", "or", "ist", "an", "ant", "ent", "s", "ed", "ing", "ly", "y", "al")


def modifiers(texts, counts, roles):
    """Words that often stand between an article and a role noun, and are not mostly verbs."""
    phrase = re.compile(
        rf"(?:\b(?:[Aa]n?|[Tt]he|[Ff]ormer)|>['’]s) (?:<ORG> |<PLACE> )?((?:{WORD} ){{2,4}})"
        r"(?:<PERSON>|at |of |for |who |with )",
        re.IGNORECASE,
    )
    inside, verbs = Counter(), Counter()
    for text in texts:
        for run in phrase.findall(text):
            *others, head = run.lower().split()
            if head in roles:
                inside.update(others[-2:])
        inside.update(
            2 * re.findall(rf"<PERSON>, (?:chief |senior )({WORD}) [a-z]+ (?:at|for|with) <ORG>", text)
        )
        for match in APPOSITION.finditer(text):
            if match[3] in roles:
                inside.update(2 * re.findall(WORD, match[2]))
        verbs.update(re.findall(r"(?:\b(?:[Hh]e|[Ss]he|[Tt]hey|who|has|had|have|would|will)) ([a-z]+)", text))
    found = {w for w, n in inside.items() if n >= 2 and n > counts[w] / 1500 and n > verbs[w] / 2}
    return found - roles - taking_objects(texts, counts)


def taking_objects(texts, counts):
    """Prepositions and participles such as "following": an article often comes after them, seldom before."""
    articles = {"the", "a", "an", "his", "her", "their"}
    followed, preceded = Counter(), Counter()
    for text in texts:
        for first, second in pairwise(text.lower().split()):
            if second in articles:
                followed[first] += 1
            elif first in articles:
                preceded[second] += 1
    return {w for w, n in followed.items() if n > 0.13 * counts[w] and n > 2 * preceded[w]}


def countries():
    """The names in the time zone database's table: "Korea (South)" as "South Korea"."""
    lines = Path(zoneinfo.TZPATH[0], "iso3166.tab").read_text("utf-8").splitlines()
    names = [line.split("\t")[1] for line in lines if not line.startswith("#")]
    names = [re.sub(r"(\w+) \((North|South)\)", r"\2 \1", name) for name in names]
    return sorted({name for name in names if "(" not in name} | {"Britain", "Europe", "America", "Scotland"})


def adjectives(articles):
    """Each word that is used like "French", with the country that it resembles or that its articles name."""
    used = re.compile(r"\b(?:[a-z]+|<\w+>,) ((?:North |South |Sri |Costa )?[A-Z][a-z]+) ([A-Za-z]+)")
    national, named = Counter(), Counter()
    holders, places = defaultdict(set), defaultdict(set)
    for number, (text, spans) in enumerate(articles):
        for start, end, _ in spans:
            named[text[start:end]] += 1
            places[text[start:end]].add(number)
        for word, noun in used.findall(masked(text, spans)):
            holders[word].add(number)
            national[word] += noun in ("government", "authorities", "capital", "Prime", "Foreign")
    found, known = {}, countries()
    for word, numbers in holders.items():
        stem = re.sub(r"(?:i?an|ese|ish|ic|i|n)$", "", word)
        is_national = national[word] >= 3 + len(numbers) / 50
        if named[word] > 2 * len(numbers) or word in known or (stem == word and not is_national):
            continue
        scores = [(0.0, "")]
        for country in known:
            dice = 2 * len(places[country] & numbers) / (len(places[country]) + len(numbers))
            alike = len(stem) > 3 and country.startswith(stem) and len(country) - len(stem) < 3
            if (alike and stem != word) or (is_national and country[0] == word[0]):
                scores.append((dice + 0.3 * alike + 0.1 * (country[:2] == word[:2]), country))
            elif is_national:
                scores.append((dice - 0.1, country))
        if max(scores)[0] > 0.2:
            found[word] = max(scores)[1]
    return found
