"""The commands of research, as a user types them."""

import json

import polars as pl
import pytest
from support.sample import built_sample


@pytest.fixture
def ask(cli):
    return lambda *arguments, **options: cli(*arguments, "--store", built_sample(), **options)


def test_people_and_aliases(ask):
    line = ask("people", "darwazany").stdout.splitlines()[1]
    assert "Mahmoud Darwazani" in line and "Mahmud Darwazani" in line
    assert "the usual spelling" in ask("aliases", line.split()[0]).stdout
    assert "Nobody is called" in ask("people", "Zzyzx", status=1).stderr


def test_status(ask, sample):
    assert json.loads(ask("status", "--json").stdout) == sample.status()
    assert (
        f"{len(sample.articles())} in {sample.articles()['story_id'].n_unique()} stories"
        in ask("status").stdout
    )


def test_status_counts_languages_and_what_is_unbuilt(news, cli):
    german = "Der Kanzler sagte am Montag, dass die Regierung nicht mit den Ländern einig ist und war."
    news.import_articles(
        [{"text": german}, {"text": "It was the first of the votes that he had lost."}], workers=1
    )
    printed = cli("status").stdout
    assert "de 1, en 1" in printed
    assert "2 articles not in the graph yet" in printed


def test_a_reading_command_makes_no_store(cli, tmp_path):
    assert "There is no store" in cli("export", "edges", "-o", "edges.csv", status=1).stderr
    assert not list(tmp_path.iterdir())


def test_export_takes_a_slice(ask, sample, tmp_path):
    source = sample.outlets()["source"][0]
    ask(
        "export",
        "edges",
        "-o",
        "e.csv",
        "--since",
        "2023-06",
        "--source",
        source,
        "--min-count",
        2,
        "--test",
        "g",
    )
    assert pl.read_csv(tmp_path / "e.csv").equals(
        sample.edges(since="2023-06", sources=source, min_count=2, test="g")
    )


def test_new_ties_and_their_evidence(ask, sample, tmp_path):
    question = ("ties", "Valderrana", "--during", 2024, "--against", 2023, "--with-articles")
    ask(*question, "-o", "ties.jsonl")
    tie = pl.read_ndjson(tmp_path / "ties.jsonl").row(0, named=True)
    assert tie["tied"] and not tie["tied_other"]
    assert tie["name"] in ask(*question).stdout.split("only in the second")[0]
    evidence = ask("evidence", "Valderrana", tie["id"], "--during", 2024).stdout
    assert f"in {tie['count']} stories" in evidence
    assert tie["article_ids"][0] in evidence
    assert sample.evidence("Valderrana", tie["id"])["sentences"][0][0] in evidence


def test_trends_and_communities(ask, sample):
    assert ask("timeline", "Quispecahua").stdout.splitlines()[2].startswith("2024-09-01")
    assert "Lucía Valderrana" in ask("rising", "--days", 120).stdout
    assert sample.nodes().sort("pagerank")["name"][-1] in ask("communities").stdout
