"""The index that finds an article's copies."""

from __future__ import annotations

from collections.abc import Sequence

from newsgraph.store.connection import AMONG, Store, listed

CROWD = 32
"""A band that this many articles share is an outlet's boilerplate, and takes no more of them."""
_MEMBERS = "SELECT count(*) FROM bands WHERE band = ?"


def candidates(store: Store, bands: Sequence[int]) -> list[tuple[int, bytes]]:
    """The key and sketch of each article that is in any of these bands."""
    return store.db.execute(
        "SELECT article, sketch FROM sketches WHERE article IN "
        f"(SELECT article FROM bands WHERE band IN ({', '.join('?' * len(bands))}))",
        bands,
    ).fetchall()


def add(store: Store, article: int, sketch: bytes, bands: Sequence[int], neighbours: int) -> None:
    """Index an article, given how many :func:`candidates` its bands have."""
    store.db.execute("INSERT INTO sketches VALUES (?, ?)", (article, sketch))
    if neighbours >= CROWD:
        bands = [band for band in bands if store.value(_MEMBERS, [band]) < CROWD]
    # Row by row: to be able to undo a statement of many, SQLite would copy each page to a file.
    store.db.executemany("INSERT INTO bands VALUES (?, ?)", [(band, article) for band in bands])


def remove(store: Store, article: int, bands: Sequence[int]) -> None:
    store.db.execute("DELETE FROM sketches WHERE article = ?", (article,))
    store.db.executemany("DELETE FROM bands WHERE band = ? AND article = ?", [(b, article) for b in bands])


def merge(store: Store, articles: Sequence[int]) -> None:
    """Make one story of these articles' stories. It takes the least number, which no order changes."""
    if len(articles) > 1:
        sql = f"SELECT DISTINCT story FROM articles WHERE key {AMONG} ORDER BY 1"
        (least,), *others = store.db.execute(sql, [listed(articles)])
        store.db.executemany("UPDATE articles SET story = ? WHERE story = ?", [(least, s) for (s,) in others])


def dissolve(store: Store, article: int) -> list[tuple[int, bytes]]:
    """Make each member of an article's story a story of its own, and return their keys and sketches."""
    members = store.db.execute(
        "SELECT key, digest, sketch FROM articles JOIN sketches ON article = key "
        "WHERE story = (SELECT story FROM articles WHERE key = ?)",
        (article,),
    ).fetchall()
    store.db.executemany(
        "UPDATE articles SET story = ? WHERE key = ?",
        [(own_story(digest), key) for key, digest, _ in members],
    )
    return [(key, sketch) for key, _, sketch in members]


def own_story(digest: bytes) -> int:
    """The number of the story of an article that has no copy."""
    return int.from_bytes(digest[:8]) >> 1
