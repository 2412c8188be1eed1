"""Slices, recounted in plain Python from the tables that any user can export."""

import itertools
import math
from collections import Counter, defaultdict
from datetime import UTC, date, datetime, timedelta, timezone

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy import stats
from support.sample import copy_sample

import newsgraph
from newsgraph import NewsgraphError
from newsgraph.demo import sample_articles
from newsgraph.query.selection import iso_prefix


def units_of(news, keep=lambda article: True, key=("story_id",), window=None):
    """The entities of each unit, and the articles of each unit."""
    articles = {a["id"]: a for a in news.articles().iter_rows(named=True) if a["english"] and keep(a)}
    members = defaultdict(list)
    for article in articles.values():
        members[tuple(article[column] for column in key)].append(article["id"])
    mentions = news.mentions()
    sizes = Counter(mentions["article_id"])
    if window:
        members = {unit: [max(ids, key=lambda id: (sizes[id], id))] for unit, ids in members.items()}
    unit_of = {id: unit for unit, ids in members.items() for id in ids}
    named = defaultdict(set, {} if window else {unit: set() for unit in members})
    for mention in mentions.filter(aside=False).iter_rows(named=True):
        if unit := unit_of.get(mention["article_id"]):
            named[(unit, mention[window]) if window else unit] |= {mention["entity_id"]} - {None}
    return named, members


def pair_counts(named):
    return Counter(pair for ids in named.values() for pair in itertools.combinations(sorted(ids), 2))


def edges_of(named, floor=5):
    frequency = Counter(itertools.chain(*named.values()))
    pairs = {pair: count for pair, count in pair_counts(named).items() if count >= floor}
    level = 0.01 / math.comb(len(set(itertools.chain(*pairs))), 2)
    edges = {}
    for (a, b), both in pairs.items():
        cells = [
            [both, frequency[a] - both],
            [frequency[b] - both, len(named) - frequency[a] - frequency[b] + both],
        ]
        result = stats.chi2_contingency(cells, correction=False)
        if both > result.expected_freq[0, 0] and result.pvalue <= level:
            edges[a, b] = pytest.approx((both, result.expected_freq[0, 0], result.statistic))
    return edges


def in_year(year):
    return lambda article: article["published"] is not None and article["published"].year == year


@pytest.mark.parametrize(
    ("options", "recount"),
    [
        ({}, {}),
        ({"during": 2024}, {"keep": in_year(2024)}),
        ({"count": "articles"}, {"key": ("id",)}),
        ({"count": "outlets", "until": "2023"}, {"key": ("story_id", "source"), "keep": in_year(2023)}),
        ({"window": "paragraph"}, {"window": "paragraph"}),
        (
            {"window": "sentence", "since": "2023", "until": "2023-12-31"},
            {"window": "sentence", "keep": in_year(2023)},
        ),
    ],
    ids=["all", "a year", "articles", "outlets", "paragraphs", "sentences"],
)
def test_a_slice_is_counted_and_tested_afresh(sample, options, recount):
    expected = edges_of(units_of(sample, **recount)[0], floor=3)
    edges = sample.edges(min_count=3, test="chi2", **options)
    assert len(expected) > 5
    assert {
        (a, b): tuple(rest) for a, b, *rest in edges["source", "target", "count", "expected", "chi2"].rows()
    } == expected


def test_outlets_are_picked_in_any_case_and_by_pattern(sample):
    first, second = sample.outlets()["source"][:2]
    named, _ = units_of(sample, lambda article: article["source"] in (first, second))
    edges = sample.edges(sources=[first.upper(), f"{second[:-2]}*"], min_count=2, test="chi2")
    assert set(edges["source", "target"].rows()) == set(edges_of(named, floor=2))


def test_counting_everything_again_gives_the_build(sample):
    again = sample.slice(max_names=101)
    assert_frame_equal(again.edges(), sample.edges())
    assert_frame_equal(again.entities(), sample.entities().filter(pl.col("articles") > 0))


def test_matrices_hold_the_same_counts(sample):
    part = sample.slice(during=2023)
    (incidence, columns), (adjacency, nodes) = part.incidence(), part.adjacency()
    shared, edges = (incidence.T @ incidence).toarray(), part.edges()
    for source, target, count in edges["source", "target", "count"].rows():
        assert shared[columns["id"].index_of(source), columns["id"].index_of(target)] == count
        assert adjacency[nodes["id"].index_of(target), nodes["id"].index_of(source)] == count
    assert adjacency.nnz == 2 * len(edges) > 0


