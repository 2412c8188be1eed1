"""Build a large archive of generated mentions, look people up in it, and add to it.

    python benchmarks/scale.py [--articles 100000 1000000 9300000] [--keep DIR] [--dask] [--quick]
    python benchmarks/scale.py --in-place STORE

The archive has the paper's proportions: about 0.4 names for each article, fame and surnames that follow
power laws, people who keep to their own beat, spelling variants and bare surnames. It has no text.
The paper's 9.3 million need 40 GB of free disk, and 12 more with --keep.
"""

import argparse
import gc
import re
import shutil
import sys
import tempfile
import threading
import time
from bisect import bisect
from contextlib import suppress
from datetime import date, timedelta
from functools import cache
from itertools import pairwise
from pathlib import Path
from subprocess import PIPE, STDOUT

import numpy as np
import psutil
from measuring import command, timed

import newsgraph
from newsgraph.arrays import RaggedArray
from newsgraph.model.annotations import CHAIN, MENTION, WORD, text_key
from newsgraph.names.lexicon import GIVEN_GENDER
from newsgraph.store import Store

SYLLABLES = [
    start + vowel + end
    for start in ["b", "ch", "d", "f", "g", "h", "k", "l", "m", "n", "p", "r", "s", "t", "v", "z", "br", "st"]
    for vowel in "aeiou"
    for end in ("", "n", "r", "l", "s")
]
BEAT = 40
"""The people who share a beat, and so their articles and vocabulary."""
CONTEXT, TOPIC = 30, 80
BATCH = 20_000
LOGGED = """
import logging, newsgraph.cli
logging.basicConfig(format="%(message)s")
logging.getLogger("newsgraph.build").setLevel("DEBUG")
newsgraph.cli.main()"""


def skewed(random, size, n, offset):
    """Ranks below ``n`` whose frequencies fall as 1 / (rank + offset)."""
    return (offset * (1 + n / offset) ** random.random(size) - offset).astype(np.int64).clip(0, n - 1)


