"""What was said, who is quoted, gender, and who talks about whom, in a small store."""

import json
import re
import shutil
import sqlite3
from contextlib import closing

import networkx as nx
import numpy as np
import polars as pl
import pytest

import newsgraph
from newsgraph.eval.metrics import wilson
from newsgraph.graph.shares import clustered_shares

WIRE = (
    "Transport Minister Maria Okafor said she would open the bridge over the river in May, after two years "
    "of delay and a long dispute about the cost of the steel.\n\n"
    '"David Lindqvist knew about the cracks," she said.'
    "\n\nOfficials said the road would stay closed until the engineers had finished their survey."
)
ARTICLES = [
    ("wire-1", "Echo", "2020-01-05", WIRE),
    ("wire-2", "Post", "2020-01-06", WIRE),
    (
        "reply",
        "Echo",
        "2021-02-01",
        'Mayor David Lindqvist said he would resign. "Maria Okafor is right," he said.',
    ),
    ("fair", "Post", "2021-03-01", "David Lindqvist and Anna Petrova were at the fair with Maria Okafor."),
    ("budget", "Post", None, '"The budget is too small for the schools," said Maria Okafor.'),
]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    path = tmp_path_factory.mktemp("quotes") / "news.db"
    with newsgraph.open(path) as news:
        news.import_articles(
            [dict(zip(("id", "source", "published", "text"), row, strict=True)) for row in ARTICLES],
            workers=1,
        )
        news.build()
    return path


@pytest.fixture
def news(built, tmp_path):
    with newsgraph.open(shutil.copy(built, tmp_path / "newsgraph.db")) as opened:
        yield opened


def test_the_export_has_every_article_and_text_only_on_request(news, tmp_path):
    news.export("quotes", tmp_path / "plain.csv")
    assert "cracks" not in (tmp_path / "plain.csv").read_text()
    news.export("quotes", tmp_path / "full.parquet", with_text=True)
    wire = pl.read_parquet(tmp_path / "full.parquet").filter(article_id="wire-2")
    assert wire.select("speaker", "name").rows() == [
        ("Maria Okafor", "Maria Okafor"),
        ("she", "Maria Okafor"),
        ("Officials", None),
    ]
    assert [WIRE[start:end] for start, end in wire.select("start", "end").rows()] == wire["text"].to_list()


def test_a_persons_quotes_count_a_wire_story_once(news):
    assert news.quotes("Okafor")["article_id"].to_list() == ["wire-1", "wire-1", "budget"]
    assert news.quotes("Okafor", sources="Post", during=2020)["article_id"].to_list() == ["wire-2"] * 2
    assert len(news.quotes("Okafor", kind="indirect")) == len(news.quotes("Okafor", limit=1)) == 1
    assert news.quotes("Okafor", about="Lindqvist", with_text=True)["text"].to_list() == [
        '"David Lindqvist knew about the cracks,"'
    ]
    assert news.quotes("Petrova", with_text=True).is_empty()


def test_sources_tell_the_quoted_from_the_talked_about(news):
    assert news.sources().select("name", "named", "quoted", "only_named", "quotes").rows() == [
        ("Maria Okafor", 4, 2, 2, 3),
        ("David Lindqvist", 3, 1, 2, 2),
        ("Anna Petrova", 1, 0, 1, 0),
    ]
    by_outlet = news.sources(["outlet", "gender"]).filter(gender="female")
    assert sorted(by_outlet.select("outlet", "quoted", "voice").rows()) == [
        ("Echo", 1, 0.5),
        ("Post", 2, 1.0),
    ]
    assert [
        (year and year.year, quoted) for year, quoted in news.sources("year")["year", "quoted"].rows()
    ] == [(2020, 1), (2021, 1), (None, 1)]
    assert news.sources("role")["role", "quoted"].rows() == [
        ("transport minister", 2),
        ("mayor", 1),
        (None, 0),
    ]


@pytest.mark.parametrize("by", ["person", "outlet,role", "gender,month,person"])
def test_an_empty_slice_has_no_sources_and_no_talk(news, by):
    assert news.sources(by, during=1999).is_empty() and news.talk(during=1999).is_empty()


def test_gender_is_empty_where_the_articles_do_not_say(news):
    assert dict(news.entities()["name", "gender"].rows()) == {
        "Maria Okafor": "female",
        "David Lindqvist": "male",
        "Anna Petrova": None,
    }
    assert news.gender("Okafor") == {"gender": "female", "female": 1, "male": 0}
    assert news.gender("Petrova")["gender"] is None
    assert news.gender_evidence("Lindqvist", with_text=True)["word", "sentence"].row(0) == (
        "he",
        "Mayor David Lindqvist said he would resign.",
    )


