"""Articles as they were received."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from time import time
from typing import Any, NamedTuple

from newsgraph.model.article import Article
from newsgraph.store import texts
from newsgraph.store.connection import Store
from newsgraph.store.stories import own_story

DROPPED = "kept_since IS NULL"
"""Tests whether the retention setting has emptied the text, in a row of ``origins``."""


class Stored(NamedTuple):
    """Enough of a stored article to tell whether another is the same."""

    key: int
    digest: bytes
    given: int | None
    page: int | None
    url: str | None
    source: str | None
    language: str
    sketch: bytes


def find(store: Store, id: str) -> Stored | None:
    sql = f"SELECT {', '.join(Stored._fields)} FROM articles JOIN sketches ON article = key"
    row = store.db.execute(f"{sql} WHERE id = ?", (id,)).fetchone()
    return Stored(*row) if row else None


def content(store: Store, key: int) -> tuple[str, str, str | None, int]:
    """The title, text and date, and the length that the text had when it came."""
    sql = "SELECT title, text, published, characters FROM articles JOIN texts ON article = key WHERE key = ?"
    row: tuple[str, str, str | None, int] = store.db.execute(sql, (key,)).fetchone()
    return row


def last_key(store: Store) -> int:
    return int(store.value("SELECT coalesce(max(key), 0) FROM articles"))


def save(store: Store, article: Article, digest: bytes) -> int:
    """Add an article as a story of its own, or replace the one with its id; return its key."""
    if (old := store.value("SELECT key FROM articles WHERE id = ?", [article.id])) is not None:
        texts.remove(store, old)
        store.db.execute(f"UPDATE origins SET kept_since = ? WHERE article = ? AND {DROPPED}", (time(), old))
    derived = (own_story(digest), article.language, digest, len(article.text), article.given(), article.page)
    ((key,),) = store.db.execute(
        """
        INSERT INTO articles
            (id, url, source, published, title, story, language, digest, characters, given, page, tagged,
            seen)
        VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, 1, strftime('%Y-%m-%dT%H:%M:%SZ'))
        ON CONFLICT (id) DO UPDATE
        SET (url, source, published, title, story, language, digest, characters, given, page)
            = (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)
        RETURNING key""",
        (*article[:5], *derived),
    )
    texts.add(store, key, article.title, article.text)
    return int(key)


def mark_lower_case(store: Store, key: int, lowered: bool) -> None:
    """Record whether an article's capitals had to be guessed."""
    store.db.execute(
        "UPDATE articles SET lower_case = ?1 WHERE key = ?2 AND lower_case != ?1", (lowered, key)
    )


def change_id(store: Store, key: int, id: str) -> None:
    store.db.execute("UPDATE articles SET id = ? WHERE key = ?", (id, key))


class KeySet:
    """A set of article keys that SQLite spills to disk, so that an import's memory stays flat."""

    def __init__(self, store: Store) -> None:
        self.db = store.db
        self.db.execute("CREATE TEMP TABLE IF NOT EXISTS key_set (key INTEGER PRIMARY KEY)")
        self.db.execute("DELETE FROM key_set")

    def add(self, key: int) -> None:
        self.db.execute("INSERT OR IGNORE INTO key_set VALUES (?)", (key,))

    def __contains__(self, key: int) -> bool:
        return self.db.execute("SELECT 1 FROM key_set WHERE key = ?", (key,)).fetchone() is not None


_NO_CUES = "readings.article IN (SELECT article FROM readings WHERE cues IS NULL)"
"""Put so, the test reads two small indexes and not the annotations."""
_STALE = f"""
    readings.article = key AND (tagger != json_extract(?1, '$.en') OR {_NO_CUES}) AND given IS NULL
    AND (tagger != coalesce(json_extract(?1, '$.' || language), json_extract(?1, '$.other'), tagger)
        OR language = 'en' AND {_NO_CUES})
    AND (characters = 0 OR NOT EXISTS (SELECT 1 FROM origins WHERE origins.article = key AND {DROPPED}))"""


def count_stale(store: Store, taggers: Mapping[str, str]) -> tuple[int, int]:
    """How many articles :func:`stale` yields, and how many of those no tagger has read."""
    sql = f"SELECT count(*), coalesce(sum(NOT tagged), 0) FROM readings CROSS JOIN articles WHERE {_STALE}"
    total, unread = store.db.execute(sql, [json.dumps(taggers)]).fetchone()
    return total, unread


def stale(store: Store, taggers: Mapping[str, str]) -> Iterator[Article]:
    """The articles that their language's tagger has not read, but for given mentions or a dropped text."""
    sql = f"""
        SELECT key, id, url, source, published, title, (SELECT text FROM texts WHERE texts.article = key),
            language
        FROM articles CROSS JOIN readings WHERE {_STALE} AND key > ?2 ORDER BY key LIMIT 64"""
    after = 0
    rows: list[Any]
    while rows := store.db.execute(sql, (json.dumps(taggers), after)).fetchall():
        after = rows[-1][0]
        yield from (Article(*row[1:-1])._replace(language=row[-1]) for row in rows)
