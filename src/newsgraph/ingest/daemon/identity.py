"""When two entries are one article. Pure.

No single clue can be trusted: GUIDs change at every poll or are reused, links gain parameters, headlines
are rewritten. So there are two steps. An *item* is a link with a headline, and a new one is always fetched.
Then, with the text in hand, its *marks* point to the stored articles that it may be a version of, and
:func:`is_same_article` decides. In doubt both are kept; as near copies they then count as one story.
"""

from __future__ import annotations

import re
from typing import NamedTuple

import xxhash

from newsgraph.ingest.feeds.addresses import page_key
from newsgraph.ingest.feeds.entries import Entry

SAME_DAY = 20 * 3600
DISTINCTIVE = 200
"""A text of fewer characters may well be the same for different articles ("Read more on our site")."""


class Version(NamedTuple):
    """An article as stored, or as just fetched."""

    title: str
    text: str
    origin: str
    """Where the text is from: "page" or "feed"."""
    date: float


def hashed(*parts: object) -> int:
    """A key that fits an SQLite integer."""
    return xxhash.xxh3_64_intdigest("\0".join(map(str, parts)).encode(errors="replace")) - 2**63


def item_key(entry: Entry, feed: int) -> int:
    """The same in every feed that lists the link under that headline, so the page is fetched once."""
    if entry.link and entry.own_link:
        return hashed(page_key(entry.link), entry.title)
    return hashed(
        feed,
        entry.link and page_key(entry.link),
        entry.title,
        entry.text,
        entry.published and entry.published // 86400,
    )


def entry_version(entry: Entry) -> int:
    """Changes when the feed says that the item was edited."""
    return hashed(entry.text, entry.updated or entry.published)


def entry_alias(entry: Entry) -> int | None:
    """The same for an entry whose link's query changes at every poll, in some way that we do not know."""
    if entry.guid and entry.link and "?" in (key := page_key(entry.link)) and entry.title:
        return hashed(entry.guid, key.partition("?")[0], entry.title, entry_version(entry))
    return None


def marks(
    entry: Entry, feed: int, version: Version, landings: tuple[str, ...], source: str | None
) -> dict[int, str]:
    """The clues under which an article is filed and looked up, each with its kind.

    ``landings`` are the addresses where the redirects ended and that the page gave for itself.
    """
    found = {}
    if entry.link and entry.own_link:
        found[hashed("link", page_key(entry.link))] = "link"
        landings = (entry.link, *landings)
    else:
        found[hashed("title", feed, version.title)] = "title"
    for url in landings:
        found[hashed("landing", page_key(url))] = "landing"
    if entry.guid:
        found[hashed("guid", feed, entry.guid)] = "guid"
    if len(version.text) >= DISTINCTIVE or not entry.own_link:
        found[hashed("content", source, version.title, version.text)] = "content"
    return found


def is_same_article(new: Version, old: Version, shared: set[str], own_link: bool) -> bool:
    """Whether ``new`` is ``old`` again, perhaps edited, given the kinds of mark that they share."""
    same_day = abs(new.date - old.date) < SAME_DAY
    if "content" in shared:
        return same_day or len(new.text) >= DISTINCTIVE
    if "link" in shared:
        # An address such as /todays-briefing carries a different article each day.
        reused = not same_day and "guid" not in shared and new.origin == old.origin
        return not reused or overlap(new.text, old.text, 3) >= 0.3
    alike = overlap(new.text, old.text, 3) >= 0.6
    headline_alike = overlap(new.title, old.title, 1) >= 0.5
    if (
        "landing" in shared
        and (alike or new.origin != old.origin)
        and (headline_alike or new.text == old.text)
    ):
        return True
    if new.title == old.title:
        unlinked_edit = not own_link and same_day and (alike or "guid" in shared)
        return unlinked_edit or ("guid" in shared and alike and (same_day or len(new.text) >= DISTINCTIVE))
    return "guid" in shared and headline_alike and new.text == old.text and len(new.text) >= DISTINCTIVE


def supersedes(new: Version, old: Version, same_feed: bool) -> bool:
    """Whether to store ``new`` in the place of ``old``. A summary never replaces a page."""
    if new.origin != old.origin:
        return new.origin == "page"
    if same_feed:
        return (new.title, new.text) != (old.title, old.text)
    return new.text != old.text if new.origin == "page" else len(new.text) > len(old.text)


def overlap(a: str, b: str, size: int) -> float:
    """The share of the shorter text's runs of ``size`` words that the other has too."""
    first, second = _runs(a, size), _runs(b, size)
    return len(first & second) / min(len(first), len(second)) if first and second else 0


def _runs(text: str, size: int) -> set[tuple[str, ...]]:
    words = re.findall(
        r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+", text.lower()
    )  # Chinese and Japanese have no spaces
    return set(zip(*(words[n:] for n in range(size)), strict=False))
