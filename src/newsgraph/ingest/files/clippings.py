"""Files of prose: one article, a library database's download of many, or an agency's XML."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from newsgraph.errors import NewsgraphError
from newsgraph.ingest.files import documents, downloads, labels
from newsgraph.ingest.files.news_xml import read_xml
from newsgraph.ingest.files.saved_pages import SavedPage
from newsgraph.ingest.files.unknown_layouts import MANY_ARTICLES, holds_many
from newsgraph.ingest.pages import parse_html
from newsgraph.model.article import Article
from newsgraph.tables.limits import MAX_DOWNLOAD, MAX_RECORD, TOO_LONG
from newsgraph.tables.rows import NOT_UTF8, Problem, Records, is_undecoded
from newsgraph.tables.streams import UTF8, File

Found = Records | Article | SavedPage | Problem | None
"""The rows of a download, one article, or None for a file that is about articles but holds none."""


def read_text(file: File, id: str, encoding: str) -> Found:
    text = file.text(encoding)
    if is_undecoded(text) or text.count("\0") > len(text) / 4:
        return Problem(file.name, NOT_UTF8)
    if "\n" not in text:
        text = text.replace("\r", "\n")
    return _prose(file.name, Article(id, text=text), documents.text_paragraphs(text), wrapped=True)


def read_word(file: File, id: str, encoding: str) -> Found:
    paragraphs = documents.word_paragraphs(file.name, file.whole(MAX_DOWNLOAD))
    text = "\n\n".join(paragraphs).replace(documents.HEADING, "")
    return _prose(file.name, Article(id, text=text), paragraphs, wrapped=False)


def _prose(name: str, whole: Article, paragraphs: list[str], wrapped: bool) -> Found:
    if layout := downloads.find_layout(paragraphs):
        return _numbered(name, downloads.read_download(layout, paragraphs, wrapped))
    if downloads.is_result_list(paragraphs):
        return None
    if len(whole.text) > MAX_RECORD:
        return Problem(name, TOO_LONG)
    if holds_many(whole.text):
        return Problem(name, MANY_ARTICLES)
    return whole if whole.text.strip() else Problem(name, "it has no text")


def read_page(file: File, id: str, encoding: str) -> Found:
    html = file.whole(MAX_RECORD)
    declared = None if encoding == UTF8 else f"text/html; charset={encoding}"
    if labels.PAGE_SIGNS.search(html):
        try:
            root = parse_html(html, declared)
        except NewsgraphError as error:
            return Problem(file.name, str(error))
        paragraphs = [] if root is None else documents.html_paragraphs(root)
        if layout := downloads.find_layout(paragraphs):
            if "\ufffd".encode() not in html and any("\ufffd" in each for each in paragraphs):
                return Problem(file.name, NOT_UTF8)
            return _numbered(file.name, downloads.read_download(layout, paragraphs, wrapped=False))
    return SavedPage(id, html, content_type=declared, place=file.name)


def read_agency(file: File, id: str, encoding: str) -> Found:
    rows = read_xml(file, encoding)
    return None if (first := next(rows, None)) is None else _numbered(file.name, chain([first], rows))


def _numbered(name: str, rows: Iterator[downloads.Row | str]) -> Records:
    number = 0
    for number, row in enumerate(rows, 1):
        place = f"{name}, article {number}"
        yield Problem(place, row) if isinstance(row, str) else (place, row)
    if not number:
        yield Problem(name, "there is no article in it")
