"""Who works for whom, end to end, beside the nearest organisation in the sentence; and what roles cost.

    python benchmarks/roles.py --data DIR [--part development|held-out] [--errors] [--quick]

A pair is right if some mention of the person and some mention of the organisation overlap those of a labelled
pair. Neither set trained anything; the errors of the development part, three quarters, were read.
"""

import argparse
import gzip
import json
import time
from collections import defaultdict
from itertools import islice
from pathlib import Path
from unittest.mock import patch
from zlib import crc32

from newsgraph.ingest.annotate import annotate_articles
from newsgraph.ingest.roles import describe
from newsgraph.model import TYPES
from newsgraph.model.article import Article


def documents(data, name, part):
    with gzip.open(Path(data) / "labelled" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        for document in map(json.loads, lines):
            if (crc32(document["id"].encode()) >> 4 & 3 == 3) == (part == "held-out"):
                yield document


def labelled(document, countries):
    """The labelled spans with their chains, and the pairs of chains. CoNLL04's chains are its strings."""
    spans = [(m["start"], m["end"], m.get("chain", m["text"]), m["type"]) for m in document["mentions"]]
    pairs = set()
    for role in document["roles"]:
        if "target_type" not in role:
            pairs.add((role["person_text"], role["target_text"]))
        elif role["target_type"] == "ORG" or (countries and role["target_type"] == "PLACE"):
            pairs.add((role["person"], role["target"]))
    return spans, pairs


def extracted(annotations, countries):
    """Each pair as the person's chain, and the organisation's chain or the country's name."""
    types = [TYPES[type] for type in annotations.chains["type"]]
    for role in annotations.descriptions.roles if annotations.descriptions else ():
        chain = role.organisation_chain
        if chain is not None and (countries or types[chain] == "ORG"):
            yield role.chain, chain
        elif countries and role.organisation:
            yield role.chain, role.organisation_name


def nearest(annotations, countries):
    mentions = annotations.mentions
    others = mentions[mentions["type"] >= 1] if countries else mentions[mentions["type"] == 1]
    for person in mentions[mentions["type"] == 0]:
        if len(near := others[others["sentence"] == person["sentence"]]):
            closest = near[abs(near["start"].astype(int) - int(person["start"])).argmin()]
            yield int(person["chain"]), int(closest["chain"])


def score(data, name, part, method=extracted, countries=False, errors=False):
    """Precision, recall and F1."""
    right = found = wanted = 0
    for document in documents(data, name, part):
        text = document["text"]
        annotations = annotate_articles([Article(document["id"], None, None, None, "", text)])[0].annotations
        spans, pairs = labelled(document, countries)
        meant, printed = defaultdict(list), {}
        for start, end, chain in annotations.mentions[["start", "end", "chain"]].tolist():
            meant[chain] += [span[2] for span in spans if span[0] < end and start < span[1]]
            printed.setdefault(chain, text[start:end])
        for start, end, chain, _ in spans:
            meant[text[start:end]].append(chain)
        given = set()
        for person, other in set(method(annotations, countries)):
            if isinstance(other, str) and not meant[other]:
                continue  # only the adjective is printed, so there is no place to have labelled
            fitting = sorted({(a, b) for a in meant[person] for b in meant[other]})
            given.add(next((p for p in fitting if p in pairs), (*fitting, (person, other))[0]))
            if errors and not pairs.intersection(fitting):
                print(
                    "WRONG",
                    printed[person],
                    "|",
                    printed.get(other, other),
                    "|",
                    _around(text, annotations, person),
                )
        right, found, wanted = right + len(given & pairs), found + len(given), wanted + len(pairs)
        for pair in sorted(pairs - given) if errors else ():
            a, b = min(
                ((a, b) for a in spans if a[2] == pair[0] for b in spans if b[2] == pair[1]),
                key=lambda ends: abs(ends[0][0] - ends[1][0]),
            )
            between = text[max(min(a[0], b[0]) - 20, 0) : max(a[1], b[1]) + 20].replace("\n", " ")
            print(
                "MISSED",
                text[a[0] : a[1]],
                "|",
                text[b[0] : b[1]],
                "|",
                between if len(between) < 220 else "far",
            )
    return right / found, right / wanted, 2 * right / (found + wanted)


def _around(text, annotations, chain):
    roles = [role for role in annotations.descriptions.roles if role.chain == chain and role.organisation]
    return text[max(roles[0].start - 60, 0) : roles[0].end + 80].replace("\n", " ")


def cost(data, count):
    """Milliseconds of CPU time for an AllSides article: reading its roles, and annotating it in all."""
    with gzip.open(Path(data) / "news" / "allsides-01.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = list(map(json.loads, islice(lines, count)))
    articles = [Article(row["id"], title=row["title"], text=row["text"]) for row in rows]
    annotate_articles(articles[:100])
    with patch("newsgraph.ingest.annotate.describe", wraps=describe) as spy:
        start = time.process_time()
        for first in range(0, len(articles), 32):
            annotate_articles(articles[first : first + 32])
        whole = time.process_time() - start
    start = time.process_time()
    for call in spy.call_args_list:
        describe(*call.args)
    return 1000 * (time.process_time() - start) / count, 1000 * whole / count


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", required=True)
    parser.add_argument("--quick", action="store_true", help="time fewer articles")
    parser.add_argument("--part", choices=["development", "held-out"], default="held-out")
    parser.add_argument("--errors", action="store_true")
    options = parser.parse_args()
    for name, countries in (("conll04", False), ("dwie-roles", False), ("dwie-roles", True)):
        for method in (extracted,) if options.errors else (extracted, nearest):
            figures = score(
                options.data, name, options.part, method, countries, options.errors and not countries
            )
            label = f"{name}{' with countries' * countries}, {method.__name__}"
            print(f"{label:40} P {figures[0]:.3f}  R {figures[1]:.3f}  F1 {figures[2]:.3f}")
    roles, whole = cost(options.data, 200 if options.quick else 2000)
    print(f"Roles take {roles:.2f} of the {whole:.2f} ms that annotate an article ({roles / whole:.0%}).")