@pytest.mark.parametrize("options", [{}, {"during": 2024}, {"max_names": 3, "min_count": 2}], ids=str)
def test_every_edge_leads_back_to_as_many_stories_as_it_counts(sample, options):
    part = sample.slice(**options)
    name = part.edges()["source"][0]
    ties = part.ties(name, with_articles=True)
    assert len(ties)
    for partner, count, article_ids in ties["id", "count", "article_ids"].rows():
        evidence = part.evidence(name, partner, with_text=False)
        assert evidence["story_id"].n_unique() == count
        assert evidence["article_id"].to_list() == article_ids


def test_a_sentence_edge_leads_back_to_its_very_sentences(sample):
    part = sample.slice(window="sentence")
    edge = part.edges().row(0, named=True)
    sentences = list(itertools.chain(*part.evidence(edge["source"], edge["target"])["sentences"]))
    assert len(sentences) == edge["count"]
    spellings = sample.mentions().filter(entity_id=edge["target"])["text"].unique()
    assert all(any(spelling in sentence for spelling in spellings) for sentence in sentences)


def test_two_slices_compared_show_true_counts_on_both_sides(sample):
    late, early = sample.slice(during=2024), sample.slice(during=2023)
    counts = [pair_counts(units_of(sample, in_year(year))[0]) for year in (2024, 2023)]
    edges = [set(part.edges()["source", "target"].rows()) for part in (late, early)]
    compared = late.compare(early)
    assert edges[0] != edges[1]
    assert set(compared["source", "target", "tied", "tied_other", "count", "count_other"].rows()) == {
        (*pair, pair in edges[0], pair in edges[1], counts[0][pair], counts[1][pair])
        for pair in edges[0] | edges[1]
    }
    row = compared.row(0, named=True)
    units = [part.incidence().matrix.shape[0] for part in (late, early)]
    cells = [
        [count, total - count] for count, total in zip((row["count"], row["count_other"]), units, strict=True)
    ]
    expected = stats.chi2_contingency(cells, correction=False, lambda_="log-likelihood").pvalue
    assert row["p_difference"] == pytest.approx(expected)
    assert row["target"] in late.compare(early, row["source"]).filter(tied_other=False)["id"]


def test_people_are_looked_up_within_a_slice(sample):
    there = sample.entities(during=2023)["id", "articles"]
    assert sample.people(during=2023, limit=5)["id", "articles"].equals(there.head(5))
    [named], [in_all] = (
        sample.people("Marlbeck", limit=1, **part).rows(named=True) for part in ({"during": 2023}, {})
    )
    assert named["articles"] == there.filter(id=in_all["id"])[0, "articles"] < in_all["articles"]
    assert sample.people("Marlbeck", language="de").is_empty()


def test_a_timeline_counts_stories_by_period(sample):
    edge = sample.edges().row(0, named=True)
    named, members = units_of(sample, lambda article: article["published"] is not None)
    published = dict(sample.articles()["id", "published"].rows())
    month = {unit: min(published[id] for id in ids).date().replace(day=1) for unit, ids in members.items()}
    for ids in ([edge["source"]], [edge["source"], edge["target"]]):
        series = sample.timeline(*ids)
        counts = Counter(month[unit] for unit in named if named[unit] >= set(ids))
        assert dict(series.filter(pl.col("count") > 0)["period", "count"].rows()) == counts
        assert dict(series["period", "total"].rows()) == Counter(month.values())


def test_a_period_without_news_has_no_share(sample):
    days = sample.timeline(sample.people()["id"][0], every="day")
    assert days["period"].diff().drop_nulls().unique().to_list() == [timedelta(1)]
    assert 0 < days["share"].null_count() == (days["total"] == 0).sum()


def test_a_newcomer_is_rising(sample):
    assert sample.rising(120)["name"][0] == "Lucía Valderrana"
    coverage = sample.slice(since="2024-09").compare_coverage(sample.slice(until="2024-08"))
    assert "Lucía Valderrana" in coverage["name"].head(3)
    assert coverage["g"][-1] < 0


