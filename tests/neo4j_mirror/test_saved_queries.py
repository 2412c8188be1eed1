import re
import zipfile
from pathlib import Path

import pytest
from support.programs import chromium, neo4j_server, watched_page
from support.sample import built_sample

import newsgraph
from newsgraph.graph.neo4j.browser import saved_queries


@pytest.fixture(scope="module")
def mirrored(driver):
    server = neo4j_server()
    driver.execute_query("MATCH (n) DETACH DELETE n")
    with newsgraph.open(built_sample(), readonly=True) as news:
        news.neo4j_sync(server.uri, server.username, server.password, database="neo4j", articles=True)
        yield news


@pytest.fixture
def ask(driver, mirrored):
    def run(title, **parameters):
        (query,) = (query for name, query in saved_queries().items() if title in name)
        return driver.execute_query(query, parameters).records

    return run


@pytest.mark.parametrize("title", saved_queries())
def test_every_query_answers_and_is_bounded(ask, title):
    other = "Kate Marlbeck" if "Why two" in title else "Ingrid Solhaugen"
    assert ask(title, name="Katherine Marlbeck", other=other, year=2024)
    assert int(re.search(r"LIMIT (\d+)$", saved_queries()[title])[1]) <= 300


@pytest.mark.parametrize("typed", ["jose quintanero", "JOSÉ Quintanerro", '"Quintanero", (José)?'])
def test_find_forgives_case_accents_slips_and_punctuation(ask, typed):
    assert ask("Find", name=typed)[0]["name"] == "José Quintanero"


@pytest.mark.parametrize("typed", ["", "AND OR", "* ~ \\ [ /", "name:x^"])
def test_find_takes_search_syntax_as_text(ask, typed):
    assert ask("Find", name=typed) == []


def test_the_articles_behind_an_edge_are_those_that_python_gives(ask, mirrored):
    found = ask("Articles behind", name="Kate Marlbeck", other="Ingrid Solhaugen")
    expected = mirrored.evidence("Kate Marlbeck", "Ingrid Solhaugen", with_text=False)
    assert sorted(row["url"] for row in found) == sorted(expected["url"])
    found = ask("Their articles", name="Kate Marlbeck", other="Ingrid Solhaugen", year=2023)
    in_year = mirrored.evidence("Kate Marlbeck", "Ingrid Solhaugen", with_text=False, during="2023")
    assert 0 < len(found) < len(expected)
    assert sorted(row["url"] for row in found) == sorted(in_year["url"])


def test_the_ties_new_in_a_year_are_those_that_python_gives(ask, mirrored):
    now, before = (mirrored.ties("Helen Ashgrave", during=year) for year in ("2024", "2023"))
    expected = now.join(before, on="id", how="anti").select("name", "count").rows()
    found = ask("New ties", name="Helen Ashgrave", year=2024)
    assert 0 < len(expected) < len(now)
    assert sorted((row["name"], row["count"]) for row in found) == sorted(expected)


def test_spellings_come_with_their_reasons(ask):
    found = ask("Spellings", name="Mahmud Darwazani")
    assert [row["spelling"] for row in found] == ["Mahmoud Darwazani", "Mahmud Darwazani"]
    assert all(row["reason"] for row in found)


@pytest.mark.parametrize(
    ("name", "other", "same", "reason"),
    [
        ("Jose Quintanero", "José Quintanero", True, "accents"),
        ("Walter Pemberlake Jr.", "Walter Pemberlake Sr.", False, ""),
    ],
)
def test_why_answers_for_names_that_were_never_scored(ask, name, other, same, reason):
    (row,) = ask("Why two", name=name, other=other)
    assert row["same"] is same
    assert reason in row["reason"]


def test_the_files_for_other_servers_hold_every_query(cli, tmp_path):
    style, queries = (tmp_path / line for line in cli("neo4j", "browser-files", "-o", "files").stdout.split())
    assert "node.Person" in Path(style).read_text()
    with zipfile.ZipFile(queries) as archive:
        assert [archive.read(name).decode() for name in archive.namelist()] == list(saved_queries().values())


def test_browser_opens_with_the_queries_and_the_style_and_asks_no_other_host(mirrored):
    server = neo4j_server()
    with chromium() as browser, watched_page(browser) as page:
        page.set_default_timeout(120_000)
        page.goto(server.browser_url)
        page.get_by_test_id("username").fill(server.username)
        page.get_by_test_id("password").fill(server.password)
        page.get_by_test_id("connect").click()
        page.get_by_text("You are connected").wait_for()
        page.get_by_test_id("navigationFavorites").click()
        page.get_by_test_id("savedScriptsFolder-newsgraph").get_by_text("newsgraph").click()
        page.get_by_text("01 Start here").click()
        page.get_by_test_id("editor-Run").click()
        circles = page.locator("g.node circle.b-outline")
        circles.first.wait_for()
        assert 12 <= circles.count() <= 24
        assert page.locator("g.relationship").count() <= 18
        assert circles.first.get_attribute("fill") == "#2F6DB5"
