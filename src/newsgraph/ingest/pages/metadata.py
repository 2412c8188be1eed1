"""What a page declares about itself: Open Graph, schema.org and plain HTML."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urljoin

from lxml import etree

from newsgraph.ingest.dates import declared_date
from newsgraph.tables.rows import encodable

_DATE_FIELDS = (
    "article:published_time",
    "datepublished",
    "og:article:published_time",
    "parsely-pub-date",
    "pubdate",
    "publishdate",
    "dc.date.issued",
    "dc.date",
    "date",
)
# Patterns, not a JSON parser: much of the JSON-LD in the wild is ill-formed.
_LINKED_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')
_LINKED_PAID = re.compile(r'"isAccessibleForFree"\s*:\s*"?false', re.IGNORECASE)
_SEPARATOR = re.compile(r" (?:[|–—»·•-]|::) ")


class Metadata(NamedTuple):
    title: str
    published: str | None
    canonical: str | None
    site: str | None
    paid: bool
    body: str
    """The article's text, if the page declares that of one article alone."""


def read_metadata(root: etree._Element, url: str | None) -> Metadata:
    fields: dict[str, str] = {}
    headings: list[str] = []
    linked_data = ""
    for element in root.iter("meta", "link", "script", "title", "h1", "time"):
        get = element.get
        if element.tag == "meta":
            if (name := get("property") or get("name") or get("itemprop")) and (content := get("content")):
                fields.setdefault(name.lower(), " ".join(content.split()))
        elif element.tag == "script":
            if get("type") == "application/ld+json":
                linked_data += element.text or ""
        elif element.tag == "link":
            if get("rel") == "canonical":
                fields.setdefault("<canonical>", get("href", "").strip())
        elif element.tag == "time":
            if get("itemprop") == "datePublished":
                fields.setdefault("datepublished", get("datetime") or _text(element))
            elif next(element.iterancestors("aside", "nav"), None) is None:
                in_article = next(element.iterancestors("article"), None) is not None
                fields.setdefault("<article time>" if in_article else "<time>", get("datetime", ""))
        elif element.tag == "title":
            fields.setdefault("<title>", _text(element))
        elif len(headings) < 10:
            headings.append(_text(element))

    dates = [*(fields.get(name) for name in _DATE_FIELDS), *_LINKED_DATE.findall(linked_data)]
    dates += [fields.get("<article time>"), fields.get("<time>")]
    bodies, headlines = _linked("articleBody", linked_data), _linked("headline", linked_data)
    declared_title = fields.get("og:title") or (headlines[0] if len(headlines) == 1 and not headings else "")
    canonical = None
    if declared := fields.get("<canonical>") or fields.get("og:url"):
        with suppress(ValueError):
            canonical = urljoin(url or "", declared)
    site = fields.get("og:site_name")
    return Metadata(
        title=_headline(declared_title or fields.get("<title>", ""), headings, site),
        published=next(filter(declared_date, dates[:50]), None),
        canonical=canonical,
        site=site,
        paid=bool(_LINKED_PAID.search(linked_data)) or fields.get("article:content_tier") == "locked",
        body=bodies[0] if len(bodies) == 1 else "",
    )


def _linked(name: str, linked_data: str) -> list[str]:
    """The distinct texts that JSON-LD gives for a property."""
    found = set()
    for literal in re.findall(rf'"{name}"\s*:\s*("(?>(?:[^"\\]++|\\.)*)")', linked_data):
        with suppress(ValueError):
            found.add(encodable(json.loads(literal, strict=False)))
    return sorted(found)


def _text(element: etree._Element) -> str:
    return " ".join("".join(element.itertext()).split())


def _headline(declared: str, headings: list[str], site: str | None) -> str:
    """The declared title without the outlet's name, which would otherwise be read as part of the news."""
    printed = [h for h in headings if h != site and h in declared and len(h) > len(declared) / 3]
    if printed or not declared:
        return max(printed or headings, key=len, default="")
    *rest, last = _SEPARATOR.split(declared)
    if rest and (last == site or len(last.split()) <= 4 < len(" ".join(rest).split())):
        return declared[: -len(last)].rsplit(maxsplit=1)[0]
    return declared