def test_undated_and_unbuilt_articles_stay_out_until_they_belong(tmp_path):
    with newsgraph.open(copy_sample(tmp_path)) as news:
        year, whole = news.slice(during=2024), news.slice(min_count=4)
        before, undated, units = year.edges(), year.undated, whole.incidence().matrix.shape[0]
        news.import_articles([{"text": "It is a story with no date, and nobody is named in it."}], workers=1)
        assert news.slice(min_count=4).incidence().matrix.shape[0] == units
        news.build()
        assert whole.incidence().matrix.shape[0] == units + 1
        assert_frame_equal(year.edges(), before)
        assert year.undated == year.provenance["slice"]["undated_left_out"] == undated + 1
        assert year.articles()["published"].null_count() == 0


@pytest.mark.parametrize("options", [{"during": 1900}, {"during": 1900, "window": "sentence"}], ids=str)
def test_an_empty_slice_gives_empty_tables(sample, options):
    part, name = sample.slice(**options), sample.people()["id"][0]
    tables = [
        part.articles(),
        part.mentions(),
        part.entities(),
        part.edges(),
        part.nodes(),
        part.compare(part),
    ]
    tables += [
        part.ties(name, with_articles=True),
        part.evidence(name),
        part.timeline(name),
        part.compare_coverage(part),
    ]
    assert [len(table) for table in tables] == [0] * len(tables)
    assert len(part.graph()) == part.adjacency().matrix.nnz == 0


@pytest.mark.parametrize(
    ("given", "read"),
    [
        (2018, "2018"),
        ("2018/3", "2018-03"),
        (" 2018-03-05 ", "2018-03-05"),
        ("20180305", "2018-03-05"),
        (date(2018, 3, 5), "2018-03-05"),
        (datetime(2018, 3, 5, 9, 30, tzinfo=UTC), "2018-03-05T09:30:00"),
        (datetime(2018, 1, 1, tzinfo=timezone(timedelta(hours=2))), "2017-12-31T22:00:00"),
    ],
)
def test_dates_are_read_year_first(given, read):
    assert iso_prefix(given) == read


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"since": "03/05/2018"}, "year first"),
        ({"until": "2018-13"}, "Cannot read the date"),
        ({"during": "2019..2018"}, "backwards"),
        ({"during": 2018, "since": 2017}, "either"),
        ({"sources": "Nowhere Gazette"}, "No article is from"),
        ({"sources": []}, "empty"),
        ({"window": "page"}, "window"),
        ({"types": "org"}, "build --types person,org"),
        ({"alpha": 0}, "alpha"),
        ({"outlet": "x"}, "no slice setting 'outlet'"),
    ],
)
def test_a_bad_slice_is_refused_with_its_cause(sample, options, message):
    with pytest.raises(NewsgraphError, match=message):
        sample.edges(**options)


def test_types_are_sliced_when_they_were_built(tmp_path):
    with newsgraph.open(copy_sample(tmp_path)) as news:
        people = news.edges()
        news.build(types="all")
        assert news.nodes()["type"].n_unique() > 1
        assert_frame_equal(news.edges(types="person"), people)
        assert set(news.mentions(types="place")["type"]) == {"PLACE"}


def test_a_reader_sees_the_last_commit_while_another_writes(tmp_path):
    path = copy_sample(tmp_path)
    with newsgraph.open(path) as writer, newsgraph.open(path, readonly=True) as reader:
        part = reader.slice(during=2024)
        before = part.edges()
        with writer._store.write():
            writer.build(method="paper")
            assert_frame_equal(reader.edges(during=2024), before)
        assert part.provenance["slice"]["count"] == "articles"
        assert not part.edges().equals(before)
        assert_frame_equal(reader.edges(max_names=101), reader.edges())


def test_the_builds_own_counts_give_the_same_rises_as_counting_afresh(tmp_path):
    with newsgraph.open(copy_sample(tmp_path)) as news:
        news.import_articles(
            [
                row | {"id": f"{row['id']}u", "published": None, "text": row["text"][:150]}
                for row in sample_articles()[-40:]
            ],
            workers=1,
        )
        news.build()
        stored = news.rising(120)
        assert len(stored) and stored.equals(news.rising(120, alpha=0.5))


def test_a_limit_past_all_the_evidence_gives_all_of_it(sample):
    assert sample.evidence("Valderrana", limit=10**25).equals(sample.evidence("Valderrana"))
