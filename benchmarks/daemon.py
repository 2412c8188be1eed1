"""The daemon on loopback: extraction, throughput, verdicts meanwhile, memory, and kills with a full disk.

    python benchmarks/daemon.py --data DIR [--quick] [extraction] [throughput] [verdicts] [memory] [kills]

Exits with 1 if a check misses its target. The peer needs trafilatura and en_core_web_sm; `kills` needs Linux.
"""

import argparse
import gzip
import json
import os
import random
import re
import resource
import shlex
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
import urllib.request
import warnings
from collections import Counter
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import mean, median

from measuring import run, timed
from newsstand import MadePages, RealPages, serving

import newsgraph
from newsgraph.ingest.pages import extract
from newsgraph.store import packing

OURS = [sys.executable, "-m", "newsgraph"]
BEHIND = "SELECT (SELECT max(revision) FROM readings) > (SELECT coalesce(max(revision), 0) FROM builds)"
PAIRS = """
    SELECT a.entity, b.entity, count(DISTINCT story) AS units
    FROM appearances a JOIN appearances b USING (article) JOIN articles ON key = article
    WHERE a.counted AND b.counted AND a.entity < b.entity GROUP BY 1, 2 HAVING units >= 5"""


def extraction(options, _):
    """Word 4-gram overlap with the gold text, averaged over pages. The even half shaped the rules."""
    import trafilatura

    lines = (options.data / "pages/gold.jsonl").read_text(encoding="utf-8").splitlines()
    gold = sorted(map(json.loads, lines), key=lambda row: row["id"])
    pages = [gzip.decompress((options.data / "pages" / row["html"]).read_bytes()) for row in gold]
    extractors = {
        "trafilatura, fast": lambda html: trafilatura.extract(html, fast=True, include_comments=False),
        "newsgraph": lambda html: (page := extract(html)) and page.text,
    }
    for name, function in extractors.items():
        seconds, texts = timed(lambda function=function: [function(html) or "" for html in pages])
        print(f"{name}: {seconds / len(pages) * 1000:.1f} ms of CPU a page")
        pairs = [(shingles(text), shingles(row["text"])) for text, row in zip(texts, gold, strict=True)]
        for part, chosen in {"development": pairs[::2], "held out": pairs[1::2], "all": pairs}.items():
            precision = mean((found & true).total() / found.total() for found, true in chosen if found)
            recall = mean((found & true).total() / true.total() for found, true in chosen)
            f1 = 2 * precision * recall / (precision + recall)
            print(f"  {part} ({len(chosen)}): precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f}")
    return f1 >= 0.96 and precision >= 0.95


def shingles(text):
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[n : n + 4]) for n in range(max(len(words) - 3, bool(words))))


def throughput(options, folder):
    """A running daemon, which updates its graph as it saves, against another release or a plain script."""
    feeds, sample = options.feeds or (100 if options.quick else 2000), 5 if options.quick else 20
    programs, rates = {"newsgraph": OURS}, []
    if options.release:
        programs["the other release"] = shlex.split(options.release)
    with serving(RealPages(options.data), feeds, feeds * 10) as urls:
        (folder / "feeds.txt").write_text("\n".join(urls))
        for number, (name, program) in enumerate(programs.items()):
            run(
                *program, "feeds", "import", folder / "feeds.txt", "--store", store := folder / f"{number}.db"
            )
            with daemon(store, program=program) as process:
                saved, pause, current = follow(store, feeds * 10, process)
            rates.append(feeds * 10 / saved)
            print(
                f"{name}: {feeds * 10:,} articles ({from_pages(store):,} of pages) from {feeds:,} feeds, "
                f"{rates[-1]:.0f} a second.\n  All saved after {saved:.1f} s, "
                f"with no pause over {pause:.1f} s; "
                f"all in the graph after {current:.1f} s"
            )
        if not options.release:
            peer, cpu = plain_script(urls[:sample])
            print(f"plain script: {peer:.1f} articles/s, {cpu * 1000:.0f} ms of CPU each, on {sample} feeds")
            rates.append(peer)
    ours, theirs = rates
    print(f"ratio: {ours / theirs:.2f}")
    return options.quick or ours >= (theirs if options.release else max(100, 5 * theirs))


def follow(store, total, process):
    """In seconds: until all articles are saved, the longest pause in saving, and until all are built."""
    began, count, changes = time.monotonic(), 0, []
    while count < total or query(store, BEHIND)[0][0]:
        assert process.poll() is None, process.log.read_text()[-2000:]
        if (now := stored(store)) > count:
            count = now
            changes.append(time.monotonic() - began)
        time.sleep(0.1)
    return changes[-1], max((b - a for a, b in pairwise(changes)), default=0), time.monotonic() - began


