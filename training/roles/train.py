"""Learn the lexicon and the link weights of `ingest/roles`, in about three CPU minutes.

python training/roles/train.py DATA
"""

import gzip
import json
import re
import sys
from collections import Counter
from pathlib import Path

from links import link_weights
from words import adjectives, masked, modifiers, role_nouns

from newsgraph.ingest.mending import mend_spans
from newsgraph.ingest.roles.classes import LEXICON, load_lexicon
from newsgraph.ingest.tagger import load_tagger

NEWS = ("allsides-00", "reuters-2008", "bbc-cnn-st-2020", "wikinews")


def read(*paths):
    """The rows of the files, without repeated texts."""
    rows = {}
    for path in paths:
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            for row in map(json.loads, lines):
                rows.setdefault(row["text"], row)
    return list(rows.values())


def tagged(rows):
    found = load_tagger().tag([[row["text"]] for row in rows])
    return [
        (row["id"], row["text"], mend_spans([row["text"]], spans)[0])
        for row, spans in zip(rows, found, strict=True)
    ]


def learn_words(articles):
    texts = [masked(*article) for article in articles]
    counts = Counter()
    for text in texts:
        counts.update(re.findall(r"[a-z][a-z-]+", text.lower()))
    roles = role_nouns(texts, counts)
    return {
        "roles": sorted(roles),
        "modifiers": sorted(modifiers(texts, counts, roles)),
        "adjectives": adjectives(articles),
    }


def save(model):
    LEXICON.write_text(json.dumps(model, indent=0, sort_keys=True, ensure_ascii=False) + "\n", "utf-8")
    load_lexicon.cache_clear()


if __name__ == "__main__":
    data = Path(sys.argv[1])
    articles = tagged(read(*(data / "news" / f"{name}.jsonl.gz" for name in NEWS)))
    sentences = read(data / "labelled" / "knowledgenet.jsonl.gz")
    words = learn_words([article[1:] for article in articles])
    save(words | {"links": {}})
    save(words | {"links": link_weights(articles, tagged(sentences), sentences)})
