"""Other writers while an update resolves. Each has a connection of its own, on a thread of its own."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from support.stories import about, crowd, edges, load, stories

import newsgraph
from newsgraph.pipeline import build, resolving, revising, update
from newsgraph.pipeline.daemon import presence

PAIR = "The ~ plan of [Cy Ormrod] pleased the ~ aide [Di Vexley]."


def add(news, articles):
    news.import_articles(articles, use_mentions=True, workers=1)


def shown(news):
    counts = {kind: news.last_build().statistics[kind] for kind in ("articles", "units", "entities")}
    return sorted(news.entities().select("name", "articles", "units").rows()), edges(news), counts


def as_the_daemon_runs(verdict):
    def given(news):
        with presence.alone(news.path):
            verdict(news)

    return given


@pytest.fixture
def waiting(news, monkeypatch):
    monkeypatch.setattr(build, "SMALL", 0)
    load(news, stories("old", 4, PAIR), about("Salam Fayyad", 2), crowd(60))
    add(news, stories("new", 2, PAIR) + about("Salam Fayyad", 1, prefix="s"))
    return news


def interrupt(monkeypatch, path, work, times=1):
    """Returns a list that gets an item for each time that the update resolves."""
    resolve, rounds, busy = revising.Revision.add, [], []

    def elsewhere():
        with newsgraph.open(path) as other:
            other._store.db.execute("PRAGMA busy_timeout = 0")
            work(other)

    def interrupted(*arguments):
        resolve(*arguments)
        if not busy:
            rounds.append(None)
            if len(rounds) <= times:
                busy.append(None)
                with ThreadPoolExecutor() as thread:
                    thread.submit(elsewhere).result()
                busy.clear()

    monkeypatch.setattr(revising.Revision, "add", interrupted)
    return rounds


EDITED = stories("new", 1, "The ~ plan of [Ed Farrow] pleased the ~ aide [Cy Ormrod].")
WRITERS = {
    "import": (lambda news: add(news, stories("later", 1, PAIR) + EDITED), 1),
    "merge": (as_the_daemon_runs(lambda news: news.merge("Cy Ormrod", "Salam Fayyad")), 1),
    "retype": (as_the_daemon_runs(lambda news: news.retype("Salam Fayyad", "org")), 2),
    "update": (lambda news: news.update(), 1),
    "build": (lambda news: news.build(min_count=7), 1),
    "delete": (lambda news: news.delete(["new0", "old0"]), 1),
    "erase": (lambda news: news.erase("Di Vexley"), 1),
}


@pytest.mark.filterwarnings("ignore:Another program is reading")
@pytest.mark.parametrize("writer", WRITERS)
def test_a_writer_does_not_wait_for_an_update_and_neither_is_lost(waiting, monkeypatch, writer):
    work, expected = WRITERS[writer]
    rounds = interrupt(monkeypatch, waiting.path, work)
    waiting.update()
    assert len(rounds) == expected
    waiting.update()
    updated = shown(waiting)
    waiting.build(min_count=7 if writer == "build" else 5)
    assert updated == shown(waiting)
    if writer == "erase":
        assert "Di Vexley" not in str(updated)


@pytest.mark.filterwarnings("ignore:Verdict")
def test_an_update_that_is_always_overtaken_ends(waiting, monkeypatch):
    kinds = iter(["org", "person"] * update.PATIENCE)
    retype = as_the_daemon_runs(lambda news: news.retype("Salam Fayyad", next(kinds)))
    rounds = interrupt(monkeypatch, waiting.path, retype, update.PATIENCE)
    waiting.update()
    assert len(rounds) == update.PATIENCE + 1 and list(edges(waiting).values()) == [6]


def test_a_build_takes_in_later_articles_outside_its_lock(waiting, monkeypatch):
    count = resolving.Run.count
    monkeypatch.setattr(
        resolving.Run, "count", lambda run: (count(run), add(waiting, stories("mid", 1, PAIR)))
    )
    rounds = interrupt(monkeypatch, waiting.path, lambda news: add(news, stories("late", 1, PAIR)))
    waiting.build()
    assert rounds and list(edges(waiting).values()) == [7]


def test_a_verdict_leaves_new_articles_to_a_running_daemon(waiting):
    with presence.alone(waiting.path):
        waiting.ignore("Salam Fayyad")
    assert waiting.status()["unbuilt_articles"] == 3
    waiting.undo()
    assert waiting.status()["unbuilt_articles"] == 0