def verdicts(options, folder):
    """Correct a daemon's store all the while. Its counts must add up, and a full build must agree."""
    total, dice, waits = 4000 if options.quick else 30_000, random.Random(options.seed), []
    (folder / "often.toml").write_text("[daemon]\nupdate_interval = 1\nmin_interval = 2\nmax_interval = 2\n")
    warnings.simplefilter("ignore")
    with serving(MadePages(), 20 if options.quick else 100, total, rolling=True) as urls:
        store = subscribed(folder / "verdicts.db", urls)
        with daemon(store, "--settings", folder / "often.toml") as process, newsgraph.open(store) as news:
            while stored(store) < total:
                assert process.poll() is None, log_of(store)
                time.sleep(1)
                if news.last_build() and len(people := news.people(limit=30)) > 1:
                    a, b = dice.sample(people["id"].to_list(), 2)
                    given = [(news.merge, a, b), (news.split, a, b), (news.ignore, a), (news.rename, a, b)]
                    call, *whom = dice.choice([*given, (news.retype, a, "org"), (news.undo,), (news.undo,)])
                    with suppress(newsgraph.NewsgraphError):  # nothing to undo
                        waits.append(timed(partial(call, *whom), time.monotonic)[0])
            follow(store, 1, process)
            process.terminate()
            finish(process)
    with newsgraph.open(store) as news:
        counted, kept = (set(query(store, sql)) for sql in (PAIRS, "SELECT * FROM pairs"))
        updated = set(query(store, "SELECT * FROM appearances"))
        news.build(workers=1)
        built = set(query(store, "SELECT * FROM appearances"))
    events = Counter(event["event"] for event in events_of(store))
    same = len(updated & built) / max(len(updated), len(built))
    print(f"{total:,} articles, {events['update_done']} updates, {events['update_failed']} failed")
    print(f"{len(waits)} verdicts waited a median of {median(waits):.2f} s, and at most {max(waits):.2f} s")
    print(
        f"{len(counted ^ kept)} of {len(counted):,} pairs miscounted; chains as in a full build: {same:.4f}"
    )
    return counted == kept and same >= 0.98 and not events["update_failed"]


def plain_script(urls):
    """feedparser, trafilatura and spaCy's NER alone, storing and building nothing; loading is not timed."""
    import feedparser
    import spacy
    import trafilatura

    nlp = spacy.load("en_core_web_sm", enable=["ner"])
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    began, cpu, people = time.monotonic(), time.process_time(), []
    for url in urls:
        pages = [direct.open(entry.link).read() for entry in feedparser.parse(direct.open(url)).entries]
        texts = [trafilatura.extract(gzip.decompress(page), include_comments=False) or "" for page in pages]
        people += [[name.text for name in doc.ents if name.label_ == "PERSON"] for doc in nlp.pipe(texts)]
    return len(people) / (time.monotonic() - began), (time.process_time() - cpu) / len(people)