class World:
    def __init__(self, articles):
        self.random = random = np.random.default_rng(0)
        self.articles, self.beats = articles, articles // 2 // BEAT
        size = self.beats * BEAT
        syllables = np.array(SYLLABLES)
        given = [name.title() for name in random.permutation(sorted(GIVEN_GENDER))]
        given += ["".join(parts).title() for parts in random.choice(syllables, (size // 20, 2))]
        surnames = ["".join(parts).title() for parts in random.choice(syllables, (size, 3))]
        self.given = [given[rank] for rank in skewed(random, size, len(given), 10)]
        self.surnames = [surnames[rank] for rank in skewed(random, size, size, 60)]

    def spell(self, person, dice):
        given, surname = self.given[person], self.surnames[person]
        if dice < 0.08:
            return surname
        if dice < 0.11:
            return f"{given} {chr(65 + person % 26)}. {surname}"
        if dice < 0.12:
            slip = 1 + int(dice * 1e4) % (len(surname) - 1)
            return f"{given} {surname[:slip]}{surname[slip + 1 :]}"
        return f"{given} {surname}"

    def readings(self, count):
        """The packed mentions, chains, topic and context of so many articles, and the names in them."""
        random = self.random
        beats = skewed(random, count, self.beats, 30)
        article = np.repeat(np.arange(count), 1 + random.poisson(4, count))
        size = len(article)
        own = beats[article] * BEAT + skewed(random, size, BEAT, 2)
        people = np.where(random.random(size) < 0.2, skewed(random, size, self.beats, 2) * BEAT, own)
        article, people = np.divmod(np.unique(article << 32 | people), 2**32)
        sizes, size = np.bincount(article), len(article)
        full = list(map(self.spell, people.tolist(), random.random(size).tolist()))
        surnames = [self.surnames[person] for person in people.tolist()]
        keys = {name: text_key(name) for name in {*full, *surnames}}
        chains, mentions = np.zeros(size, CHAIN), np.zeros((size, 2), MENTION)
        mentions["name"] = np.array([[keys[name] for name in side] for side in (full, surnames)]).T
        mentions["field"] = 1
        mentions["chain"] = (np.arange(size) - (np.cumsum(sizes) - sizes)[article])[:, None]
        chains["name"], chains["words"] = mentions["name"][:, 0], CONTEXT
        lists = [
            (mentions.ravel(), 2 * sizes),
            (chains, sizes),
            (self.words(np.repeat(beats * 7919, TOPIC)), np.full(count, TOPIC)),
            (self.words(np.repeat(people * 104_729, CONTEXT)), CONTEXT * sizes),
        ]
        return [RaggedArray.of(*each).pack().to_list() for each in lists], keys

    def words(self, about):
        """A quarter of them are typical of what they are about."""
        random, size = self.random, len(about)
        typical = about + random.integers(30, size=size)
        return np.where(random.random(size) < 0.25, typical, skewed(random, size, 2**16, 30)).astype(WORD)

    def write(self, store, keys):
        store.widen_cache()
        day = cache(lambda number: f"{date(2008, 1, 1) + timedelta(number)}T00:00:00Z")
        names = {}
        for start in range(0, len(keys), BATCH):
            batch = keys[start : start + BATCH]
            packed, named = self.readings(len(batch))
            names |= named
            with store.write() as db:
                db.executemany(
                    "INSERT INTO articles (key, id, source, published, seen, title, story, tagged) "
                    "VALUES (?1, ?2, ?3, ?4, ?4, '', ?1, 1)",
                    ((n, f"a{n:09}", f"outlet {n % 500}", day(n * 700 // self.articles)) for n in batch),
                )
                db.executemany(
                    "INSERT INTO readings (article, mentions, chains, topic, context, runs, tagger) "
                    "VALUES (?, ?, ?, ?, ?, x'', 'generated')",
                    zip(batch, *packed, strict=True),
                )
        with store.write() as db:
            rows = sorted(zip(names.values(), names, strict=True))
            db.executemany("INSERT OR IGNORE INTO names VALUES (?, ?)", rows)


def generated(folder, articles, kept):
    """A store of that many articles, copied from the folder of kept ones where there is one."""
    path = folder / f"{articles}.db"
    source = (kept or folder) / path.name
    if not source.exists():
        source.with_suffix(".partial").unlink(missing_ok=True)
        store = Store(source.with_suffix(".partial"))
        store.db.execute("PRAGMA journal_mode = OFF")  # an unfinished one is thrown away
        store.db.execute("PRAGMA synchronous = OFF")
        gc.disable()
        World(articles).write(store, range(articles))
        gc.enable()
        store.db.execute("PRAGMA journal_mode = WAL")
        store.close()
        store.path.rename(source)
    return shutil.copy(source, path) if kept else path


def look_up(news, world):
    gc.freeze()  # or one look-up would pay for a sweep of the generator's millions of names
    news.people("Nobody Known")  # a running process has done its imports
    people = range(0, 21 * BEAT, BEAT)
    for kind, wanted in {
        "full name": [world.spell(person, 1) for person in people],
        "surname": [world.surnames[person] for person in people],
        "given name": [world.given[person] for person in people],
        "misspelt name": [world.spell(person, 1)[:-1] + "x" for person in people],
    }.items():
        times = sorted(timed(lambda name=name: news.people(name), time.perf_counter)[0] for name in wanted)
        print(f"look-up of a {kind}: median {times[10] * 1e3:.0f} ms, slowest {times[-1] * 1e3:.0f} ms")


def on_a_cluster(path, articles):
    """Two workers and their scheduler, on this machine."""
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1, "memory_limit": 0}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        before = sum(client.run(time.process_time).values())
        cost = command("build", "--store", path, "--scheduler", cluster.scheduler_address)
        workers = sum(client.run(time.process_time).values()) - before
    share = cost.cpu / (cost.cpu + workers)
    print(f"{articles:,} articles under Dask: the caller {cost}, which is {share:.0%} of all the CPU")
    return cost.seconds


def build(path):
    """Build with default settings. Each step is printed with the peak memory of all processes together."""
    free, start = shutil.disk_usage(path).free, time.perf_counter()
    arguments = [sys.executable, "-c", LOGGED, "build", "--store", path]
    process = psutil.Popen(arguments, stdout=PIPE, stderr=STDOUT, text=True)
    samples, cpu, disk = [(start, 0, 0)], {}, [0]

    def watch():
        while process.is_running():
            with suppress(psutil.Error):  # one has just ended
                family = [process, *process.children(recursive=True)]
                cpu.update({each.pid: sum(each.cpu_times()[:2]) for each in family})
                memory = sum(each.memory_info().rss for each in family)
                samples.append((time.perf_counter(), sum(cpu.values()), memory))
            disk.append(free - shutil.disk_usage(path).free)
            time.sleep(0.1)

    def cost(seconds):
        _, used, memory = zip(
            *samples[max(bisect(samples, (time.perf_counter() - seconds,)) - 1, 0) :], strict=True
        )
        return f"{seconds:.1f} s ({used[-1] - used[0]:.0f} s of CPU), {max(memory) / 1e9:.2f} GB"

    threading.Thread(target=watch, daemon=True).start()
    for line in process.stdout:
        print(" ", re.sub(r"([\d.]+) s$", lambda took: cost(float(took[1])), line.rstrip()), flush=True)
    if process.wait():
        sys.exit("The build failed.")
    seconds = time.perf_counter() - start
    print(f"build: {cost(seconds)} of memory, and at most {max(disk) / 1e9:.1f} GB more of the disk")
    print(f"the store has {path.stat().st_size / 1e9:.1f} GB", flush=True)
    return seconds


def measure(path, articles):
    print(f"{articles:,} articles")
    seconds, world = build(path), World(articles)
    with newsgraph.open(path) as news:
        look_up(news, world)
        world.write(Store(path), range(articles, articles + 1_000))
        print(f"adding 1,000 articles: {timed(news.update, time.perf_counter)[0]:.1f} s\n", flush=True)
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--articles", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="keep the generated archives here, for next time"
    )
    parser.add_argument("--dask", action="store_true", help="only build, on a local cluster")
    parser.add_argument("--quick", action="store_true", help="a tenth of each size")
    parser.add_argument("--in-place", type=Path, metavar="STORE", help="only build this store, with no copy")
    options = parser.parse_args()
    if options.in_place:
        build(options.in_place)
        return
    sizes = [size // 10 if options.quick else size for size in options.articles]
    seconds = []
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            path = generated(Path(folder), size, options.keep)
            seconds.append((on_a_cluster if options.dask else measure)(path, size))
    for (size, took), (larger, longer) in pairwise(zip(sizes, seconds, strict=True)):
        print(f"{larger / size:g} times the articles took {longer / took:.1f} times as long")


if __name__ == "__main__":
    main()
