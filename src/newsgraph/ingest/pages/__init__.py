"""The article in a web page: its headline, its text and what the page says about it."""

from __future__ import annotations

import re
from html import unescape
from typing import NamedTuple

from lxml import etree
from w3lib.encoding import html_to_unicode

from newsgraph.errors import NewsgraphError
from newsgraph.ingest.pages.blocks import split_blocks
from newsgraph.ingest.pages.body import article_blocks, is_content
from newsgraph.ingest.pages.metadata import Metadata, read_metadata
from newsgraph.ingest.pages.walls import find_wall

__all__ = ["MARKUP", "Page", "extract", "fragment_text", "parse_html"]

MAX_TAGS = 300_000
MARKUP = re.compile(r"</[a-z]\w*>|<(?:br|p|img)(?:[\s/][^<>]*)?>", re.IGNORECASE)
"""What shows that a text is HTML."""

# The parser's time grows with the square of a tag's attributes.
_CROWDED_TAG = re.compile(r"""<[a-zA-Z](?:[^<>\s/"']*+(?:"[^"]*+"|'[^']*+'|[\s/])[\s/]*+){10000}""")
_LAST_TAGS = re.compile(rb"</(?:html|body)>")
_WHOLE_PAGE = re.compile(r"\s*<(?:!doctype|html)\b", re.IGNORECASE)
_PARAGRAPH = re.compile(r"<(?:p|div)\b", re.IGNORECASE)
_REFERENCE = re.compile(r"&(?:[a-zA-Z]\w{1,30}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});")
_SCRIPT = re.compile(r"<script\b.*?(?:</script|\Z)", re.DOTALL | re.IGNORECASE)


class Page(NamedTuple):
    """What :func:`extract` found."""

    title: str
    text: str
    """Paragraphs, with an empty line between them."""
    published: str | None
    """The date as the page spells it."""
    canonical: str | None
    """The address that the page gives for itself."""
    site: str | None
    """The outlet's name."""
    wall: str | None
    """Why ``text`` is not the whole article ("consent page", "paywall", "bot check"), or None."""


def extract(html: bytes, url: str | None = None, content_type: str | None = None) -> Page | None:
    """Find the article in a page, or None if the page has no text.

    Precision comes first, because a stray teaser makes a false edge between two people.

    Args:
        html: The page as served or saved.
        url: Where it came from, to complete a relative canonical address.
        content_type: The HTTP header, which may name the character set.

    Raises:
        NewsgraphError: The page has more than :data:`MAX_TAGS` tags, or is past another limit on its shape.
    """
    root = parse_html(html, content_type)
    if root is None:
        return None
    metadata = read_metadata(root, url)
    blocks, regions = split_blocks(root)
    article = article_blocks(blocks, regions, metadata.title)
    if not article:
        return _declared(metadata, "")
    text = "\n\n".join(block.text for block in article)
    # A paywall's notice stands where the text breaks off; one in the masthead is on free articles too.
    nearby = blocks[blocks.index(article[0]) : blocks.index(article[-1]) + 8]
    wall = find_wall(metadata.title, text, nearby, metadata.paid)
    shown = Page(metadata.title, text, metadata.published, metadata.canonical, metadata.site, wall)
    return shown if wall == "paywall" else _declared(metadata, text) or shown


def _declared(metadata: Metadata, shown: str) -> Page | None:
    """The ``articleBody`` of a free page that shows little of it, as when JavaScript draws the page."""
    if metadata.paid or len(metadata.body) <= 2 * len(shown):
        return None
    text = plain_text(metadata.body).strip()
    if len(text) <= 2 * len(shown):
        return None
    return Page(metadata.title, text, metadata.published, metadata.canonical, metadata.site, None)


def plain_text(text: str) -> str:
    """A text that may be HTML, escaped or not, as a reader would see it. Plain text is left as it is."""
    if not MARKUP.search(text):
        text = _unescape(text)
        if not MARKUP.search(text):
            return text
    if _WHOLE_PAGE.match(text):
        page = extract(text.encode(), content_type="text/html; charset=utf-8")
        return page.text if page else ""
    # Blog software leaves paragraphs to line breaks.
    return _unescape(fragment_text(text if _PARAGRAPH.search(text) else text.replace("\n", "<br>")))


def _unescape(text: str) -> str:
    """Twice, since exports often escape what was escaped. The semicolon is needed: "R&para" is text."""
    for _ in range(2):
        text = _REFERENCE.sub(lambda reference: unescape(reference[0]), text)
    return text


def fragment_text(html: str) -> str:
    """The text of a piece of HTML that is all content, such as a feed's summary, less captions and links."""
    root = _parse(f"<body>{html}")
    if root is None:
        return ""
    blocks, _ = split_blocks(root)
    return "\n\n".join(b.text for b in blocks if b.region.boilerplate_depth == 0 and is_content(b))


def parse_html(html: bytes, content_type: str | None = None) -> etree._Element | None:
    """A page's tree, decoded as a browser would, or None if it is empty."""
    return _parse(html_to_unicode(content_type, html)[1])


def _parse(html: str) -> etree._Element | None:
    if len(html) > MAX_TAGS and html.count("<") > MAX_TAGS:
        raise NewsgraphError(f"the page has more than {MAX_TAGS:,} tags")
    if _CROWDED_TAG.search(html) and _CROWDED_TAG.search(_SCRIPT.sub("", html)):  # code can look like one
        raise NewsgraphError("a tag of the page has more than 10,000 attributes")
    # huge_tree raises the limit on nesting from 256, which pages with unclosed tags pass, to 2,048.
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, collect_ids=False, huge_tree=True)
    # Browsers read on past a stray </body> or </html>; libxml2 stops there.
    data = _LAST_TAGS.sub(b"", html.encode(errors="replace"))
    root = etree.fromstring(data, parser)
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):  # it stopped short
        raise NewsgraphError("the page is nested more than 2,048 levels deep")
    return root