def memory(options, folder):
    """The resident memory of all the daemon's processes together, at its highest in each tenth of the run."""
    total = 4000 if options.quick else 100_000
    whole, main = [0] * 10, [0] * 10
    with serving(MadePages(), 100, total, rolling=True) as urls:
        store = subscribed(folder / "memory.db", urls)
        with daemon(store, "--min-interval", "2", "--max-interval", "2") as process:
            while (count := stored(store)) < total:
                assert process.poll() is None, log_of(store)
                listing = subprocess.check_output(["ps", "-A", "-o", "pgid=,pid=,rss="], text=True)
                rows = [list(map(int, line.split())) for line in listing.splitlines()]
                sizes = {pid: size // 1024 for group, pid, size in rows if group == process.pid}
                tenth = count * 10 // total
                whole[tenth] = max(whole[tenth], sum(sizes.values()))
                main[tenth] = max(main[tenth], sizes[process.pid])
                time.sleep(0.25)
    assert from_pages(store) == total
    updates = [event["seconds"] for event in events_of(store) if event["event"] == "update_done"]
    print(f"MB in each tenth of {total:,} articles, all processes: {whole}\n  the main one alone: {main}")
    print(f"{len(updates)} updates of the graph; the last five took {updates[-5:]} s")
    growth = max(whole[5:]) / whole[5] - 1
    print(f"growth over the second half: {growth:.1%}")
    return options.quick or growth <= 0.1


def kills(options, folder):
    """Kill the daemon at random moments and fill its disk; the articles must be an undisturbed run's."""
    count = 5 if options.quick else 50
    total, dice = 200 * count, random.Random(options.seed)
    with (
        serving(MadePages(), 100, total) as urls,
        tempfile.TemporaryDirectory(dir=options.small_disk) as disk,
    ):
        calm, store = subscribed(folder / "calm.db", urls), subscribed(Path(disk) / "killed.db", urls)
        with daemon(calm, "--once") as process:
            finish(process)
        assert from_pages(calm) == total
        (folder / "often.toml").write_text("[daemon]\nupdate_interval = 0.5\n")
        progress = []
        for number in range(count):
            with daemon(store, "--settings", folder / "often.toml", log=folder / "killed.log") as process:
                if number % 5:  # most kills come while articles are being saved, the rest while it starts
                    wait_for(store, min(total, stored(store) + dice.randint(1, 200)), process)
                time.sleep(dice.uniform(0, 0.1 if number % 5 else 1.5))
                (os.killpg if number % 2 else os.kill)(process.pid, signal.SIGKILL)
                process.wait()
            progress.append(stored(store))
        with daemon(store, log=folder / "full.log") as process:
            wait_for(store, min(total, stored(store) + 1), process)
            with full_disk(process, Path(disk) if options.small_disk else None):
                time.sleep(10)
                stalled_at = stored(store)
            wait_for(store, total, process)
            process.terminate()
            finish(process)
        with daemon(store, "--once") as process:
            finish(process)
        sql = (
            "SELECT id, url, source, published, title, story, origin, reason, text, mentions FROM articles "
            "JOIN texts ON texts.article = key JOIN readings ON readings.article = key "
            "JOIN origins ON origins.article = key"
        )
        wanted, got = Counter(query(calm, sql)), Counter(query(store, sql))
        ((integrity,),) = query(store, "PRAGMA integrity_check")
    print(
        f"{count} kills, at these counts of articles: {progress}\nthe full disk stopped it at {stalled_at:,}"
    )
    print(f"undisturbed {wanted.total():,}, disturbed {got.total():,}; integrity {integrity}")
    print(f"lost {(wanted - got).total()}, doubled or changed {(got - wanted).total()}")
    for row in sorted((wanted - got) + (got - wanted), key=str)[:6]:
        print("undisturbed:" if row in wanted else "disturbed:", row)
    return wanted == got and got.total() == total and integrity == "ok" and stalled_at < total


@contextmanager
def full_disk(process, disk):
    """Really fill a small file system or, without one, make each of the daemon's writes to a file fail."""
    if disk is None:
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
        yield
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        return
    with suppress(OSError), (disk / "ballast").open("wb", buffering=0) as ballast:
        while True:
            ballast.write(bytes(1 << 20))
    yield
    (disk / "ballast").unlink()


def subscribed(store, urls):
    with newsgraph.open(store) as news:
        news.add_feeds(urls, check=False)
    return store


@contextmanager
def daemon(store, *arguments, log=None, program=OURS):
    words = [*program, "run", "--store", store, "--host-delay", "0", *arguments]
    with (log or store.with_suffix(".log")).open("w") as file:
        process = subprocess.Popen(words, stdout=file, stderr=file, start_new_session=True)
        process.log = Path(file.name)
        try:
            yield process
        finally:
            process.kill()
            process.wait()


def finish(process):
    assert process.wait() == 0, process.log.read_text()[-2000:]


def wait_for(store, count, process):
    while stored(store) < count:
        assert process.poll() is None, process.log.read_text()[-2000:]
        time.sleep(0.05)


def log_of(store):
    return store.with_suffix(".log").read_text()


def events_of(store):
    return [json.loads(line) for line in log_of(store).splitlines() if line.startswith("{")]


def query(store, sql):
    with closing(sqlite3.connect(f"{store.as_uri()}?mode=ro", uri=True, timeout=60)) as db:
        if "texts" in sql:
            packing.add_functions(db)
            packing.add_view(db)
        return db.execute(sql).fetchall()


def stored(store):
    return query(store, "SELECT coalesce(sum(articles), 0) FROM tallies")[0][0]


def from_pages(store):
    return query(store, "SELECT count(*) FROM origins WHERE origin = 'page'")[0][0]


def main():
    checks = {check.__name__: check for check in (extraction, throughput, verdicts, memory, kills)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checks", nargs="*", help=f"any of {', '.join(checks)}; by default all")
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds pages/")
    parser.add_argument("--quick", action="store_true", help="small sizes; speed and memory are not judged")
    parser.add_argument("--small-disk", type=Path, help="a file system of under 1 GB that `kills` may fill")
    parser.add_argument("--release", metavar="COMMAND", help="another release's newsgraph, for `throughput`")
    parser.add_argument("--feeds", type=int, help="how many `throughput` polls, of ten articles each")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if unknown := set(options.checks) - set(checks):
        parser.error(f"there is no check named {unknown.pop()}")
    if options.small_disk and shutil.disk_usage(options.small_disk).total > 1e9:
        parser.error(f"{options.small_disk} is on a file system too large to fill")
    missed = []
    for name in options.checks or checks:
        print(f"\n== {name}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            if not checks[name](options, Path(folder)):
                missed.append(name)
    sys.exit(f"Missed: {', '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main()
