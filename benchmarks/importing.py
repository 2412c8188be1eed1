"""The whole `newsgraph import` process beside spaCy's small model with nothing but its NER.

python benchmarks/importing.py --data DIR
"""

import argparse
import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def run_import(store, path, workers):
    """The cost of the real command, its start-up and its workers included."""
    command = [sys.executable, "-m", "newsgraph", "import", path, "--store", store, "--workers", str(workers)]
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"The import of {path} failed.")
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak)


def lines_of(paths):
    for path in paths:
        with gzip.open(path, "rt", encoding="utf-8") as file:
            yield from file


def write_sample(path, lines):
    """Returns how many articles and words it wrote."""
    count = words = 0
    with gzip.open(path, "wt", encoding="utf-8", compresslevel=1) as file:
        for line in lines:
            file.write(line)
            count, words = count + 1, words + len(text_of(line).split())
    return count, words


def text_of(line):
    article = json.loads(line)
    return f"{article.get('title') or ''}\n\n{article['text']}"


def spacy_seconds_a_word(texts):
    import spacy

    others = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer"]
    nlp = spacy.load("en_core_web_sm", exclude=others)
    nlp(texts[0])
    started = time.process_time()
    for _ in nlp.pipe(texts, batch_size=16):
        pass
    return (time.process_time() - started) / sum(len(text.split()) for text in texts)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, help="a folder with news/*.jsonl.gz")
    parser.add_argument("--quick", action="store_true", help="the first 3,000 articles")
    options = parser.parse_args()
    paths = sorted(options.data.glob("news/*.jsonl.gz"))
    with tempfile.TemporaryDirectory() as scratch:
        whole, quarter, long = (Path(scratch, f"{name}.jsonl.gz") for name in ("whole", "quarter", "long"))
        count, words = write_sample(whole, islice(lines_of(paths), 3000 if options.quick else None))
        write_sample(quarter, islice(lines_of([whole]), 0, None, 4))
        unbroken = " ".join(" ".join(map(text_of, islice(lines_of([whole]), 1000))).split())[: 10**6]
        write_sample(long, [json.dumps({"text": unbroken})])

        one = run_import(Path(scratch, "one.db"), whole, 1)
        again = run_import(Path(scratch, "one.db"), whole, 1)
        two = run_import(Path(scratch, "two.db"), whole, 2)
        fewer = run_import(Path(scratch, "quarter.db"), quarter, 1)
        megabyte = run_import(Path(scratch, "long.db"), long, 1)
        size = Path(scratch, "one.db").stat().st_size
        # Last, because a child's peak memory starts from that of its parent.
        step = count // (150 if options.quick else 1000) or 1
        sample = [text_of(line) for line in islice(lines_of([whole]), 0, None, step)]
    peer = spacy_seconds_a_word(sample) * words

    print(f"{count:,} articles, {words:,} words; the store takes {size / count / 1000:.1f} kB an article")
    print(f"spaCy sm, NER only   {peer:7.1f} s CPU  (scaled by words from {len(sample):,} of the articles)")
    for name, cost in (("import, one worker", one), ("import, two workers", two)):
        print(f"{name:20} {cost.cpu:7.1f} s CPU  1/{peer / cost.cpu:.1f} of spaCy's; {cost.wall:.1f} s wall")
    print(f"two workers are {one.wall / two.wall:.2f} times as fast as one")
    print(f"the same import again: {again.cpu:.1f} s CPU")
    print(f"peak memory: {fewer.megabytes:.0f} MB for a quarter, {one.megabytes:.0f} MB for all")
    print(f"one article of 1 MB on one line: {megabyte.cpu:.1f} s CPU, {megabyte.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
