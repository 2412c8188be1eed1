"""Parsing only: no link in these documents is fetched."""

import csv
import gzip
import json
import re

import pytest
from support.site import rss

from newsgraph import NewsgraphError
from newsgraph.ingest.feeds.entries import Entry
from newsgraph.ingest.feeds.parsing import NotAFeedError, parse_feed

NOON = 1736164800  # 2025-01-06 12:00 UTC
SITEMAP = """<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"
 xmlns:news="http://www.google.com/schemas/sitemap-news/0.9"><url><loc>https://a.example/1</loc><news:news>
 <news:publication_date>2025-01-06T13:00:00+01:00</news:publication_date>
 <news:title>Café &amp; co</news:title></news:news></url></urlset>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><entry>
 <title type="html">&lt;b>Café&lt;/b> &amp;amp; co</title>
 <link href="/1"/><updated>2025-01-06T12:00:00Z</updated></entry></feed>"""
RSS = rss({"title": "Café & co", "link": "/1", "pubDate": "Mon, 06 Jan 2025 07:00:00 EST"})
JSON = json.dumps(
    {"items": [7, {"id": 1, "title": "Café & co", "url": "/1", "date_published": "2025-01-06T12:00Z"}]}
)


def parse(body, content_type=None):
    return parse_feed(body, "https://a.example/feed", content_type, 2e9, 10**7)


@pytest.mark.parametrize(
    "body",
    [
        *(text.encode() for text in (RSS, ATOM, JSON, SITEMAP, "\n " + RSS.replace("&amp;", "&"))),
        gzip.compress(SITEMAP.encode(), mtime=0),
        RSS.encode("utf-16"),
        RSS.encode("cp1252"),
        RSS.encode().decode("cp1252").encode(),
    ],
    ids=range(9),
)
def test_every_format_and_encoding_gives_the_same_entry(body):
    (entry,) = parse(body).entries
    assert (entry.title, entry.link, entry.published) == ("Café & co", "https://a.example/1", NOON)


def test_the_headers_charset_is_used():
    assert (
        parse(rss({"title": "Москва"}).encode("koi8-r"), "text/xml; charset=koi8-r").entries[0].title
        == "Москва"
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_entities_are_never_expanded(encoding):
    doctype = '<!DOCTYPE rss [<!ENTITY a "HAHA"><!ENTITY b "&a;&a;&a;">]><rss'
    (entry,) = parse(
        rss({"title": "Joke X"}).replace("<rss", doctype).replace("X", "&b;").encode(encoding)
    ).entries
    assert entry.title.startswith("Joke") and "HAHA" not in entry.title


@pytest.mark.parametrize(
    "body",
    [rss({"title": "Cut X"}).replace("X", "&#55357;&#99999999;"), '{"items": [{"title": "Cut \\ud83d"}]}'],
)
def test_half_an_emoji_does_not_cost_the_feed(body):
    assert parse(body.encode()).entries[0].title.encode().startswith(b"Cut")


@pytest.mark.parametrize(
    "name", ["date", "modified", "issued", "url", "tagline", "ttl", "content", "origLink"]
)
def test_an_odd_element_costs_nothing(name):
    odd = f'<{name} kind="odd">2025</{name}><item><{name} kind="odd">2025</{name}>'
    (entry,) = parse(RSS.replace("<item>", odd.replace("origLink", "feedburner:origLink")).encode()).entries
    assert Entry.unpack(entry.pack()).link == "https://a.example/1"


def test_a_feed_that_breaks_the_parser_is_a_plain_error():
    with pytest.raises(NewsgraphError, match="cannot be read"):
        parse(RSS.replace("<item>", "<item><authors/><author>Ann</author>").encode())


def test_a_summary_nested_past_the_limit_leaves_its_headline():
    (entry,) = parse(rss({"title": "Deep", "description": "<div>" * 3000 + "<p>"}).encode()).entries
    assert (entry.title, entry.text) == ("Deep", "")


def test_a_body_that_names_a_file_is_not_opened(tmp_path):
    (tmp_path / "feed.xml").write_text(RSS)
    with pytest.raises(NotAFeedError):
        parse(bytes(tmp_path / "feed.xml"))


def test_a_gzipped_sitemap_is_capped():
    with pytest.raises(NewsgraphError, match="once decompressed"):
        parse(gzip.compress(bytes(2 * 10**7)))


def test_real_feeds_yield_their_entries_with_the_right_characters(shared_data):
    with (shared_data / "feeds/expected.tsv").open(encoding="utf-8") as file:
        expected = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    left_out = 0
    for row in expected:
        entries = parse((shared_data / "feeds" / row["file"]).read_bytes()).entries
        left_out += int(row["entries"]) - len(entries)
        assert entries, row["file"]
        assert not re.search("\ufffd|â€|[ÃÐ][\x80-\xbf]", " ".join(e.title + e.text for e in entries)), row[
            "file"
        ]
    assert left_out == 11  # those with no title, link or text


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.opml", '<opml><body><outline text="A & B"><outline xmlUrl="{}"/></outline></body></opml>'),
        ("a.txt", "# mine\r\n\r\n{}\r\n"),
        ("a.csv", "{}\n"),
        ("a.csv", "Name;Feed URL\nGazette;{}\n"),
    ],
)
def test_a_list_of_feeds_comes_in_and_goes_out(news, tmp_path, name, content):
    url = "https://a.example/feed?a=1&copy=2"
    (tmp_path / name).write_text(content.format(url), encoding="utf-8-sig")
    assert news.import_feeds(tmp_path / name) == [(url, "added", None)]
    for out in ("out.opml", "out.csv"):
        news.export_feeds(tmp_path / out)
        assert news.import_feeds(tmp_path / out) == [(url, "known", None)]


def test_the_starter_list_ships(news):
    assert len(news.import_feeds(starter=True)) == len(news.feeds()) == 64
