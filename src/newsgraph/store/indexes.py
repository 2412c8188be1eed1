"""Indexes that only make questions quicker.

They are no part of the format: every release gives the same answers with or without them. So a store
needs no upgrade to be read, and gets them from its next build.
"""

from __future__ import annotations

from newsgraph.store.connection import Store

_INDEXES = {
    "aliases_by_articles": "aliases (articles DESC, folded)",
    "aliases_by_start": "aliases (folded, articles)",  # so that a common given name reads no rows
    "entities_by_articles": "entities (articles DESC, type)",
    "articles_by_date": "articles (published, tagged, story, source)",
    "articles_by_source": "articles (source, published, tagged, story)",
    "articles_by_language": "articles (language, tagged)",
    "readings_by_tagger": "readings (tagger, article)",
}


def add_indexes(store: Store, *tables: str) -> None:
    """Index these tables or all, once they are filled: sorting is quicker than keeping up row by row."""
    store.create_indexes(
        f"CREATE INDEX IF NOT EXISTS {name} ON {columns}"
        for name, columns in _INDEXES.items()
        if not tables or columns.split()[0] in tables
    )
