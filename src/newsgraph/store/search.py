"""Finding entities by what a user types. Each function gives their keys, the best first."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Iterable

from rapidfuzz import fuzz, process

from newsgraph.errors import NewsgraphError
from newsgraph.model import TYPES
from newsgraph.names import name_key
from newsgraph.store.connection import Store
from newsgraph.store.queries import AMONG, entities, listed

LAST_WORD = "substr(folded, length(rtrim(folded, replace(folded, ' ', ''))) + 1)"

NEAR = 75
"""The least similarity, out of 100, of a near miss."""

DOMINANT = 5
"""A name means the best known of its bearers if that one is in this many times the articles of the next."""


def find_entities(store: Store, name_or_id: str, types: Collection[str] = TYPES) -> list[int]:
    """The entity with this id, or those with this very alias. An old id leads to its successor."""
    if issued := re.fullmatch(r"[a-z]-([0-9a-f]{12})", name_or_id.strip().lower()):
        return _follow(store, int(issued[1], 16))
    of_type = """
        SELECT key, articles, id FROM entities
        WHERE type = ? AND key IN (SELECT entity FROM aliases WHERE folded = ?)"""
    found = " UNION ".join([of_type] * len(types))
    parameters = [value for kind in types for value in (kind, _key(name_or_id, kind))]
    return [row[0] for row in store.db.execute(f"{found} ORDER BY articles DESC, id", parameters)]


def search_entities(store: Store, text: str, types: Collection[str] = TYPES, limit: int = 20) -> list[int]:
    """The entities with this id or alias, or with these words in an alias; failing those, near misses."""
    exact = find_entities(store, text, types)
    words = _key(text, next(iter(types))).split()
    found = list(_with_words(store, words, types, limit)) if words else []
    if words and not exact and not found:
        found = list(_containing(store, words, types, limit)) or _near(store, " ".join(words), types, limit)
    # One word is seldom a whole name: "Clinton" means Hillary before some stray "Clinton".
    return list(dict.fromkeys(found + exact if len(words) == 1 else exact + found))[:limit]


def one_entity(store: Store, name_or_id: str) -> int:
    """The entity that a user means by an id, an alias or whole words of one, such as a surname.

    Raises:
        NewsgraphError: There is none, or no clear one. The message lists the likeliest, with their ids.
    """
    words = _key(name_or_id, "PERSON").split()
    sql = "SELECT articles FROM entities WHERE key = ?"
    claims = {key: store.value(sql, [key]) for key in find_entities(store, name_or_id)}
    if len(words) == 1 or (words and not claims):
        claims |= _with_words(store, words, TYPES, 5)
    ranked = sorted(claims, key=lambda key: -claims[key])
    if len(ranked) == 1 or (ranked and claims[ranked[0]] >= DOMINANT * max(claims[ranked[1]], 1)):
        return ranked[0]
    problem = (
        f"{name_or_id!r} could be several; give the id" if ranked else f"Nobody is called {name_or_id!r}"
    )
    likeliest = entities(store, ranked[:5] or search_entities(store, name_or_id, limit=5))
    rows = likeliest.select("name", "id", "articles").rows()
    options = ", ".join(f"{name!r} ({id}, {articles:,} articles)" for name, id, articles in rows)
    raise NewsgraphError(f"{problem}. The nearest: {options}." if options else f"{problem}.")


def best_known(store: Store, types: Collection[str], limit: int) -> list[int]:
    """The entities in the most articles."""
    sql = f"SELECT key FROM entities WHERE type {AMONG} ORDER BY articles DESC, name, id LIMIT ?"
    return [key for (key,) in store.db.execute(sql, [listed(types), limit])]


def _follow(store: Store, key: int | None) -> list[int]:
    seen = set()
    while key is not None and key not in seen:
        if store.value("SELECT 1 FROM entities WHERE key = ?", [key]):
            return [key]
        seen.add(key)
        key = store.value("SELECT successor FROM retired_ids WHERE key = ?", [key])
    return []


def _key(text: str, kind: str) -> str:
    return name_key(text.encode(errors="replace").decode(), kind)  # a shell may pass bytes that are no text


def _with_words(store: Store, words: list[str], types: Collection[str], limit: int) -> dict[int, int]:
    """Aliases that hold all the words, and start or end as they do: only those can be found by index."""
    start = " ".join(words)
    holds, pieces = _holding(f" {word} " for word in words)
    aliases = f"""
        SELECT entity, name, articles FROM aliases WHERE {LAST_WORD} = ? AND {holds}
        UNION SELECT entity, name, articles FROM aliases WHERE folded BETWEEN ? AND ?"""
    return _claims(store, aliases, [words[-1], *pieces, f"{start} ", f"{start}!"], types, limit)


def _containing(store: Store, words: list[str], types: Collection[str], limit: int) -> dict[int, int]:
    """Aliases with a word that starts with each of these, in any order."""
    holds, pieces = _holding(f" {word}" for word in words)
    return _claims(store, f"SELECT entity, articles FROM aliases WHERE {holds}", pieces, types, limit)


def _holding(pieces: Iterable[str]) -> tuple[str, list[str]]:
    longest = sorted(dict.fromkeys(pieces), key=len, reverse=True)[:20]
    return " AND ".join(["instr(' ' || folded || ' ', ?)"] * len(longest)), longest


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


def _claims(
    store: Store, aliases: str, parameters: list[str], types: Collection[str], limit: int
) -> dict[int, int]:
    """The entities that are most often written as one of the selected aliases, with how often."""
    sql = f"""
        SELECT key, claim FROM (SELECT entity, sum(articles) AS claim FROM ({aliases}) GROUP BY entity)
        CROSS JOIN entities ON key = entity WHERE type {AMONG} ORDER BY claim DESC, name, id LIMIT ?"""
    return dict(store.db.execute(sql, [*parameters, listed(types), limit]))
