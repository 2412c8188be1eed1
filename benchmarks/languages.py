"""Five more languages: people found, one id across translations, and the speed of import beside spaCy's.

python benchmarks/languages.py --data DIR [--only people ids speed]

It compares with whichever of spaCy's pipelines for those languages are installed.
"""

import argparse
import hashlib
import json
import tempfile
from collections import Counter, defaultdict
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

from importing import lines_of, run_import, spacy_seconds_a_word, text_of, write_sample

import newsgraph
from newsgraph.eval.metrics import Counts
from newsgraph.ingest.tagger import load_tagger, tagger_for

LANGUAGES = ("de", "es", "fr", "nl", "pt")
LABELLED = ("germeval", "conll2002", "winer", "bosque")
TEST_QUARTER = 3
"""Quarters 0 and 1 of each set are open to the teacher, and 2 is development data."""


def peers(language, sizes=("lg", "md", "sm")):
    return [name for size in sizes if find_spec(name := f"{language}_core_news_{size}")]


def tally(truth, found):
    return Counter(right=len(truth & found), wrong=len(found - truth), missed=len(truth - found))


def f1(counts):
    return Counts(counts["right"], counts["wrong"], counts["missed"]).f1


def held_out(data):
    """The test articles of each language."""
    articles = defaultdict(list)
    for article in map(json.loads, lines_of(data / f"{name}.jsonl.gz" for name in LABELLED)):
        if hashlib.sha256(article["id"].encode()).digest()[0] % 4 == TEST_QUARTER:
            articles[article["language"]].append(article)
    return articles


def span_scores(articles, tagger):
    """F1 by exact span, for each type."""
    counts = defaultdict(Counter)
    for article, [spans] in zip(
        articles,
        load_tagger(tagger).tag([[a["text"]] for a in articles], articles[0]["language"]),
        strict=True,
    ):
        truth = {(mention["start"], mention["end"], mention["type"]) for mention in article["mentions"]}
        for kind in ("PERSON", "ORG", "PLACE"):
            counts[kind] += tally(*({s for s in side if s[2] == kind} for side in (truth, spans)))
    return {kind: f1(each) for kind, each in counts.items()}


def people(data, _):
    for language, articles in sorted(held_out(data).items()):
        for tagger in [tagger_for(language), *(f"spacy:{name}" for name in peers(language)[:1])]:
            scores = span_scores(articles, tagger)
            print(f"{language} {tagger:24}", *(f"{kind} {score:.3f}" for kind, score in scores.items()))


def id_scores(data, store):
    """For each language, F1 of the person ids of its stories against those of their English originals."""
    articles = [json.loads(line) for line in lines_of([data / "ntrex.jsonl.gz"])]
    with newsgraph.open(store) as news:
        news.import_articles(articles, workers=1)
        news.build(workers=1)
        mentions = news.mentions().filter(type="PERSON", aside=False).drop_nulls("entity_id")
    ids = defaultdict(set)
    for article, entity in mentions.select("article_id", "entity_id").rows():
        ids[article].add(entity)
    originals = {article["story"]: ids[article["id"]] for article in articles if article["language"] == "en"}
    counts = defaultdict(Counter)
    for article in articles:
        counts[article["language"]] += tally(originals[article["story"]], ids[article["id"]])
    return {language: f1(counts[language]) for language in LANGUAGES}


def ids(data, scratch):
    print(
        "NTREX ids:", *(f"{code} {score:.3f}" for code, score in id_scores(data, scratch / "ids.db").items())
    )


def speed(data, scratch, words=10**6):
    for language in LANGUAGES:
        path = scratch / f"{language}.jsonl.gz"
        lines = list(lines_of([data / f"news-{language}.jsonl.gz"]))
        share = words / sum(line.count(" ") for line in lines)
        count, total = write_sample(path, lines[: int(len(lines) * share)])
        ours = run_import(scratch / f"{language}.db", path, 1).cpu
        # The small pipelines all have one architecture, so German's stands in for one that is missing.
        peer = (peers(language, ["sm"]) or ["de_core_news_sm"])[0]
        sample = [text_of(line) for line in islice(lines_of([path]), 0, None, count // 60)]
        ratio = spacy_seconds_a_word(sample, peer) * total / ours
        print(
            f"{language} {total:,} words: import {ours:.1f} s CPU, 1/{ratio:.1f} of {peer}'s NER", flush=True
        )


def main():
    parts = {part.__name__: part for part in (people, ids, speed)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, help="a folder with languages/")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.only:
            parts[name](options.data / "languages", Path(scratch))


if __name__ == "__main__":
    main()
