"""A build gives one result however it is cut up, and wherever the pieces are worked on."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing

import pytest
from support.cluster import local_cluster
from support.sample import built_sample

import newsgraph
from newsgraph.matching.resolution import (
    candidates,
    contexts,
    entities,
    learned,
    namesakes,
    short_names,
    spellings,
)
from newsgraph.matching.resolution.parameters import PARAMETERS
from newsgraph.matching.resolution.settings import build_settings
from newsgraph.pipeline import resolving
from newsgraph.pipeline.corpus import load_corpus
from newsgraph.store import Store, postings, results, unpacking

TABLES = [
    "entities",
    "aliases",
    "matches",
    "appearances",
    "postings",
    "statistics",
    "pairs",
    "edges",
    "retired_ids",
]


def contents(path):
    store = Store(path, readonly=True)
    try:
        return {table: sorted(results.load(store, table).rows()) for table in TABLES}
    finally:
        store.close()


def built(path, **options):
    """The sample, built for people and then again as asked."""
    shutil.copy(built_sample(), path)
    with newsgraph.open(path) as news:
        news.build(types="all", **options)
    return contents(path)


def cut_small(monkeypatch):
    monkeypatch.setattr(resolving, "PART", 1500)
    monkeypatch.setattr(results, "_COMPARED", 700)
    monkeypatch.setattr(unpacking, "BATCH_BYTES", 200_000)
    for module in (candidates, contexts, namesakes, spellings):
        monkeypatch.setattr(module, "_BATCH", 40)


@pytest.mark.parametrize(("method", "workers"), [("learned", 1), ("learned", 2), ("paper", 1)])
def test_small_pieces_give_the_result_of_one(tmp_path, monkeypatch, method, workers):
    whole = built(tmp_path / "whole.db", method=method, workers=1)
    cut_small(monkeypatch)
    assert built(tmp_path / "cut.db", method=method, workers=workers) == whole
    assert all(whole[table] for table in TABLES[:-1])


def test_the_passes_give_what_the_whole_corpus_in_memory_does(tmp_path, monkeypatch):
    """So the contexts that a build leaves behind were never needed."""
    monkeypatch.setitem(vars(PARAMETERS), "context_sample", 2)
    cut_small(monkeypatch)
    stored = built(tmp_path / "news.db", workers=1)["postings"]
    with closing(Store(tmp_path / "news.db", readonly=True)) as store:
        settings = build_settings(types="all")
        corpus = load_corpus(store, settings.type_numbers, settings.repeats)
    clusters = short_names.resolve_bare(corpus, learned.resolve_blocks(corpus, settings).clusters)
    whole = postings.pack(entities.post(corpus, clusters)).rows()
    assert sorted(row[1:] for row in whole) == sorted(row[1:] for row in stored)


def test_a_cluster_gives_the_result_of_one_process_though_a_worker_is_killed(tmp_path, monkeypatch):
    whole = built(tmp_path / "whole.db", workers=1)
    cut_small(monkeypatch)
    with local_cluster(tmp_path, kill_at=6) as (address, tasks):
        assert built(tmp_path / "cluster.db", scheduler=address) == whole
        assert len(tasks()) > 10 and len(set(tasks())) > 1


KILLED = """
import os, signal, sys, newsgraph
from newsgraph.store import Store, results
# With so small a cache, what it has not committed reaches the disk.
Store.widen_cache = lambda store: store.db.execute("PRAGMA cache_size = 10")
results.record_build = lambda *_, **__: os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
newsgraph.open(sys.argv[1]).build(types="all", workers=1)
"""


def test_a_build_killed_while_it_writes_leaves_the_last_and_no_scratch_file(tmp_path):
    shutil.copy(built_sample(), path := tmp_path / "news.db")
    before = contents(path)
    (scratch := tmp_path / "scratch").mkdir()
    killed = subprocess.run(
        [sys.executable, "-c", KILLED, path], env=os.environ | {"TMPDIR": str(scratch)}, capture_output=True
    )
    assert killed.returncode and not killed.stderr
    assert (tmp_path / "news.db-wal").stat().st_size > 100_000 and not list(scratch.iterdir())
    assert contents(path) == before
    with newsgraph.open(path) as news:
        assert news._store.value("PRAGMA integrity_check") == "ok"
        news.build(types="all", workers=1)
    assert before != contents(path) == built(tmp_path / "calm.db", workers=1)


def test_a_build_with_no_scheduler_or_scratch_folder_says_so_and_leaves_the_last(tmp_path, monkeypatch):
    shutil.copy(built_sample(), path := tmp_path / "news.db")
    before = contents(path)
    with newsgraph.open(path) as news:
        with pytest.raises(newsgraph.NewsgraphError, match="Dask"):
            news.build(types="all", scheduler="nonsense://")
        monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
        with pytest.raises(newsgraph.NewsgraphError, match=r"scratch files in .*gone"):
            news.build(types="all")
    assert contents(path) == before


def test_filling_an_empty_table_keeps_its_indexes(tmp_path):
    def indexes(store):
        return set(store.db.execute("SELECT sql FROM sqlite_master WHERE type = 'index'"))

    new, filled = Store(tmp_path / "new.db"), Store(built_sample(), readonly=True)
    assert indexes(new) <= indexes(filled)
    new.close(), filled.close()
