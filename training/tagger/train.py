"""Retrain a built-in tagger on a CPU. docs/method/tagging.md says what to install and what --data holds.

    python training/tagger/train.py --data DIR --work DIR [--multilingual] [--extend FILE...]

The teacher labels sentences with new names. In each further round a student is fitted, and the teacher
labels sentences on which it wavers. The final student is fitted to all. Labels are kept in --work, so a
stopped run resumes.

With --extend, new names are sought only in those files of DIR, and the shipped model is the first student.
It also labels the rest of the news where it is sure, so that what it knew is kept.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from augment import Augmenter, read_world_names
from excerpts import (
    Excerpt,
    doubtful_excerpts,
    novel_excerpts,
    shuffled_articles,
    sure_excerpts,
)
from export import export
from lexicon import write_knowledge
from multilingual_teacher import MultilingualTeacher
from student import Recipe, fit
from teacher import english_teacher, label

from examples import inner_words, made_consistent, read_examples
from newsgraph.ingest.tagger.builtin import BuiltinTagger
from newsgraph.ingest.tagger.naming import MODEL_FOLDER, MULTILINGUAL_FOLDER

INTERIM_EPOCHS = 5
WORTH_OF_TEACHER = 2
"""Beside a student's labels, the teacher's are shown this many times in an epoch."""


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path, required=True, metavar="DIR")
    parser.add_argument("--work", type=Path, required=True, metavar="DIR")
    parser.add_argument("--multilingual", action="store_true", help="train the model for all but English")
    parser.add_argument("--extend", type=Path, nargs="+", metavar="FILE", help="new kinds of news")
    parser.add_argument("--output", type=Path, metavar="DIR", help="default: the package's")
    parser.add_argument("--articles", type=int, nargs="+", metavar="N", help="to label in each round")
    parser.add_argument("--epochs", type=int)
    options = parser.parse_args()
    data, work, multilingual, extend = options.data, options.work, options.multilingual, options.extend
    pattern = "languages/news-*.jsonl.gz" if multilingual else "news/*.jsonl.gz"
    if not (news := sorted(data.glob(pattern))):
        parser.error(f"there is no {data / pattern}")
    world_names = read_world_names(data / "names" / "everypolitician.csv.gz")
    work.mkdir(parents=True, exist_ok=True)
    kind = "language" if multilingual else ""
    if not (known := work / "knowledge.npz").exists():
        write_knowledge(news, data / "names" / "wikidata-people.csv.gz", multilingual, known)
    if multilingual:
        teacher = MultilingualTeacher(data / "languages", work / "teacher.onnx")
        corpora = [shuffled_articles([path], kind) for path in extend or news]
        shipped, articles, recipe = MULTILINGUAL_FOLDER, [25_000, 14_000, 14_000], Recipe(128, 16_000, 5)
    else:
        teacher, corpora = english_teacher(), [shuffled_articles(extend or news)]
        shipped, articles, recipe = MODEL_FOLDER, [14_800, 9_000], Recipe(192, 32_000, 9)
    output, articles = options.output or shipped, options.articles or articles

    def train(labels: list[Path], epochs: int, output: Path) -> None:
        if extend and not (sure := work / "sure.jsonl").exists():
            rest = shuffled_articles([path for path in news if not any(map(path.samefile, extend))], kind)
            found = sure_excerpts(rest, BuiltinTagger(shipped), labelled)
            sure.write_text("".join(json.dumps({"id": key, "passages": own}) + "\n" for key, own in found))
        examples = read_examples([*labels * WORTH_OF_TEACHER, sure] if extend else labels)
        if multilingual:
            examples = made_consistent(examples)
        inner = inner_words(examples) if multilingual else {}
        with np.load(known) as arrays:
            keys, knowledge = arrays["keys"], torch.from_numpy(arrays["knowledge"])
        augmenter = Augmenter(examples, world_names)
        fitted = fit(examples, augmenter, keys, inner, knowledge, recipe._replace(epochs=epochs))
        export(*fitted, keys, inner, output)

    print("Labelling sentences with new names", flush=True)
    labelled, labels = list(_in_turn(map(novel_excerpts, corpora), articles[0])), [work / "novel.jsonl"]
    label(labelled, teacher, labels[0])
    student = BuiltinTagger(shipped)
    for number, count in enumerate(articles[1:], 1):
        if number > 1 or not extend:
            if not (work / f"student-{number}" / "digest.txt").exists():
                train(labels, INTERIM_EPOCHS, work / f"student-{number}")
            student = BuiltinTagger(work / f"student-{number}")
        print(f"Labelling sentences on which student {number} wavers", flush=True)
        doubtful = list(
            islice(doubtful_excerpts(shuffled_articles(news, kind), student, labelled, number), count)
        )
        labelled += doubtful
        labels.append(work / f"doubtful-{number}.jsonl")
        label(doubtful, teacher, labels[-1])
    train(labels, options.epochs or recipe.epochs, output)
    print(f"Wrote {output}")


def _in_turn(corpora: Iterable[Iterator[Excerpt]], count: int) -> Iterator[Excerpt]:
    """Take each next excerpt from the corpus that has given the least text."""
    given = dict.fromkeys(corpora, 0)
    while given and count:
        corpus = min(given, key=given.__getitem__)
        if excerpt := next(corpus, None):
            given[corpus] += sum(map(len, excerpt[1]))
            count -= 1
            yield excerpt
        else:
            del given[corpus]


if __name__ == "__main__":
    main()
