"""Choose the sentences worth a teacher's time: first for new names, then for a first student's doubts."""

from __future__ import annotations

import gzip
import json
import random
import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path

from newsgraph.ingest.tagger.builtin import CLASSES, BuiltinTagger
from newsgraph.ingest.tagger.spans import RawSpan
from newsgraph.ingest.tagger.tokens import PASSAGE_CHARACTERS

Excerpt = tuple[str, list[str]]
"""An article's id, and some of its sentences in order."""
Labelled = tuple[str, list[tuple[str, list[RawSpan]]]]
"""An excerpt with the spans in each sentence."""
Articles = list[tuple[str, dict[str, str]]]
"""Each with the kind of its file: "small" or "large" for English, and "language" for any other."""

SENTENCE_END = re.compile(r"(?:(?<=[a-z]{4}[.?!])|(?<=[.?!][\"”]))\s+(?=[\"“]?[A-Z])|\s*\n\s*")
CAPITALISED = re.compile(r"[A-ZÀ-Þ][\w’'-]*(?: [A-ZÀ-Þ][\w’'-]*)*")
LONGEST_SENTENCE = 70
WORDS_PER_EXCERPT = 320

# A small file is mostly world news, which is scarce, so less is asked of its sentences.
SMALL_FILE_BYTES = 8_000_000
NOVELTY_PER_WORD = {"small": 0.025, "large": 0.085, "language": 0.085}
DOUBT_PER_WORD = {"small": 0.008, "large": 0.022, "language": 0.05}
# Other languages have a weaker teacher and less of its time, which goes to people first.
WORTH_OF_A_PERSON = {"small": 1, "large": 1, "language": 2}
DOUBTFUL = 0.7
SURE = 0.5


def novel_excerpts(articles: Articles) -> Iterator[Excerpt]:
    """Yield the sentences that are dense in capitalised words not yet seen.

    Words count as seen only once their article is done, so an excerpt keeps a new name's repeats,
    from which the student learns to read a surname by its other mentions.
    """
    seen: Counter[str] = Counter()
    done: set[str] = set()
    for size, article in articles:
        scored = ((sentence, _novelty(sentence, seen)) for sentence in _sentences(article))
        if chosen := _choose(scored, NOVELTY_PER_WORD[size], done):
            seen.update(_capitalised(chosen))
            yield article["id"], chosen


def doubtful_excerpts(
    articles: Articles, student: BuiltinTagger, labelled: Iterable[Excerpt], round: int
) -> Iterator[Excerpt]:
    """Yield the sentences, not yet labelled, that are dense in phrases on which a student wavers.

    The higher the `round`, the less doubt is asked.
    """
    seen: Counter[str] = Counter()
    done = {sentence for _, sentences in labelled for sentence in sentences}
    for size, article in articles:
        doubts: dict[str, dict[str, float]] = defaultdict(dict)
        for sentence, guesses in _guesses(article, student).items():
            for (start, end, kind), confidence in guesses:
                if confidence < DOUBTFUL:
                    phrase = sentence[start:end].strip()
                    doubt = (1 - confidence) * (WORTH_OF_A_PERSON[size] if kind == "PERSON" else 1)
                    doubts[sentence][phrase] = doubt / (1 + seen[phrase])
        scored = ((sentence, sum(phrases.values())) for sentence, phrases in doubts.items())
        if chosen := _choose(scored, DOUBT_PER_WORD[size] / round, done):
            seen.update({phrase for sentence in chosen for phrase in doubts[sentence]})
            yield article["id"], chosen


def sure_excerpts(
    articles: Articles, student: BuiltinTagger, labelled: Iterable[Excerpt]
) -> Iterator[Labelled]:
    """Yield sentences with new names that a student, reading the whole article, labels without wavering."""
    seen: Counter[str] = Counter()
    done = {sentence for _, sentences in labelled for sentence in sentences}
    for size, article in articles:
        spans = _guesses(article, student)
        scored = (
            (sentence, _novelty(sentence, seen))
            for sentence, guesses in spans.items()
            if all(confidence > SURE for _, confidence in guesses)
        )
        if chosen := _choose(scored, NOVELTY_PER_WORD[size] / 2, done):
            seen.update(_capitalised(chosen))
            yield article["id"], [(text, [span for span, _ in spans[text]]) for text in chosen]


def _sentences(article: dict[str, str]) -> list[str]:
    return [article.get("title") or "", *SENTENCE_END.split(article["text"])]


def _guesses(article: dict[str, str], student: BuiltinTagger) -> dict[str, list[tuple[RawSpan, float]]]:
    """The runs of candidates in each sentence that has some, and the student's confidence in each."""
    sentences = _sentences(article)
    limits = [0, *accumulate(len(sentence) + 1 for sentence in sentences)]
    runs = student.guess("\n".join(sentences)[:PASSAGE_CHARACTERS])
    found = defaultdict(list)
    for start, end, kind, confidence in zip(*(column.tolist() for column in runs), strict=True):
        base = limits[number := bisect(limits, end - 1) - 1]
        found[number].append(((max(start - base, 0), end - base, CLASSES[kind]), confidence))
    return {sentences[number]: guesses for number, guesses in found.items()}


def _capitalised(sentences: list[str]) -> set[str]:
    phrases = {phrase for sentence in sentences for phrase in CAPITALISED.findall(sentence)}
    return phrases | {word for phrase in phrases for word in phrase.split()}


def _choose(scored: Iterable[tuple[str, float]], least_per_word: float, done: set[str]) -> list[str]:
    chosen = []
    words = 0
    for sentence, score in scored:
        length = sentence.count(" ") + 1
        if 2 < length <= LONGEST_SENTENCE and sentence not in done and score / (length + 3) >= least_per_word:
            done.add(sentence)
            chosen.append(sentence)
            words += length
            if words > WORDS_PER_EXCERPT:
                break
    return chosen


def _novelty(sentence: str, seen: Counter[str]) -> float:
    total = 0.0
    for phrase in set(CAPITALISED.findall(sentence)):
        # Only the rarest word counts, or headlines in title case would crowd out all else.
        rarest = min(seen[word] for word in phrase.split())
        total += 0.6 / (1 + seen[phrase]) + 1 / (1 + rarest)
    return total


def shuffled_articles(paths: Iterable[Path], kind: str = "") -> Articles:
    """Small files come early, so that a run which is stopped short still covers them."""
    generator = random.Random(0)
    placed = []
    for path in paths:
        size = kind or ("small" if path.stat().st_size < SMALL_FILE_BYTES else "large")
        reach = 0.3 if size == "small" else 1.0
        with gzip.open(path) as lines:
            placed += [(generator.random() * reach, size, json.loads(line)) for line in lines]
    placed.sort(key=lambda entry: entry[0])
    return [(size, article) for _, size, article in placed]
