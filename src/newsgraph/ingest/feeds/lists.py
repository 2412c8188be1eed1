"""Lists of feeds in files: OPML, a table, or an address on each line."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from lxml import etree
from w3lib.encoding import html_to_unicode

from newsgraph.errors import NewsgraphError
from newsgraph.ingest.pages import parse_html
from newsgraph.tables import find_column, read_table, replacing

STARTER = Path(__file__).with_name("starter.tsv")
MAX_BYTES = 20_000_000

_URL_COLUMNS = ("feed_url", "xml_url", "feed", "rss", "rss_url", "url", "link", "address")
_NOT_IN_XML = re.compile("[\x00-\x1f\ufffe\uffff]")


def read_list(path: Path) -> list[tuple[str, str | None]]:
    """Each feed's address as written, and its title if the file has one."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise NewsgraphError(f"{path} is larger than {MAX_BYTES:,} bytes, too large for a list of feeds.")
        content = path.read_bytes()
    except OSError as error:
        raise NewsgraphError(f"Cannot read {path}: {error.strerror}.") from None
    lines = [line.strip() for line in html_to_unicode(None, content)[1].splitlines()]
    lines = [line for line in lines if line and not line.startswith("#")]
    if lines and lines[0].startswith("<"):
        # As HTML, because most OPML in the wild is ill-formed XML, and that parser expands no entities.
        root = parse_html(content)
        outlines = root.iterfind(".//outline[@xmlurl]") if root is not None else ()
        found = [(each.get("xmlurl"), each.get("title") or each.get("text")) for each in outlines]
    elif lines and (path.suffix.lower() in ("", ".txt") or re.fullmatch(r"https?://[^\s,;]+", lines[0])):
        found = [(line, None) for line in lines]
    else:
        found = _from_table(path)
    if not found:
        raise NewsgraphError(f"{path} lists no feeds.")
    return found


def _from_table(path: Path) -> list[tuple[str, str | None]]:
    table = read_table(path)
    url, title = find_column(table, *_URL_COLUMNS), find_column(table, "title", "outlet", "name", "source")
    if url is None:
        raise NewsgraphError(
            f"{path} needs a column named url or feed_url; it has {', '.join(table.columns)}."
        )
    return [(row[url], row[title] if title else None) for row in table.iter_rows(named=True) if row[url]]


def write_opml(feeds: Iterable[tuple[str, str | None]], path: Path) -> None:
    root = etree.Element("opml", version="2.0")
    etree.SubElement(etree.SubElement(root, "head"), "title").text = "newsgraph subscriptions"
    body = etree.SubElement(root, "body")
    for url, title in feeds:
        name = _NOT_IN_XML.sub(" ", title or url)
        etree.SubElement(body, "outline", type="rss", text=name, title=name, xmlUrl=_NOT_IN_XML.sub("", url))
    with replacing(path) as temporary:
        temporary.write_bytes(etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True))
