"""Choose the sentences worth a teacher's time: those dense in names not yet seen."""

from __future__ import annotations

import gzip
import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

SENTENCE_END = re.compile(r"(?:(?<=[a-z]{4}[.?!])|(?<=[.?!][\"”]))\s+(?=[\"“]?[A-Z])|\s*\n\s*")
CAPITALISED = re.compile(r"[A-ZÀ-Þ][\w’'-]*(?: [A-ZÀ-Þ][\w’'-]*)*")
LONGEST_SENTENCE = 70
WORDS_PER_EXCERPT = 320

# A small file is mostly world news, which is scarce, so less novelty is asked of it.
SMALL_FILE_BYTES = 8_000_000
NOVELTY_PER_WORD = {"small": 0.025, "large": 0.085}


def excerpts(news: Path) -> Iterator[tuple[str, list[str]]]:
    """Yield each article's id and its chosen sentences, in a fixed shuffled order.

    Small files are used up early, so a run that is stopped short still covers them. Names count
    as seen only once their article is done, so an excerpt keeps a new name's repeats, from which
    the student learns to read a surname by its other mentions.
    """
    seen: Counter[str] = Counter()
    done: set[str] = set()
    for size, article in _shuffled_articles(news):
        sentences = [article.get("title") or "", *SENTENCE_END.split(article["text"])]
        chosen: list[str] = []
        words = 0
        for sentence in sentences:
            length = sentence.count(" ") + 1
            if not 2 < length <= LONGEST_SENTENCE or sentence in done:
                continue
            if _novelty(sentence, seen) / (length + 3) >= NOVELTY_PER_WORD[size]:
                done.add(sentence)
                chosen.append(sentence)
                words += length
                if words > WORDS_PER_EXCERPT:
                    break
        if chosen:
            phrases = {phrase for sentence in chosen for phrase in CAPITALISED.findall(sentence)}
            seen.update(phrases | {word for phrase in phrases for word in phrase.split()})
            yield article["id"], chosen


def _novelty(sentence: str, seen: Counter[str]) -> float:
    total = 0.0
    for phrase in set(CAPITALISED.findall(sentence)):
        # Only the rarest word counts, or headlines in title case would crowd out all else.
        rarest = min(seen[word] for word in phrase.split())
        total += 0.6 / (1 + seen[phrase]) + 1 / (1 + rarest)
    return total


def _shuffled_articles(news: Path) -> list[tuple[str, dict[str, str]]]:
    generator = random.Random(0)
    placed = []
    for path in sorted(news.glob("*.jsonl.gz")):
        size = "small" if path.stat().st_size < SMALL_FILE_BYTES else "large"
        reach = 0.3 if size == "small" else 1.0
        with gzip.open(path) as lines:
            placed += [(generator.random() * reach, size, json.loads(line)) for line in lines]
    placed.sort(key=lambda entry: entry[0])
    return [(size, article) for _, size, article in placed]