def test_gender_is_empty_where_the_articles_disagree(news):
    news.import_articles([{"text": "Maria Okafor said he would not go to the fair."}], workers=1)
    news.build()
    assert news.gender("Okafor") == {"gender": None, "female": 1, "male": 1}


@pytest.mark.parametrize(("suffix", "read"), [("graphml", nx.read_graphml), ("gexf", nx.read_gexf)])
def test_talk_is_directed_in_networkx_and_in_files(news, tmp_path, suffix, read):
    news.export("talk", tmp_path / f"talk.{suffix}", during=2020)
    for graph in (news.talk_graph(during=2020), read(tmp_path / f"talk.{suffix}")):
        ((source, target, weight),) = graph.edges(data="weight")
        assert graph.is_directed() and weight == 1
        assert (graph.nodes[source]["name"], graph.nodes[target]["name"]) == (
            "Maria Okafor",
            "David Lindqvist",
        )


def test_answers_follow_verdicts(news):
    news.merge("Maria Okafor", "David Lindqvist")
    assert news.talk().is_empty() and news.sources()["quoted"].to_list() == [3, 0]


def test_quotes_go_with_the_articles_that_are_split_off(news):
    news.split("Maria Okafor", articles=["budget"])
    speakers = dict(news.quotes().drop_nulls("entity_id")["article_id", "entity_id"].rows())
    assert speakers["wire-1"] == speakers["wire-2"] != speakers["budget"]


def test_an_erased_person_has_no_quotes_and_is_in_nobodys(news):
    news.erase("Maria Okafor")
    said = news.quotes(with_text=True)
    assert "Okafor" not in said.write_csv() and "David Lindqvist" in said["name"]
    assert news.talk().is_empty()


def test_answers_say_what_they_leave_out_until_a_retag(news, cli, tmp_path):
    news.import_articles(
        [{"source": "Post", "text": "Die Brücke ist sicher, und sie wird im Mai eröffnet."}], workers=1
    )
    with closing(sqlite3.connect(news.path)) as db, db:
        db.execute(
            "UPDATE readings SET cues = NULL, quotes = NULL, genders = NULL "
            "WHERE article IN (SELECT key FROM articles WHERE id = 'reply')"
        )
    news.build()
    with pytest.warns(UserWarning, match="1 article not in English and 1 article from before"):
        assert news.sources().filter(name="David Lindqvist")["named", "quoted"].row(0) == (2, 0)
    assert cli("gender", "Okafor", "--during", "2021").stderr.count("leave out 1 article") == 1
    assert "1 article not in English" in cli("export", "quotes", "-o", "said.jsonl").stderr
    assert "retag" in json.dumps([path.read_text() for path in tmp_path.glob("said*")])
    assert news.retag(workers=1) == 1
    assert news.slice(sources="Echo").without_quotes is None


@pytest.mark.parametrize(
    "ask",
    [
        lambda n: n.sources("colour"),
        lambda n: n.quotes("Okafor", kind="loud"),
        lambda n: n.quotes(about="Okafor"),
    ],
)
def test_a_wrong_option_is_refused(news, ask):
    with pytest.raises(newsgraph.NewsgraphError):
        ask(news)


def test_the_commands_print(news, cli):
    assert "knew about the cracks" in cli("quotes", "Okafor").stdout
    assert re.search(r"^2021 +female", cli("sources", "--by", "year", "--by", "gender").stdout, re.MULTILINE)
    assert "said she would" in cli("gender", "Okafor").stdout
    for question in (["sources"], ["quotes", "Okafor"]):
        assert "No article has the words" in cli(*question, "--text", "zeppelin").stderr


def test_intervals_are_wilsons_and_widen_for_clusters():
    hits = np.random.default_rng(0).integers(0, 2, 50)
    alone = pl.DataFrame({"group": 0, "unit": range(50), "hits": hits, "trials": 1})
    in_tens = alone.with_columns(pl.col("hits", "trials") * 10)
    for cells in (alone, in_tens):  # ten trials that always agree are worth one
        found = clustered_shares(cells, ["group"], ["group"], "trials", "share")
        assert found.row(0)[2:] == pytest.approx(wilson(hits.sum(), 50))
