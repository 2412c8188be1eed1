import contextlib
import random

import polars as pl
import pytest
from support.stories import about, background, crowd, edges, entities_of, load, same, stories, story

from newsgraph import NewsgraphError
from newsgraph.demo import sample_articles
from newsgraph.pipeline import build, resolving, touched
from newsgraph.pipeline.corpus import load_corpus
from newsgraph.store import postings, results, unpacking

PAIR = "The ~ plan of [Cy Ormrod] pleased the ~ aide [Di Vexley]."
BOTH = frozenset(["Cy Ormrod", "Di Vexley"])


@pytest.fixture(autouse=True)
def every_store_is_large(monkeypatch):
    monkeypatch.setattr(build, "SMALL", 0)


def add(news, articles):
    news.import_articles(articles, use_mentions=True, workers=1)
    updated = news.update()
    assert not updated.full
    return updated


@pytest.mark.parametrize("count", ["stories", "articles", "outlets"])
def test_updates_count_as_a_full_build_does(news, count):
    articles = sample_articles()
    load(news, articles[:-60], count=count)
    for start in (-60, -40, -20):
        updated = add(news, articles[start:][:20])
    counted, sizes = edges(news), dict(news.entities().select("id", "articles").rows())
    margins = results.load(news._store, "margins")
    full = news.build(count=count)
    assert len(margins) > 10 and margins.equals(results.load(news._store, "margins"))
    assert updated.statistics["units"] == full.statistics["units"]
    assert sizes == dict(news.entities().select("id", "articles").rows())
    assert counted == edges(news)


@pytest.mark.filterwarnings("ignore:Verdict")
@pytest.mark.parametrize("seed", [0])
def test_the_results_add_up_after_any_run_of_updates_edits_and_verdicts(news, monkeypatch, seed):
    chance, articles = random.Random(seed), sample_articles()[:330]
    monkeypatch.setattr(touched, "BUDGET", 100)
    load(news, articles[:150], min_count=2)
    for start in range(150, 330, 60):
        people = news.entities().head(12)
        a, b, c = chance.sample(people["id"].to_list(), 3)
        varied = chance.choice([names for names in people["aliases"].to_list() if len(names) > 1])
        for verdict, *whom in chance.sample(
            [(news.merge, a, b), (news.ignore, c), (news.split, varied[1])], 2
        ):
            with contextlib.suppress(NewsgraphError):  # the other verdict took the name away
                verdict(*whom)
        edited = [each | {"mentions": each["mentions"][::3]} for each in chance.sample(articles[:start], 8)]
        add(news, articles[start : start + 60] + edited)
        if chance.random() < 0.4:
            news.undo()
        store = news._store
        seen = results.load(store, "appearances")
        stories_of = store.frame("SELECT key, story FROM articles", {"article": pl.Int64, "story": pl.Int64})
        units = seen.filter(counted=1).join(stories_of, on="article").select("story", "entity").unique()
        pairs = units.join(units, on="story").filter(pl.col("entity") < pl.col("entity_right"))
        pairs = pairs.group_by("entity", "entity_right").len().filter(pl.col("len") >= 2)
        entities = results.load(store, "entities")
        assert set(results.load(store, "pairs").rows()) == set(pairs.rows())
        assert set(entities.filter(pl.col("units") > 0)["key", "units"].rows()) == set(
            units["entity"].value_counts().rows()
        )
        assert set(entities["key"]) == set(seen["entity"]) == set(results.load(store, "aliases")["entity"])
        assert not set(entities["key"]) & set(results.load(store, "retired_ids")["key"])
        heads = postings.unpack(results.load(store, "postings")).filter("head")
        assert len(heads) == len(load_corpus(store, [0], 4, blocks=False).chains)


def test_a_pair_becomes_an_edge_when_it_reaches_the_floor(news):
    load(news, stories("old", 4, PAIR), crowd())
    assert edges(news) == {}
    add(news, stories("new", 1, PAIR))
    assert edges(news) == {BOTH: 5}


@pytest.mark.parametrize("count", ["stories", "articles", "outlets"])
def test_an_update_makes_no_pairs_of_a_list(news, count):
    listed = stories("list", 3, PAIR + " So ~ did [Ed Farrow] and ~ [Flo Gantry].")
    load(news, listed, stories("old", 3, PAIR), crowd(), max_names=3, count=count)
    add(news, stories("new", 1, PAIR))
    assert edges(news) == {}
    add(news, stories("newer", 1, PAIR))
    assert edges(news) == {BOTH: 5}


def test_an_edit_takes_back_what_the_article_said(news):
    load(news, stories("a", 5, PAIR), crowd())
    assert edges(news) == {BOTH: 5}
    add(news, [story("a0", "The ~ plan of [Cy Ormrod] pleased ~ nobody.")])
    assert edges(news) == {}
    assert dict(news.entities().select("name", "articles").rows()).items() >= {
        ("Cy Ormrod", 5),
        ("Di Vexley", 4),
    }


