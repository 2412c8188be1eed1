import csv
import sqlite3
from contextlib import closing

import pytest
from typer.testing import CliRunner

import newsgraph
from newsgraph.cli import app
from newsgraph.export.neo4j.model import load_graph

NEWS = {
    "2010-01-05": "Acme Corp chief executive Anna Dunmore said on Monday that sales had doubled.",
    "2010-06-01": "The plant will close, said Anna Dunmore, the CEO of Acme Corp, at a meeting.",
    "2011-03-01": "Peter Lowe, an analyst at Acme Corp, said that the outlook was poor.",
    "2012-02-01": "Former Acme Corp chief executive Anna Dunmore was honoured at a dinner.",
    "2012-09-01": "French Finance Minister Anna Dunmore met the unions on Friday.",
}
GERMAN = "Die Regierung hat am Montag mit den Gewerkschaften über die Löhne und die Renten gesprochen."


@pytest.fixture
def news(tmp_path):
    with newsgraph.open(tmp_path / "news.db") as news:
        news.import_articles([{"id": day, "published": day, "text": text} for day, text in NEWS.items()])
        news.build()
        yield news


def test_roles_over_time(news):
    found = news.roles("Anna Dunmore", with_text=True)
    assert found.select("role", "organisation", "former", "articles").rows() == [
        ("chief executive", "Acme Corp", True, 3),
        ("Finance Minister", "France", False, 1),
    ]
    first = found.row(0, named=True)
    assert (first["first_seen"].year, first["last_seen"].year) == (2010, 2012)
    assert first["sentences"] == [NEWS[day] for day in first["article_ids"]]
    assert news.roles("Anna Dunmore", during=2010)["former"].to_list() == [False]
    assert news.roles("Anna Dunmore", during=2011, with_text=True).is_empty()


@pytest.mark.parametrize(
    ("on", "people"),
    [
        (2009, []),
        ("2010-03", ["Anna Dunmore"]),
        ("2011-03-01", ["Anna Dunmore", "Peter Lowe"]),
        ("2012-02-15", ["Peter Lowe"]),
        (2014, []),
    ],
)
def test_an_organisations_people_at_a_date(news, on, people):
    assert news.roles(organisation="acme", on=on)["name"].to_list() == people


def test_an_unknown_organisation_is_an_error(news):
    with pytest.raises(newsgraph.NewsgraphError, match="nearest: 'Acme Corp'"):
        news.roles(organisation="Acne Corp")


def test_the_export_points_at_mentions_and_built_organisations(news, tmp_path):
    news.build(types="person,org")
    news.export("roles", tmp_path / "roles.csv")
    with (tmp_path / "roles.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert all(NEWS[row["article_id"]][int(row["start"]) : int(row["end"])] == row["name"] for row in rows)
    acme = news.entity("Acme Corp")["id"]
    assert [(row["role"], row["organisation"], row["organisation_id"]) for row in rows[3:]] == [
        ("former chief executive", "Acme Corp", acme),
        ("Finance Minister", "French", ""),
    ]
    assert len(news.roles(organisation=acme)) == 2
    graph = load_graph(news._store, articles=False)
    assert (len(graph.relationships["HAS_ROLE"]), len(graph.relationships["ROLE_AT"])) == (3, 2)


def test_descriptions_and_explanations(news):
    assert news.people().select("name", "description").rows() == [
        ("Anna Dunmore", "chief executive, Acme Corp"),
        ("Peter Lowe", "analyst, Acme Corp"),
    ]
    assert "analyst, Acme Corp (1 article, 2011-03-01) [2011-03-01]" in str(news.explain("Dunmore", "Lowe"))


def test_descriptions_follow_updates_and_verdicts(news, monkeypatch):
    def described():
        return dict(news.people().select("name", "description").rows())

    monkeypatch.setattr("newsgraph.pipeline.build.SMALL", 0)
    news.import_articles(
        {"text": f"Mayor Peter Lowe {did}."}
        for did in ("opened the bridge on Friday", "lost a vote on taxes")
    )
    assert not news.update().full
    before = described()
    assert before == {"Anna Dunmore": "chief executive, Acme Corp", "Peter Lowe": "Mayor"}
    news.split("Anna Dunmore", articles=["2012-09-01"])
    assert any("Finance Minister" in text for text in news.people("Anna Dunmore")["description"])
    news.undo()
    assert described() == before and news._store.value("SELECT count(*) FROM descriptions") == 2


def test_a_person_who_is_retyped_has_no_roles_or_quotes_until_that_is_undone(news):
    def held():
        frames = news.roles(), news.roles(organisation="Acme"), news.role_mentions(), news.quotes()
        shown = news.entities().filter(name="Peter Lowe")["description"].count()
        return [len(frame.filter(name="Peter Lowe")) for frame in frames] + [shown]

    news.build(types="person,org")
    assert held() == [1] * 5
    news.retype("Peter Lowe", "org")
    assert held() == [0] * 5 and news.entity("Peter Lowe")["type"] == "ORG"
    news.undo()
    assert held() == [1] * 5


def test_the_command(news):
    arguments = ["roles", "--at", "Acme", "--on", "2011", "--with-text", "--store", str(news.path)]
    printed = CliRunner().invoke(app, arguments).output
    assert "Peter Lowe" in printed and f"> {NEWS['2011-03-01']}" in printed


def test_answers_say_what_they_leave_out_until_retag(news):
    assert news.roles_left_out() is None
    news.import_articles([{"id": "de", "text": GERMAN, "language": "de"}])
    with closing(sqlite3.connect(news.path)) as db, db:
        db.execute("UPDATE readings SET cues = NULL WHERE revision = 1")
    with pytest.warns(UserWarning, match="1 article not in English and 1 article from before"):
        news.roles()
    news.retag()
    assert news.roles_left_out() == "Roles leave out 1 article not in English."
    assert news.roles_left_out(language="en") is None


def test_a_tie_that_is_rare_among_a_persons_stories_is_not_listed(news, monkeypatch):
    news.import_articles([{"id": "tie", "text": "They met Zenith Corp's Anna Dunmore there on Monday."}])
    news.build()
    assert "Zenith Corp" in news.roles("Anna Dunmore")["organisation"]
    monkeypatch.setattr("newsgraph.query.roles.STORIES_FOR_A_TIE", 2)
    assert news.roles("Anna Dunmore")["organisation"].to_list() == ["Acme Corp", "France"]
    assert "Zenith Corp" in news.role_mentions()["organisation"]
