"""Compressed texts, their index, their languages, and the upgrade that brings them about."""

import lzma
import random
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from support.importing import prose
from support.site import rss

import newsgraph
from newsgraph.ingest.feeds.parsing import parse_feed
from newsgraph.language import language_code
from newsgraph.pipeline.daemon.collecting import annotate, prepare
from newsgraph.store import Store, items
from newsgraph.store.migrations import moving

GERMAN = "Die Regierung hat am Dienstag beschlossen, dass die Steuern im nächsten Jahr nicht steigen werden."


def found(store, word):
    return [key for (key,) in store.db.execute("SELECT rowid FROM words(?)", [word])]


def test_any_text_comes_back_as_it_went_in(news):
    draw = random.Random(0)
    sizes = [1, 380, 400, 1_000, 30_000]
    texts = ["x" + "".join(draw.choices("ab \0\n\ré語😀", k=size)) for size in sizes]
    news.import_articles(
        [{"id": n, "text": t, "mentions": []} for n, t in enumerate(texts)], use_mentions=True
    )
    assert news.articles(with_text=True)["text"].to_list() == texts


def test_the_index_follows_an_edit_and_the_retention_setting(news):
    store, article = news._store, {"id": "a", "title": "Harbour plan", "text": f"A wałęsa came. {prose(1)}"}
    news.import_articles([article])
    assert found(store, "walesa") == [1]
    news.import_articles([article | {"text": f"A havel came too. {prose(1)}"}])
    assert (found(store, "walesa"), found(store, "havel")) == ([], [1])
    items.put_origin(store, 1, 1, "page", None, 0, 0)
    items.expire_texts(store, 1, 1)
    assert (found(store, "havel"), found(store, "plan")) == ([], [1])
    assert not store.value("SELECT count(*) FROM text_pieces")


def test_language_codes():
    names = ["EN", "en_US", "ENGLISH", "ger", "pt-BR", "Spanish; Castilian"]
    assert list(map(language_code, names)) == ["en", "en", "en", "de", "pt", "es"]
    assert set(map(language_code, ["", "und", "N/A", "unknown", None])) == {None}


@pytest.mark.parametrize(
    ("said", "text", "code"),
    [("", GERMAN, "de"), ("en-US", GERMAN, "de"), ("fr", "Tour 2024", "fr"), ("de", prose(1), "en")],
    ids=["detected", "not English", "given", "English"],
)
def test_a_feed_gives_the_language_unless_the_text_shows_otherwise(said, text, code):
    feed = rss({"title": "Neu", "description": text}).replace(
        "<channel>", f"<channel><language>{said}</language>"
    )
    (entry,) = parse_feed(feed.encode(), "http://a.example/", None, 0, 10**6).entries
    read = annotate(None, [prepare(entry, ("http://a.example/",) * 2, None, "no link").item])[0].read
    assert (read.article.language, read.english) == (code, code == "en")


KILLED = """
import os, sys, newsgraph
from newsgraph.store import packing
from newsgraph.store.migrations import moving
moving.BATCH, moving.REPORT_SECONDS, pieces = 50, -1, packing.pieces
packing.pieces = lambda article, text: os._exit(9) if article == 120 else pieces(article, text)
newsgraph.open(sys.argv[1])
"""


def test_a_reader_searches_a_store_that_is_not_upgraded(tmp_path):
    path = tmp_path / "old.db"
    path.write_bytes(
        before := lzma.decompress((Path(__file__).with_name("formats") / "1.db.xz").read_bytes())
    )
    with newsgraph.open(path, readonly=True) as news:
        wanted = news.articles(with_text=True)["text"].str.contains(r"(?i)\bsaid\b").sum()
        assert 0 < wanted == len(news.articles(text="said")) == len(news.articles(text="SAID"))
    assert path.read_bytes() == before


def test_an_upgrade_that_is_killed_carries_on(tmp_path):
    path = tmp_path / "old.db"
    path.write_bytes(lzma.decompress((Path(__file__).with_name("formats") / "1.db.xz").read_bytes()))
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE texts SET text = ? WHERE article = 7", [GERMAN * 5])
        db.execute("UPDATE articles SET english = 0, title = '' WHERE key = 7")
        texts = dict(db.execute("SELECT id, text FROM articles JOIN texts ON article = key"))

    killed = subprocess.run([sys.executable, "-c", KILLED, path], capture_output=True, text=True)
    assert killed.returncode == 9 and "50% of the texts" in killed.stderr
    for readonly in (True, False):
        with newsgraph.open(path, readonly=readonly) as news:
            articles = news.articles(with_text=True)
            assert dict(articles.select("id", "text").rows()) == texts
            assert articles.filter(english=False)["language"].to_list() == ["de"]
            assert found(news._store, "nachsten") == [7] and len(found(news._store, "the")) == 199
    with closing(Store(path)) as store:
        assert not moving.is_due(store.db)


@pytest.mark.parametrize("count", [0, 1, 15, 16, 300])
def test_mentions_come_back_whether_compressed_or_not(news, count):
    spans = [{"start": 9 * n, "end": 9 * n + 7, "type": "PERSON"} for n in range(count)]
    news.import_articles([{"text": f"{'Ana Roe, ' * count}it was.", "mentions": spans}], use_mentions=True)
    assert news.mentions()["start"].to_list() == [span["start"] for span in spans]
    assert news._store.value("SELECT length(mentions) FROM readings") < 1_500
