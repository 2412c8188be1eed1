"""What verdicts and updates cost beside a full build, and how far they agree with it.

    python benchmarks/incremental.py verdicts --store FILE
    python benchmarks/incremental.py updates --store FILE [--first 3000] [--then 3000] [--step 100]

Times are of CPU. The store is left as it is. `verdicts` needs it built. `updates` takes its latest articles,
builds the first of them, adds the others a step at a time, and compares the result with a full build.
"""

import argparse
import shutil
import statistics
import tempfile
import warnings
from pathlib import Path

import polars as pl
from measuring import timed

import newsgraph
from newsgraph.store import results


def appearances(news):
    return results.load_numbers(news._store, "appearances").select("article", "chain", "entity")


def verdicts(news):
    """The best known person, then people from the 10th to the 10,000th."""
    store = news._store
    sql = """
        SELECT key, id, (
            SELECT name FROM aliases WHERE entity = key AND name != entities.name ORDER BY articles DESC
        ) FROM entities ORDER BY articles DESC LIMIT 10002"""
    people = store.db.execute(sql).fetchall()
    first = appearances(news)
    news.rename(people[-1][1], "Somebody"), news.undo()  # a running process has done its imports
    for rank in (rank for rank in (0, 9, 99, 999, 9999) if rank + 1 < len(people)):
        (key, a, alias), (other, b, _) = people[rank : rank + 2]
        calls = {"merge": (news.merge, a, b), "split": (news.split, a, b), "ignore": (news.ignore, a)}
        calls["merge a rare name"] = (news.merge, a, people[-1][1])
        if alias:
            calls["split a variant"] = (news.split, alias)
        report = []
        for label, (call, *arguments) in calls.items():
            try:
                took, _ = timed(lambda call=call, arguments=arguments: call(*arguments))
            except newsgraph.NewsgraphError:  # the variant is the same name, or namesakes bear it
                continue
            moved = first.join(appearances(news), on=first.columns, how="anti")
            strangers = len(moved.filter(~pl.col("entity").is_in([key, other, people[-1][0]])))
            report.append(
                f"{label} {took:.2f} s (undo {timed(news.undo)[0]:.2f}, {strangers} strangers moved)"
            )
        print(f"rank {rank + 1}: {'; '.join(report)}", flush=True)
    print(f"all undone, the appearances are as before: {appearances(news).equals(first)}")


def updates(news, first, then, step):
    """Articles arrive by being given back their annotations, under new keys as an import would give."""
    store = news._store
    sql = "SELECT key FROM articles WHERE tagged ORDER BY published DESC, id LIMIT ?"
    latest = [key for (key,) in store.db.execute(sql, [first + then])][::-1]
    store.db.execute("PRAGMA foreign_keys = OFF")
    with store.write() as db:
        for table in ("articles", "readings"):
            db.execute(f"CREATE TEMP TABLE waiting_{table} AS SELECT * FROM {table}")
            db.execute(f"DELETE FROM {table}")
        db.execute("DELETE FROM appearances")
        db.execute("DELETE FROM retired_ids")
        db.execute("CREATE INDEX temp.a ON waiting_articles (key)")
        db.execute("CREATE INDEX temp.r ON waiting_readings (article)")
        offset = store.value(
            "SELECT max(max(key), (SELECT max(revision) FROM waiting_readings)) FROM waiting_articles"
        )
        for new, key in enumerate(latest, offset + 1):
            db.execute("UPDATE waiting_articles SET key = ? WHERE key = ?", (new, key))
            db.execute(
                "UPDATE waiting_readings SET article = ?1, revision = ?1 WHERE article = ?2", (new, key)
            )
            for table in ("roles", "definitions"):
                db.execute(f"UPDATE {table} SET article = ? WHERE article = ?", (new, key))

    def arrive(start, end):
        with store.write() as db:
            for table, key in (("articles", "key"), ("readings", "article")):
                sql = f"INSERT INTO {table} SELECT * FROM waiting_{table} WHERE {key} > ? AND {key} <= ?"
                db.execute(sql, (offset + start, offset + end))

    def graph():
        """Edges by the names of their ends, and whom each chain is with, by the name as well."""
        names = results.load(store, "entities")
        shown = pl.col("source", "target").replace_strict(names["key"], names["name"])
        edges = {frozenset(pair) for pair in results.load(store, "edges").select(shown).rows()}
        return edges, appearances(news)

    arrive(0, first)
    news.build(workers=1)
    times = []
    for start in range(first, len(latest), step):
        arrive(start, start + step)
        times.append(timed(news.update)[0])
    (edges, chains), took = graph(), timed(lambda: news.build(workers=1))[0]
    settled, final = graph()
    kept = len(chains.join(final, on=final.columns)) / max(len(chains), len(final))
    print(
        f"Updates of {step}: median {statistics.median(times):.2f} s; a full build {took:.1f} s. "
        f"Edges shared (Jaccard) {len(edges & settled) / len(edges | settled):.3f} of {len(settled):,}; "
        f"chains that keep their entity {kept:.4f}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["verdicts", "updates"])
    parser.add_argument("--store", type=Path, required=True)
    parser.add_argument("--quick", action="store_true", help="one update only")
    for name, default in (("first", 3000), ("then", 3000), ("step", 100)):
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder, newsgraph.open(shutil.copy(options.store, folder)) as news:
        if options.what == "verdicts":
            verdicts(news)
        else:
            updates(news, options.first, options.step if options.quick else options.then, options.step)


if __name__ == "__main__":
    main()
