"""Library databases' downloads and agencies' XML."""

import random
from html import escape

import pytest
from support import downloads as d
from support.downloads import STORIES, as_docx, as_html, as_rtf, as_text, zipped

from newsgraph.ingest.files.columns import Columns
from newsgraph.ingest.files.documents import word_paragraphs
from newsgraph.ingest.files.saved_pages import SavedPage, extract_article
from newsgraph.ingest.files.sources import Reader
from newsgraph.ingest.printed_dates import printed_date
from newsgraph.model.article import Article
from newsgraph.tables.streams import UTF8


def read(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    items = Reader(Columns(None), False, None, UTF8, int).read(folder / name)
    return [extract_article(item) if isinstance(item, SavedPage) else item for item in items]


def each(template):
    return "".join(
        template.format(
            s=story,
            compact=story.day.replace("-", ""),
            html="".join(f"<p>{escape(paragraph)}</p>" for paragraph in story.paragraphs),
            indented=escape("\n    ".join(story.paragraphs)),
            wire=" 8-MAR-2021" if story is STORIES[0] else "19-OCT-2021",
        )
        for story in STORIES
    )


NITF = each(
    '<nitf><head><pubdata date.publication="{compact}T000000" name="{s.outlet}"/></head><body><body.head>'
    "<hedline><hl1>{s.title}</hl1></hedline><byline>Petra Quill</byline></body.head><body.content>"
    '<block class="lead_paragraph"><p>Twice.</p></block><block class="full_text">{html}</block>'
    "</body.content></body></nitf>"
)
G2 = each(
    '<newsItem guid="{compact}"><itemMeta><itemClass qcode="ninat:text"/><provider><name>{s.outlet}</name>'
    "</provider><versionCreated>{s.day}T09:00:00+01:00</versionCreated></itemMeta><contentMeta>"
    "<headline>{s.title}</headline></contentMeta><contentSet><inlineXML>"
    '<html xmlns="http://www.w3.org/1999/xhtml"><head><title>No</title></head><body>{html}</body></html>'
    "</inlineXML></contentSet></newsItem>"
)
PICTURE = '<newsItem><itemMeta><itemClass qcode="ninat:picture"/></itemMeta></newsItem>'
REUTERS = each(
    '<REUTERS NEWID="{compact}"><DATE>{wire} 15:01:01.79</DATE><UNKNOWN>&#5;&#5;C</UNKNOWN><TEXT>&#2;'
    "<TITLE>{s.title}</TITLE><DATELINE>SALT - </DATELINE><BODY>{indented}\n Reuter\n&#3;</BODY>"
    "</TEXT></REUTERS>"
).replace("&#x27;", "'")
FILES = {
    **{f"nexis-{language}.TXT": as_text(d.nexis(language), 78) for language in d.DATES},
    **{f"uni-{language}.DOCX": as_docx([*d.nexis_cover(), *d.nexis_uni(language)]) for language in d.DATES},
    "old-nexis.txt": as_text(d.nexis(labelled=True), 78),
    "nexis.html": as_html(d.nexis("de")),
    "nexis.doc": as_rtf(d.nexis("fr")),
    "uni.rtf": as_rtf([*d.nexis_cover(), *d.nexis_uni()]),
    "uni.ZIP": zipped(
        {"Files(2)_doclist.docx": as_docx(d.nexis_cover())}
        | {f"{at}.docx": as_docx(d.nexis_uni(which=[at])) for at in (0, 1)}
    ),
    "factiva.html": as_html(d.factiva()),
    "factiva.rtf": as_rtf(d.factiva(contents=True)),
    "codes.html": d.as_html_table(d.factiva_fields()),
    "codes.rtf": as_rtf(map("\t".join, d.factiva_fields())),
    "proquest.txt": as_text(d.proquest()),
    "nitf.xml": f"<all>{NITF}</all>".encode(),
    "g2.xml": f'<newsMessage xmlns="http://iptc.org/std/nar/2006-10-01/">{PICTURE}{G2}</newsMessage>'.encode(),
    "reuters.sgm": f'<!DOCTYPE lewis SYSTEM "lewis.dtd">\n{REUTERS}'.encode(),
    "reuters.xml": f'<?xml version="1.0"?><LEWIS>{REUTERS}</LEWIS>'.encode(),
}


@pytest.mark.parametrize("name", FILES)
def test_each_article_comes_with_its_title_outlet_and_date_and_no_labels(tmp_path, name):
    found = [(a.title, a.source, a.published[:10], a.text) for a in read(tmp_path, name, FILES[name])]
    assert found == [(s.title, "Reuters" if "reuters" in name else s.outlet, s.day, s.text) for s in STORIES]


@pytest.mark.parametrize("name", ["nexis-de.TXT", "uni.rtf", "codes.html"])
def test_a_stated_language_is_passed_on(tmp_path, name):
    assert [article.language for article in read(tmp_path, name, FILES[name])] == ["en"] * 2


@pytest.mark.parametrize(("line", "day"), [("Spring 2021", "10-19"), ("March 9, 2021, BC cycle", "03-09")])
def test_an_unusual_date_line_is_no_headline(tmp_path, line, day):
    content = FILES["nexis-en.TXT"].replace(d.DATES["en"][0].encode(), line.encode())
    article = read(tmp_path, "a.txt", content)[0]
    assert (article.title, article.published[5:10]) == (STORIES[0].title, day)


@pytest.mark.parametrize("layout", [d.nexis, d.nexis_uni, d.factiva, d.proquest])
def test_paragraphs_in_any_order_never_crash_a_reader(tmp_path, layout):
    draw, paragraphs = random.Random(1), list(layout())
    for _ in range(100):
        assert read(tmp_path, "a.txt", as_text(draw.choices(paragraphs, k=draw.randint(1, 30))))


UNKNOWN = [line for s in STORIES * 2 for line in ("=" * 30, s.title, f"{s.outlet} | {s.day}", *s.paragraphs)]
LAUGHS = (
    '<!DOCTYPE nitf [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><nitf><body.content>&b;</body.content></nitf>'
)
REFUSED = {
    "many.txt": (as_text(UNKNOWN), "many articles"),
    "many.docx": (as_docx(UNKNOWN), "many articles"),
    "many.html": (as_html(UNKNOWN), "many articles"),
    "bare.txt": (as_text(x for s in STORIES * 2 for x in (s.title, s.day, s.text)), "many articles"),
    "swedish.txt": (
        as_text(x for n, s in enumerate(STORIES) for x in (f"Artikeln {n} av 2", s.title, s.day, s.text)),
        "many articles",
    ),
    "deep.rtf": ("{\\rtf1" + "{" * 3000 + "}" * 3001, "nested too deeply"),
    "many.xml": ("<all><story>One</story><story>Two</story></all>", "no article in NITF"),
    "list.docx": (as_docx(d.nexis_cover()), "without their text"),
    "cut.docx": (as_docx(list(d.nexis_uni())[:-6]), "cut short"),
    "cut.rtf": (FILES["uni.rtf"][:-200], "cut short"),
    "cut.xml": (FILES["nitf.xml"][:-50], "not well-formed"),
    "old.doc": (b"\xd0\xcf\x11\xe0", "neither .docx nor RTF"),
    "bomb.docx": (zipped({"word/document.xml": bytes(2**24)}), "unpacks to more"),
    "laughs.xml": (LAUGHS, "entities"),
    "crowded.xml": ("<nitf>" + "<a/>" * 310_000, "300,000 tags"),
    "x.gkg.csv": ("20210308000000-0\t20210308000000\t1\tx.example\tilse maraschin\n", "GDELT"),
    "query.csv": ("GKGRECORDID,DATE,V2Persons\na,b,c\n", "GDELT"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refusals_name_their_cause(tmp_path, name):
    content, cause = REFUSED[name]
    *before, problem = read(tmp_path, name, content)
    assert cause in problem.cause
    assert [article.title for article in before] == [STORIES[0].title] * (name in ("cut.docx", "cut.xml"))


@pytest.mark.parametrize(("name", "save"), [("a.txt", as_text), ("a.docx", as_docx), ("a.rtf", as_rtf)])
def test_a_chronology_is_one_article(tmp_path, name, save):
    lines = [line for day in range(1, 6) for line in (f"{day} March 2021", "The ferry stayed in port.")]
    (article,) = read(tmp_path, name, save(lines))
    assert isinstance(article, Article)
    assert article.text.split() == " ".join(lines).split()


@pytest.mark.parametrize(
    "line", ["May 4, 2021 was wet", "31 February 2021", "Since March 2021", "Room 4, 2021"]
)
def test_prose_is_no_date_line(line):
    assert printed_date(line) is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
def test_letters_that_rtf_leaves_unescaped_are_read(encoding):
    rtf = r"{\rtf1\ansi Müller met Jos\'e9 at the café, and said “no” to all of it.\par}"
    assert word_paragraphs("a.rtf", rtf.encode(encoding)) == [
        "Müller met José at the café, and said “no” to all of it."
    ]