def test_a_variant_joins_at_once_and_a_newcomer_keeps_its_id(news):
    load(news, about("Mahmoud Abbas", 5), background())
    add(news, about("Mahmud Abbas", 1) + about("Salam Fayyad", 2) + about("Abbas-Fayyad", 2))
    assert same(news, "Mahmoud Abbas", "Mahmud Abbas")
    assert set(entities_of(news, "Abbas-Fayyad").values()) == {None}
    updated, matches = news.entities(), news.matches()
    news.build()
    assert news.entities().equals(updated) and news.matches().equals(matches)


def test_an_old_id_still_redirects_when_its_first_mention_is_gone(news):
    printed = about("Mahmud Abbas", 1)[0]
    load(news, about("Mahmoud Abbas", 5), [printed], background(), threshold=1)
    before = dict(news.entities().select("name", "id").rows())
    news.build()
    add(news, [printed | {"mentions": [printed["mentions"][0] | {"type": "ORG"}]}])
    assert news.people(before["Mahmud Abbas"])["id"].to_list() == [before["Mahmoud Abbas"]]
    assert news.entities()["aliases"].to_list() == [["Mahmoud Abbas"]]
    news.build()
    assert news.people(before["Mahmud Abbas"])["id"].to_list() == [before["Mahmoud Abbas"]]


def test_a_name_that_is_read_as_a_sample_draws_its_new_chains_and_variants(news, monkeypatch):
    load(news, about("Mahmoud Abbas", 30), background())
    (issued,) = news.entities()["id"]
    monkeypatch.setattr(touched, "BUDGET", 0)
    monkeypatch.setattr(touched, "FOR_EACH", 1)
    add(news, about("Mahmoud Abbas", 2, prefix="n") + about("Mahmud Abbas", 1) + about("Abbas", 1))
    assert news.entities().select("id", "articles").rows() == [(issued, 34)]


def test_a_settled_name_takes_its_new_chains_without_reading_the_old(news, monkeypatch):
    load(news, about("Mahmoud Abbas", touched.KNOWN), background(30))
    read, scanned = unpacking.read, []
    monkeypatch.setattr(unpacking, "read", lambda store, keys: scanned.extend(keys) or read(store, keys))
    add(news, about("Mahmoud Abbas", 15, prefix="n"))
    assert len(scanned) == 15 and news.entities()["articles"].to_list() == [touched.KNOWN + 15]


def test_an_update_records_why_look_alikes_are_two(news):
    load(
        news,
        about("Karl Brandtner", 6),
        about("Mary Brandtner", 4),
        about("Karin Brandtner", 4),
        background(30),
    )
    add(news, about("Karin Brandtner", 1, prefix="n"))
    updated = news.matches()
    news.build()
    assert len(updated) == 1 and updated.equals(news.matches())


def test_many_new_articles_are_taken_in_pieces(news, monkeypatch):
    load(news, stories("old", 2, PAIR), about("Mahmoud Abbas", 2), crowd())
    monkeypatch.setattr("newsgraph.pipeline.update.AT_ONCE", 3)
    add(news, stories("new", 4, PAIR) + about("Mahmud Abbas", 2))
    updated = news.entities(), edges(news)
    news.build()
    assert updated[0].drop("id").equals(news.entities().drop("id")) and updated[1] == {BOTH: 6}


def test_a_rename_is_an_update_that_takes_waiting_verdicts_along(news):
    load(news, about("Bruce Jenner", 2), about("Getty Images", 2), background())
    before = news.last_build()
    news.ignore("Getty Images", rebuild=False)
    news.rename("Bruce Jenner", "Caitlyn  Jenner")
    renamed, after = news.entities(), news.last_build()
    assert not after.full and after.fingerprint != before.fingerprint
    assert not news.status()["unbuilt_verdicts"] and renamed["name"].to_list() == ["Caitlyn Jenner"]
    assert news.build().fingerprint == after.fingerprint and news.entities().equals(renamed)


def test_an_update_obeys_verdicts(news):
    load(news, about("Bruce Jenner", 2), about("Caitlyn Jenner", 2), about("Getty Images", 2), background())
    news.merge("Bruce Jenner", "Caitlyn Jenner")
    news.ignore("Getty Images")
    add(news, about("Bruce Jenner", 1, prefix="b") + about("Getty Images", 1, prefix="g"))
    assert same(news, "Bruce Jenner", "Caitlyn Jenner")
    assert set(entities_of(news, "Getty Images").values()) == {None}


def test_articles_that_arrive_during_a_build_are_in_its_result(news, monkeypatch):
    load(news, stories("old", 5, PAIR), crowd())
    resolve = resolving.Run.resolve

    def interrupted(*arguments):
        with type(news)(news.path) as other:
            add(other, stories("new", 1, PAIR) + about("Salam Fayyad", 1))
            issued.extend(other.people("Salam Fayyad")["id"])
        return resolve(*arguments)

    issued = []
    monkeypatch.setattr(resolving.Run, "resolve", interrupted)
    news.build()
    assert edges(news) == {BOTH: 6}
    assert news.people("Salam Fayyad")["id"].to_list() == issued


def test_nothing_new_is_no_work(news):
    built = load(news, about("Cy Ormrod", 2))
    assert news.update() == built
