"""Polars promises no order of rows unless it is asked for one, and with several threads it keeps none."""

import itertools

import polars as pl
import pytest
from polars.dataframe.group_by import GroupBy
from support.stories import about

import newsgraph
from newsgraph.demo import sample_articles
from newsgraph.pipeline import build, touched


def disorder(monkeypatch):
    """Shuffle every result whose order is not promised, and the ties of every sort."""
    seeds = itertools.count()

    def shuffled(rows):
        return rows.sample(fraction=1, shuffle=True, seed=next(seeds))

    def patch(owner, name, before=False):
        plain = getattr(owner, name)

        def unordered(self, *arguments, **options):
            if options.get("maintain_order", getattr(self, "maintain_order", False)):
                return plain(self, *arguments, **options)
            found = plain(shuffled(self) if before else self, *arguments, **options)
            return found if before else shuffled(found)

        monkeypatch.setattr(owner, name, unordered)

    for owner, name in (
        (pl.DataFrame, "unique"),
        (pl.DataFrame, "join"),
        (pl.Series, "unique"),
        (GroupBy, "agg"),
    ):
        patch(owner, name)
    patch(pl.DataFrame, "sort", before=True)


def history(path):
    """The rows of the results after a build, an update that reads samples, and verdicts."""
    articles, tables = sample_articles()[:90], []
    namesakes = [
        about(name, count, topic, prefix=f"{name}{topic}")
        for topic in ("senate", "football", "science", "war")
        for name, count in (("John Smith", 9), ("John A. Smith", 2), ("Jon Smith", 2), ("Smith", 2))
    ]
    with newsgraph.open(path) as news:

        def note():
            for table in (
                "postings",
                "matches",
                "entities",
                "aliases",
                "appearances",
                "edges",
                "retired_ids",
            ):
                tables.append((table, sorted(news._store.db.execute(f"SELECT * FROM {table}"), key=repr)))

        old = [article for own in namesakes for article in own[1:]]
        news.import_articles(articles[:70] + old, use_mentions=True, workers=1)
        news.build(workers=1, namesakes=False)
        # The update tells apart namesakes whom the build did not, and several are drawn to one cluster.
        news._store.db.execute("UPDATE builds SET settings = json_set(settings, '$.namesakes', json('true'))")
        note()
        news.import_articles(articles[70:] + [own[0] for own in namesakes], use_mentions=True, workers=1)
        assert not news.update().full
        note()
        people = news.entities()
        news.merge(*people["id"].head(3))
        news.split(next(names[1] for names in people["aliases"][3:] if len(names) > 1))
        note()
    return tables


@pytest.mark.filterwarnings("ignore:Verdict")
def test_no_result_depends_on_an_order_that_is_not_promised(tmp_path, monkeypatch):
    monkeypatch.setattr(build, "SMALL", 0)
    monkeypatch.setattr(touched, "BUDGET", 0)
    monkeypatch.setattr(touched, "FOR_EACH", 1)
    plain = history(tmp_path / "plain.db")
    disorder(monkeypatch)
    for expected, found in zip(plain, history(tmp_path / "shuffled.db"), strict=True):
        assert expected == found
