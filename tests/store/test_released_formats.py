"""A store of each released format, made from the demo's first 200 articles. The files never change."""

import lzma
from pathlib import Path

import pytest

import newsgraph
from newsgraph.demo import sample_articles
from newsgraph.store import migrations

FORMATS = Path(__file__).with_name("formats")


@pytest.fixture(params=range(1, len(migrations.MIGRATIONS) + 1))
def old(request, tmp_path):
    (path := tmp_path / "old.db").write_bytes(
        lzma.decompress((FORMATS / f"{request.param}.db.xz").read_bytes())
    )
    with newsgraph.open(path) as news:
        yield news


def ruled_on(news):
    aliases = dict(news.entities().select("id", "aliases").rows())
    names = news.entities()["name"].to_list()
    assert {"Tim Halvorsby", "Jim Halvorsby"} <= set(aliases["p-0d9ba7ed69ae"])
    assert {"Mahmud Darwazani", "Mahmoud Darwazani", "K. Marlbeck", "Nadia Petrosanu"} <= set(names)
    assert "Oliver Grantleigh" not in names and names.count("Helen Ashgrave") == 2
    assert sorted(news.entities()["authority_id"].drop_nulls()) == ["007", "008"]


def test_it_opens_whole(old):
    texts = dict(old.articles(with_text=True).select("id", "text").rows())
    assert [len(frame) for frame in (texts, old.mentions(), old.entities(), old.edges())] == [
        200,
        2427,
        44,
        51,
    ]
    spans = old.mentions().filter(field="text").select("article_id", "start", "end", "text")
    assert all(texts[id][start:end] == text for id, start, end, text in spans.rows())
    assert old.feeds()["url"].to_list() == ["https://gazette.example/rss"]
    assert old.verdicts()["retired"].is_null().to_list() == [True] * 5 + [False]
    ruled_on(old)


def test_it_takes_more_articles_and_keeps_its_ids_and_verdicts(old):
    # A later release may decide that a lone word is nobody; a full name stays somebody.
    issued = [id for id, name in old.entities().select("id", "name").rows() if " " in name]
    old.import_articles(sample_articles()[200:230], workers=1)
    old.build()
    assert len(issued) > 35 and all(len(old.people(id)) == 1 for id in issued)
    ruled_on(old)
