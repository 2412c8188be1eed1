"""Roles, second names and titles, by article and chain."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from newsgraph.deferred import pl
from newsgraph.model.roles import Definition, Descriptions, Role, Title
from newsgraph.names.lexicon import sections
from newsgraph.store import results
from newsgraph.store.connection import AMONG, Store, listed

CUES = np.dtype([("cues", "<u2")])

_INSERTS = {
    table: f"INSERT INTO {table} VALUES (?, ?{', ?' * len(fields)})"
    for table, fields in {
        "roles": Role._fields,
        "definitions": Definition._fields,
        "titles": Title._fields,
    }.items()
}


def save_descriptions(store: Store, article: int, found: Descriptions | None) -> bytes | None:
    """Set or replace an article's rows, and return its cues as ``readings`` holds them."""
    for table, insert in _INSERTS.items():
        store.db.execute(f"DELETE FROM {table} WHERE article = ?", (article,))
        if found and (rows := getattr(found, table)):
            store.db.executemany(insert, [(article, number, *row) for number, row in enumerate(rows)])
    return np.array(found.cues, CUES).tobytes() if found else None


def load(store: Store, table: str, articles: Iterable[int] | None = None) -> pl.DataFrame:
    """``roles``, ``definitions`` or ``titles``, for the given article keys or all.

    The columns are ``article``, ``number`` and the fields of the row's class in ``model.roles``.
    """
    if articles is None:
        return results.load(store, table)
    return results.load(store, table, f"WHERE article {AMONG}", (listed(articles),))


def spelled_out(role: pl.Expr) -> pl.Expr:
    """With "Senator" for "Sen."."""
    for line in sections("roles")["abbreviations"]:
        short, _, long = line.partition(" ")
        role = role.str.replace(rf"(?i)\b{short}\b\.?", long)
    return role
