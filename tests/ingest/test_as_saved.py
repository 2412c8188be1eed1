"""Articles, lists of feeds, settings and sheets of answers, as people save them."""

import gzip

import polars as pl
import pytest
import xlsxwriter
from support.importing import prose, stored

import newsgraph
from newsgraph import NewsgraphError
from newsgraph.ingest.dates import parse_date
from newsgraph.ingest.feeds.lists import read_list
from newsgraph.matching.core.inputs import load_labels, load_table
from newsgraph.matching.core.review import write_review
from newsgraph.matching.resolution.settings import build_settings
from newsgraph.tables import read_table


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ("id\ttext\r\n1\tJosé spoke.\r\n", "utf-16"),
        ("Cuttings\t\n\t\nid\ttext\n1\tJosé spoke.\n", "utf-8"),
        ("id,text\n1,José spoke.\n", "utf-8"),
    ],
)
def test_a_table_saved_as_text_is_not_one_article(news, save, content, encoding):
    news.import_articles(save("a.TXT", content.encode(encoding)), encoding=encoding)
    assert stored(news.path, "id, text") == [("1", "José spoke.")]


def test_prose_that_names_two_fields_is_no_table(news, save):
    news.import_articles(save("a.txt", "Title, story, date\nare what an editor asks for."))
    assert stored(news.path, "id") == ["a.txt"]


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le"])
def test_unicode_text_needs_its_encoding_given(news, save, name, encoding):
    with pytest.warns(match="not UTF-8"):
        assert news.import_articles(save(name, "id\ttext\n1\tAna spoke.".encode(encoding))).added == 0


def test_a_file_without_a_header_is_pointed_out(news, save):
    with pytest.warns(match="has no rows"):
        news.import_articles(save("a.csv", "Ana Roe spoke.\n"))


def test_every_sheet_of_articles_is_imported(news, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        for rows in (["Text", "One.", "Two."], ["Body", "Three."], ["Notes", *"abcdef"]):
            book.add_worksheet().write_column(0, 0, rows)
    assert news.import_articles(tmp_path / "a.xlsx").added == 3


def test_a_page_that_a_browser_saved(news, save):
    page = f'<meta charset="utf-8"><article><p>José spoke. {prose(1, 9)}</p></article>'
    save("pages/talks_files/advert.html", page)
    folder = save("pages/talks.html", page.encode("cp1252")).parent
    with pytest.warns(match="give --encoding"):
        news.import_articles(folder)
    news.import_articles(folder, encoding="cp1252")
    assert [(id, text[:11]) for id, text in stored(news.path, "id, text")] == [("talks.html", "José spoke.")]


def test_a_date_order_that_the_file_disproves_swaps_nothing(news, save):
    path = save("a.csv", "id,date,text\n1,01/02/2024,A\n2,13/02/2024,B\n")
    with pytest.warns(match="'13/02/2024' is day-first"):
        news.import_articles(path, date_order="month-first")
    news.import_articles(path, date_order="day-first")
    assert stored(news.path, "published") == ["2024-02-01T00:00:00Z", "2024-02-13T00:00:00Z"]


def test_a_short_year_is_not_put_in_the_future():
    with pytest.raises(NewsgraphError, match="cannot be read"):
        parse_date("31/01/68")


A, B = "https://a.example/rss?in=1,2", "https://b.example/feed"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", f"# mine\r\nurl\r\n- {A}  # daily\r\nLedger: {B}\r\n".encode("utf-16")),
        ("a.txt", f"{A}\n{B},Ledger\n"),
        ("a.txt", f"Title\tURL\nPost\t{A}\nLedger\t{B}\n"),
        ("a.csv", f'# Exported: today\ntitle,url\nPost,"{A}"\nLedger,{B}\n'),
        ("a.csv", f"Post;{A}\nLedger;{B}\n"),
        ("a.CSV.gz", gzip.compress(f'Feed URL\n"{A}"\n{B}\n'.encode(), mtime=0)),
        ("a.opml", f'\n<opml><body><outline xmlUrl="{A}"><outline text="R & D" xmlUrl="{B}"></body></opml>'),
    ],
)
def test_a_list_of_feeds(save, name, content):
    assert [url for url, _ in read_list(save(name, content))] == [A, B]


def test_half_a_list_of_feeds_is_refused(save):
    with pytest.raises(NewsgraphError, match="cut short"):
        read_list(save("a.opml", f'<opml><body><outline xmlUrl="{A}"/><outl'))


def test_settings_from_notepad(save):
    settings = build_settings(save("a.toml", '\ufeff[build]\r\ncorrection = "FDR"\r\nmin_count = "3"'))
    assert (settings.correction, settings.min_count) == ("fdr", 3)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[build]\ntest = “g”", r"line 2.*\\u201cg"),
        ("[Build]\nalpha = 0.1", r"no heading \[Build\]"),
        ("alpha = 0.1", r"must stand under \[build\]"),
        ("[build]".encode("utf-16"), "not UTF-8"),
    ],
)
def test_bad_settings_are_refused_with_the_cause(save, content, cause):
    with pytest.raises(NewsgraphError, match=cause):
        build_settings(save("a.toml", content))


def people(*ids):
    return load_table([{"id": id, "name": "Ana"} for id in ids], None)


def test_labels_find_ids_that_a_spreadsheet_took_for_numbers(save):
    table = people("007", "010", "8", "123456789012")
    labels = load_labels(save("a.csv", "left_id;right_id;same\n7;8.0;WAHR\n10;8;FALSCH\n"), table, table)
    assert sorted(zip(*labels, strict=True)) == [(0, 2, True), (1, 2, False)]
    with pytest.raises(NewsgraphError, match="A spreadsheet has rounded it"):
        table.rows(pl.Series(["1.23457E+11"]))
    with pytest.raises(NewsgraphError, match="no row with the id '7'"):
        people("07", "007").rows(pl.Series(["7"]))


def test_a_pair_answered_under_such_ids_is_not_asked_again(save):
    path = save("ask.csv", "left_id,right_id,same\n7,8,yes\n")
    write_review(pl.DataFrame({"left_id": ["007", "009"], "right_id": "008", "same": None}), path)
    assert read_table(path).rows() == [("7", "8", "yes"), ("009", "008", None)]


def test_a_note_below_a_table_is_not_clustered(save):
    with pytest.raises(NewsgraphError, match="Delete it if it is a note"):
        newsgraph.cluster(save("a.csv", "id,name\n1,Ana\n2,Ben\nAsk Cy about these,\n"))


def test_a_review_sheet_can_be_applied_again_as_it_fills_up(news):
    news.import_articles(
        {"text": f"{name} spoke today."} for name in ["Maria Gonzalez", "David Cohen", "Ana Roe"]
    )
    news.build()
    sheet = [{"name_a": "Maria Gonzalez", "name_b": "David Cohen", "same": "yes"}]
    assert len(news.apply_review(sheet)) == 1
    sheet.append({"name_a": "Ana Roe", "name_b": "David Cohen", "same": "no"})
    assert [verdict.kind for verdict in news.apply_review(sheet)] == ["split"]
