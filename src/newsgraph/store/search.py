"""Finding entities by what a user types. Each function gives their keys, the best first."""

from __future__ import annotations

import math
import re
from collections.abc import Collection

from rapidfuzz import fuzz, process

from newsgraph.errors import NewsgraphError
from newsgraph.model import TYPES
from newsgraph.names import name_key
from newsgraph.store.connection import Store
from newsgraph.store.queries import AMONG, entities, listed

LAST_WORD = "substr(folded, length(rtrim(folded, replace(folded, ' ', ''))) + 1)"

NEAR = 75
"""The least similarity, out of 100, of a near miss."""

DOMINANT = 10
"""A name means the best known of its bearers if that one is in this many times the articles of the next."""


def find_entities(store: Store, name_or_id: str, types: Collection[str] = TYPES) -> list[int]:
    """The entity with this id, or those with this very alias. An old id leads to its successor."""
    if issued := re.fullmatch(r"[a-z]-([0-9a-f]{12})", name_or_id.strip().lower()):
        return _follow(store, int(issued[1], 16))
    found = " UNION ".join(
        [
            "SELECT key, articles, id FROM entities WHERE type = ? AND key IN "
            "(SELECT entity FROM aliases WHERE folded = ?)"
        ]
        * len(types)
    )
    parameters = [value for kind in types for value in (kind, name_key(name_or_id, kind))]
    return [row[0] for row in store.db.execute(f"{found} ORDER BY articles DESC, id", parameters)]


def search_entities(store: Store, text: str, types: Collection[str] = TYPES, limit: int = 20) -> list[int]:
    """The entities with this id or alias, or with these words in an alias; failing those, near misses."""
    exact = find_entities(store, text, types)
    words = _words(text, types)
    found = _with_words(store, words, types, limit) if words else []
    if words and not exact and not found:
        found = _containing(store, words, types, limit) or _near(store, " ".join(words), types, limit)
    # One word is seldom a whole name: "Clinton" means Hillary before some stray "Clinton".
    return list(dict.fromkeys(found + exact if len(words) == 1 else exact + found))[:limit]


def one_entity(store: Store, name_or_id: str) -> int:
    """The entity that a user means by an id, an alias or whole words of one, such as a surname.

    Raises:
        NewsgraphError: There is none, or no clear one. The message lists the likeliest, with their ids.
    """
    words = _words(name_or_id, TYPES)
    found = find_entities(store, name_or_id)
    if len(words) == 1 or (words and not found):
        found += _with_words(store, words, TYPES, 5)
    bearers = entities(store, found)
    if len(bearers) == 1 or (len(bearers) and bearers["articles"][0] >= DOMINANT * bearers["articles"][1]):
        return int(bearers["key"][0])
    problem = f"{name_or_id!r} could be several; give the id" if found else f"Nobody is called {name_or_id!r}"
    likeliest = bearers if found else entities(store, search_entities(store, name_or_id, limit=5))
    rows = likeliest.head(5).select("name", "id", "articles").rows()
    options = ", ".join(f"{name!r} ({id}, {articles:,} articles)" for name, id, articles in rows)
    raise NewsgraphError(f"{problem}. The nearest: {options}." if options else f"{problem}.")


def best_known(store: Store, types: Collection[str], limit: int) -> list[int]:
    """The entities in the most articles."""
    return _ranked(store, "1", [], types, limit)


def _follow(store: Store, key: int | None) -> list[int]:
    seen = set()
    while key is not None and key not in seen:
        if store.value("SELECT 1 FROM entities WHERE key = ?", [key]):
            return [key]
        seen.add(key)
        key = store.value("SELECT successor FROM retired_ids WHERE key = ?", [key])
    return []


def _words(text: str, types: Collection[str]) -> list[str]:
    return name_key(text, next(iter(types))).split()


def _with_words(store: Store, words: list[str], types: Collection[str], limit: int) -> list[int]:
    """Aliases that hold all the words, and start or end as they do: only those can be found by index."""
    start = " ".join(words)
    aliases = f"SELECT entity FROM aliases WHERE ({LAST_WORD} = ? OR folded BETWEEN ? AND ?)"
    aliases += " AND NOT EXISTS (SELECT 1 FROM json_each(?) WHERE NOT instr(' ' || folded || ' ', value))"
    parameters = [words[-1], f"{start} ", f"{start}!", listed(f" {word} " for word in words)]
    return _ranked(store, f"key IN ({aliases})", parameters, types, limit)


def _containing(store: Store, words: list[str], types: Collection[str], limit: int) -> list[int]:
    """Aliases with a word that starts with each of these, in any order."""
    words = sorted(set(words), key=len, reverse=True)[:8]
    holds = " AND ".join(["instr(' ' || folded, ?)"] * len(words))
    where = f"key IN (SELECT entity FROM aliases WHERE {holds})"
    return _ranked(store, where, [f" {word}" for word in words], types, limit)


def _near(store: Store, folded: str, types: Collection[str], limit: int) -> list[int]:
    """Aliases spelt nearly so; for one word, those with nearly that surname."""
    column = "folded" if " " in folded else LAST_WORD
    scores: dict[str, float] = {}
    cursor = store.db.execute(f"SELECT DISTINCT {column} FROM aliases")
    while batch := [text for (text,) in cursor.fetchmany(100_000)]:
        near = process.extract(folded, batch, scorer=fuzz.ratio, score_cutoff=NEAR, limit=limit * 5)
        scores |= {text: score for text, score, _ in near}
    rows = store.db.execute(
        f"SELECT key, {column}, entities.articles, id FROM aliases CROSS JOIN entities ON key = entity "
        f"WHERE {column} {AMONG} AND type {AMONG}",
        [listed(scores), listed(types)],
    )
    # Ten times the articles is worth about one letter in twenty.
    ranked = sorted(rows, key=lambda row: (-scores[row[1]] - 5 * math.log10(row[2] + 1), row[3]))
    return list(dict.fromkeys(row[0] for row in ranked))[:limit]


def _ranked(store: Store, where: str, parameters: list[str], types: Collection[str], limit: int) -> list[int]:
    sql = f"SELECT key FROM entities WHERE {where} AND type {AMONG} ORDER BY articles DESC, name, id LIMIT ?"
    return [key for (key,) in store.db.execute(sql, [*parameters, listed(types), limit])]
