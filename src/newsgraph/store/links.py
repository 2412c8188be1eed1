"""Authority files, and the links from entities to their rows."""

from __future__ import annotations

import polars as pl

from newsgraph.store.connection import Store


def authority_ids(store: Store) -> pl.DataFrame:
    """``entity`` and ``authority_id`` for accepted links. Of several tables, the one linked last wins."""
    schema = {"entity": pl.Int64, "authority_id": pl.String}
    return store.frame("SELECT entity, authority_id FROM authority_ids", schema)
