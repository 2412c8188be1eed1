"""Train the model of `ingest/roles/links.py`, on three kinds of example.

- `pairs.csv`: model-labelled pairs in sentences of the news, each as an article's id and offsets.
- KnowledgeNet (Diffbot, CC BY-SA 4.0).
- Distant supervision: where a role's phrase joins a person to an organisation, their other meetings in the
  news are positive, and that person's meetings with other organisations are negative.
"""

import csv
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from newsgraph.ingest.coreference import chain_mentions
from newsgraph.ingest.roles import read_sentences
from newsgraph.ingest.roles.links import candidates
from newsgraph.ingest.roles.phrases import phrases
from newsgraph.model import Span
from newsgraph.names import parse_organisation
from newsgraph.sentences import sentence_starts

PER_PAIR, PER_PERSON = 3, 12
"""Limits on distant examples, so that the famous do not decide."""
WEIGHTS = {"news": 1.0, "knowledgenet": 0.5, "distant": 0.05}


class Meeting(NamedTuple):
    article: str
    person: Span
    organisation: Span
    names: tuple[str, str]
    features: list[str]
    """None at all, if a phrase joins the two."""


def meetings(articles):
    """Each pair that is joined or might be, in articles that are (id, text, spans)."""
    for id, text, spans in articles:
        names = {start: c.name for c in chain_mentions([text], [spans]) for _, start, _ in c.mentions}
        for sentence, people in read_sentences(text, spans, sentence_starts(text)):
            found = {person: phrases(sentence, person) for person in people}
            ends = {(person, phrase.organisation) for person in people for phrase in found[person]}
            given = [(a, b, []) for a, b in ends if b is not None and sentence.classes[b] == "O"]
            for *pair, features in [*given, *candidates(sentence, found)]:
                a, b = map(sentence.names.get, pair)
                yield Meeting(id, a, b, (names[a.start], names[b.start]), features)


def label(meeting, pairs, otherwise=None):
    """That of the pair, among (person's offsets, organisation's, label), that overlaps the meeting."""
    for *offsets, belongs in pairs:
        if all(a < span.end and span.start < b for (a, b), span in zip(offsets, meeting[1:3], strict=True)):
            return belongs
    return otherwise


def from_news(met):
    pairs = defaultdict(list)
    with Path(__file__).with_name("pairs.csv").open(encoding="utf-8") as file:
        for id, *row in list(csv.reader(file))[1:]:
            a, b, c, d, belongs = map(int, row)
            pairs[id].append(((a, b), (c, d), bool(belongs)))
    return [(meeting, label(meeting, pairs[meeting.article])) for meeting in met]


def from_knowledgenet(met, rows):
    """A sentence that was read only for chief executives says nothing of its other pairs."""
    pairs = {row["id"]: [(role["person"], role["target"], True) for role in row["roles"]] for row in rows}
    rest = {row["id"]: False for row in rows if "employee_or_member_of" in row["annotated"]}
    return [(meeting, label(meeting, pairs[meeting.article], rest.get(meeting.article))) for meeting in met]


def same(a, b):
    a, b = parse_organisation(a, "ORG"), parse_organisation(b, "ORG")
    shorter, longer = sorted([set(a.core), set(b.core)], key=len)
    return shorter <= longer or a.acronym in b.initials or b.acronym in a.initials


def from_phrases(met):
    known, used, seen = defaultdict(set), Counter(), set()
    for _, _, _, (person, organisation), features in met:
        if not features:
            known[person].add(organisation)
    for meeting in met:
        person, organisation = meeting.names
        is_new = (key := (*meeting.names, *meeting.features)) not in seen and meeting.features
        is_rare = used[meeting.names] < PER_PAIR and used[person] < PER_PERSON
        if " " in person and person in known and is_new and is_rare:
            seen.add(key)
            used.update([person, meeting.names])
            yield meeting, any(same(organisation, other) for other in known[person])


def fit(sources):
    """The weight of each feature, from the (meeting, label) pairs of each source in `WEIGHTS`."""
    # The other sources have rates of their own, which the news has no use for.
    rows = [
        (meeting.features + [f"source {name} {meeting.features[0]}"] * 3 * (name != "news"), belongs, name)
        for name, examples in sources.items()
        for meeting, belongs in examples
        if belongs is not None and meeting.features
    ]
    examples, labels, names = zip(*rows, strict=True)
    counts = CountVectorizer(analyzer=list, min_df=2)
    model = LogisticRegression(C=0.7, fit_intercept=False, solver="liblinear")
    model.fit(counts.fit_transform(examples), labels, [WEIGHTS[name] for name in names])
    weights = zip(counts.get_feature_names_out(), model.coef_[0].round(2).tolist(), strict=True)
    return {
        name: weight for name, weight in weights if abs(weight) >= 0.04 and not name.startswith("source ")
    }


def link_weights(articles, knowledgenet, rows):
    """From the news and KnowledgeNet as (id, text, spans), and KnowledgeNet's rows."""
    met = list(meetings(articles))
    sources = {
        "news": from_news(met),
        "knowledgenet": from_knowledgenet(meetings(knowledgenet), rows),
        "distant": from_phrases(met),
    }
    return fit(sources)
