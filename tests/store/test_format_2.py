"""A store of format 2, from ``formats/write_2.py``. The format is frozen, so the file never changes.

It is ``1-daemon.db``, upgraded, with the demo's first 150 articles and one in German. It has verdicts,
links, a watch-list, a deleted article and an erased person.
"""

import lzma
from pathlib import Path

import pytest

import newsgraph
from newsgraph.demo import sample_articles
from newsgraph.store.indexes import add_indexes

ARTICLES = {article["id"]: article for article in sample_articles()}


@pytest.fixture
def old(tmp_path):
    packed = Path(__file__).with_name("formats") / "2-study.db.xz"
    (tmp_path / "old.db").write_bytes(lzma.decompress(packed.read_bytes()))
    with newsgraph.open(tmp_path / "old.db") as news:
        yield news


def keeps_its_decisions(news):
    assert news.people("Tim Halvorsby")[0, "id"] == news.people("Jim Halvorsby")[0, "id"]
    assert news.people("Katherine Marlbeck")[0, "name"] == "K. Marlbeck"
    assert sorted(news.entities()["authority_id"].drop_nulls()) == ["007", "008"]
    assert news.watch_list()["name"].to_list() == ["Ingrid Solhaugen"]
    articles = news.articles(with_text=True)
    assert "fiction-0002" not in articles["id"]
    assert not articles["text"].str.contains("Oliver Grantleigh").any()


def test_it_opens_whole(old):
    frames = old.articles(), old.mentions(), old.entities(), old.edges(), old.role_mentions(), old.quotes()
    assert [len(frame) for frame in frames] == [156, 1813, 34, 32, 297, 495]
    texts = dict(old.articles(with_text=True).select("id", "text").rows())
    assert texts["fiction-0001"].startswith("Islanders waited at the harbour while Ingrid Solhaugen")
    spans = old.mentions().filter(field="text").select("article_id", "start", "end", "text")
    assert all(texts[id][start:end] == text for id, start, end, text in spans.rows())
    assert old.articles(language="de", text="Löhne", naming="Ingrid Solhaugen")["id"].to_list() == ["de"]
    assert old.feeds()["articles", "queued"].rows() == [(6, 2), (0, 0)]
    keeps_its_decisions(old)


def test_its_schema_is_that_of_a_new_store(old, news):
    """This fails if the folder of format 2 is edited. A change needs a new folder, which both stores get."""
    for each in (old, news):
        add_indexes(each._store)  # which are no part of the format
    sql = "SELECT type, name, sql FROM sqlite_master ORDER BY name"
    assert old._store.db.execute(sql).fetchall() == news._store.db.execute(sql).fetchall()


@pytest.mark.parametrize("step", ["update", "build"])
def test_it_takes_more_articles_and_keeps_out_what_was_removed(old, step, monkeypatch):
    monkeypatch.setattr("newsgraph.pipeline.build.SMALL", 0)  # or an update would be a full build
    ids = old.entities()["id"].head(20)
    erased = {"id": "new", "text": "The judge told Oliver Grantleigh on Monday that the trial would go on."}
    old.import_articles([ARTICLES["fiction-0002"], ARTICLES["fiction-0160"], erased], workers=1)
    getattr(old, step)()
    assert {"fiction-0160", "new"} <= set(old.articles()["id"])
    assert all(len(old.people(id)) == 1 for id in ids)
    keeps_its_decisions(old)
