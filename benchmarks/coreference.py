"""In-article coreference on labelled spans: B-cubed and speed, beside a rule that joins equal surnames.

python benchmarks/coreference.py --data DIR [--quick]
"""

import argparse
import gzip
import json
import time
from pathlib import Path

from newsgraph.eval.metrics import b_cubed
from newsgraph.eval.name_pairs import is_held_out
from newsgraph.ingest.coreference import chain_mentions
from newsgraph.model import TYPES, Span


def read(data: Path, name: str) -> list[dict]:
    with gzip.open(data / "labelled" / f"{name}.jsonl.gz") as lines:
        return [json.loads(line) for line in lines]


def measure(title: str, documents: list[dict]) -> None:
    found = {type: {"newsgraph": [], "simple rule": [], "truth": []} for type in TYPES}
    for document in documents:
        named = [m for m in document["mentions"] if m["type"] in TYPES and m.get("named", True)]
        mentions = {(m["start"], m["end"]): m for m in named}
        spans = [Span(*place, mention["type"]) for place, mention in mentions.items()]
        for number, chain in enumerate(chain_mentions([document["text"]], [spans])):
            for _, start, end in chain.mentions:
                mention = mentions[start, end]
                simple = mention["text"].split()[-1] if chain.type == "PERSON" else mention["text"]
                for labels, label in zip(
                    found[chain.type].values(), (number, simple, mention["chain"]), strict=True
                ):
                    labels.append(f"{document['id']} {label}")
    print(f"{title}: {len(documents)} articles")
    for type, labels in found.items():
        truth = labels.pop("truth")
        for method, predicted in labels.items():
            score = b_cubed(predicted, truth)
            print(f"  {type:7}{method:12} P {score.precision:.3f}  R {score.recall:.3f}  F1 {score.f1:.3f}")


def time_news(data: Path, count: int) -> None:
    from newsgraph.ingest.tagger import load_tagger

    tagger = load_tagger(None)
    tagging = chaining = words = 0
    with gzip.open(min((data / "news").glob("allsides-*"))) as lines:
        for _, line in zip(range(count), lines, strict=False):
            article = json.loads(line)
            fields = [article["title"] or "", article["text"]]
            started = time.process_time()
            (spans,) = tagger.tag([fields])
            tagged = time.process_time()
            chain_mentions(fields, spans)
            chaining += time.process_time() - tagged
            tagging += tagged - started
            words += len(article["text"].split())
    print(f"News: {chaining / words * 1e6:.2f} ms per 1,000 words, {chaining / tagging:.0%} of tagging")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--quick", action="store_true", help="time 500 articles, not 10,000")
    options = parser.parse_args()
    measure("DWIE", [d for d in read(options.data, "dwie") if is_held_out(d["id"])])
    measure("GUM news", read(options.data, "gum-news"))
    time_news(options.data, 500 if options.quick else 10_000)


if __name__ == "__main__":
    main()
