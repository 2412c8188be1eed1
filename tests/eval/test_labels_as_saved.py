"""Labels, lists of ids and counts, as spreadsheets and data frames save them."""

import json
import unicodedata

import polars as pl
import pytest

import newsgraph
from newsgraph import NewsgraphError
from newsgraph.matching.core.columns.roles import infer_roles
from newsgraph.tables import read_table
from newsgraph.tables.numbers import parse_counts

PEOPLE = ("Zoë Achterberg", "José O'Marra")
TEXT = " met ".join(PEOPLE) + " at the quay."


def article(id=1, text=TEXT, offset=int, type="PERSON", **more):
    places = [(TEXT.index(name), name) for name in PEOPLE]
    mentions = [
        {"start": offset(start), "end": offset(start + len(name)), "type": type, "entity": name}
        for start, name in places
    ]
    return {"id": id, "text": text, "mentions": mentions, **more}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    with newsgraph.open(tmp_path_factory.mktemp("saved") / "news.db") as news:
        rows = [article(1), article(2, TEXT + " It rained all day, and no boat left.")]
        news.import_articles(rows, use_mentions=True, workers=1)
        news.build(workers=1)
        news.link([{"id": 7 + at, "name": name} for at, name in enumerate(PEOPLE)], name="people")
        yield news


@pytest.mark.parametrize(
    ("written", "numbers"),
    [
        (["1200", "1200.0", "1.2E+03", "1,200", "1.200", "1 200", "１２００"], [1200] * 7),
        (["1.200", "0.25"], [1.2, 0.25]),
        (["1.200", "3,5"], [1200, 3.5]),
        (["1,200.5", "1,200,000"], [1200.5, 1_200_000]),
        (["inf", "NaN", "about 3", None], [None] * 4),
    ],
)
def test_counts(written, numbers):
    assert parse_counts(pl.Series(written)).to_list() == numbers


@pytest.mark.parametrize("saved", [{"offset": float}, {"offset": str}, {"type": " per "}, {"id": "1.0"}])
def test_mentions_are_read_alike_by_import_and_by_eval(built, news, saved):
    news.import_articles([article(**saved)], use_mentions=True, workers=1)
    assert news.mentions()["text"].to_list() == list(PEOPLE)
    assert built.eval_entities([article(**saved)]).mentions["text"].to_list() == list(PEOPLE)


def test_mentions_that_cannot_be_used_are_reported(built, news):
    slipped = article(text=unicodedata.normalize("NFD", TEXT))
    with pytest.warns(UserWarning, match='1 row or file was not imported.*do not fit its text, as in " Jos'):
        news.import_articles([slipped], use_mentions=True, workers=1)
    with pytest.warns(UserWarning, match="Mentions of the type 'PERSONNE' are skipped"):
        news.import_articles([article(type="personne")], use_mentions=True, workers=1)
    with pytest.raises(NewsgraphError, match=r"article '1'.*start is 'n/a'"):
        built.eval_entities([article(offset=lambda _: "n/a")])


def test_a_labelled_name_is_found_however_it_is_typed(built):
    typed = [(unicodedata.normalize("NFD", PEOPLE[0]), "Zoë\xa0Achterberg"), (PEOPLE[1], "José O’Marra")]
    pairs = [{"name_a": a, "name_b": b, "same": "1E+00"} for a, b in typed]
    assert built.eval_pairs(pairs).counts.right == 2
    assert built.eval_paper(pairs).table["recall"][-1] == 1


def test_ids_and_offsets_that_became_decimals(built):
    assert built.articles(article_ids=["2.0"])["id"].to_list() == ["2"]
    plain = {"article_id": "1", "start": "0", "end": "14", "authority_id": "7"}
    saved = {name: f"{value}.0" for name, value in plain.items()}
    assert built.evaluate_links([saved]).counts["exact first and last name"].right == 1
    assert built.evaluate_links([plain | {"authority_id": "99"}]).counts["newsgraph"].missed == 1
    with pytest.raises(NewsgraphError, match="start is '', not a whole number"):
        built.evaluate_links([plain | {"start": None}])
    left, right = ([{"id": id, "name": PEOPLE[0], "born": "1950-01-03"}] for id in (1, 2))
    found = newsgraph.evaluate_matches(left, right, pairs=[{"left_id": "1.0", "right_id": "2.0"}])
    assert found.counts["exact match"].right == 1


def test_text_that_is_not_utf8(built, tmp_path):
    (path := tmp_path / "coded.csv").write_text(
        f"id,name,group\n1,{PEOPLE[0]},Grün\n2,{PEOPLE[1]},Rot\n", "cp1252"
    )
    with pytest.raises(NewsgraphError, match="--encoding"):
        built.brokers(path)
    path.write_text(f"name,group\n{PEOPLE[0]},Grün\n{PEOPLE[1]},Rot\n", "cp1252")
    assert "group" in built.brokers(path, encoding="cp1252").columns
    with pytest.raises(NewsgraphError, match="save it as UTF-8"):
        built.articles(article_ids=path)


def test_an_outlet_is_one_however_it_is_spaced(news):
    outlets = ["Écho du Port", "Écho\xa0du  Port", "E\u0301cho du\nPort"]
    news.import_articles([article(at, source=name) for at, name in enumerate(outlets)], workers=1)
    assert set(news.articles()["source"]) == {outlets[0]}


def test_a_text_with_carriage_returns_has_paragraphs(news, tmp_path):
    (path := tmp_path / "a.txt").write_bytes(b"Ana Roe spoke first.\r\rTom Poe spoke next.\r")
    news.import_articles(path, workers=1)
    assert news.mentions()["paragraph"].to_list() == [1, 2]


def test_birth_dates_as_day_numbers():
    assert infer_roles(pl.DataFrame({"born": ["18266", "18666", "31002"]}), {}) == {"born": "birthdate"}


def test_a_wikidata_item_with_its_keys_sorted(tmp_path):
    human = {"mainsnak": {"datavalue": {"value": {"numeric-id": 5}}}}
    item = {"type": "item", "id": "Q1", "labels": {"en": {"value": "Ana Roe"}}, "claims": {"P31": [human]}}
    (path := tmp_path / "item.json").write_text(json.dumps(item, sort_keys=True))
    assert read_table(path)["name"].to_list() == ["Ana Roe"]
