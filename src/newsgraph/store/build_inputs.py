"""What a build, or an update, asks of the store."""

from __future__ import annotations

from collections.abc import Iterable

import polars as pl

from newsgraph.model.annotations import CHAIN
from newsgraph.store import annotated, results
from newsgraph.store.connection import AMONG, Store, listed
from newsgraph.store.queries import column_frame, integers, texts


def english_articles(store: Store, keys: Iterable[int] | None = None) -> pl.DataFrame:
    schema = integers("key", "story") | texts("id", "source", "published")
    sql = f"SELECT {', '.join(schema)} FROM articles WHERE tagged"
    if keys is None:
        return store.frame(sql, schema)
    return store.frame(f"{sql} AND key {AMONG}", schema, [listed(keys)])


def taggers(store: Store) -> list[str]:
    return [name for (name,) in store.db.execute("SELECT DISTINCT tagger FROM readings ORDER BY tagger")]


def read_since(store: Store, revision: int) -> dict[int, int]:
    """The key and revision of each article that was added, edited or tagged after this revision, in order."""
    sql = "SELECT article, revision FROM readings WHERE revision > ? ORDER BY revision"
    return dict(store.db.execute(sql, (revision,)))


def last_key(store: Store) -> int:
    return int(store.value("SELECT coalesce(max(key), 0) FROM articles"))


def count_chains(store: Store) -> int:
    """About how many chains there are, from a sample of the articles."""
    last = last_key(store)
    sql = f"SELECT total(length(chains)) FROM readings WHERE article {AMONG}"
    step = last // 2_000 + 1
    return int(store.value(sql, [listed(range(0, last + 1, step))]) * step) // CHAIN.itemsize


def count_units(store: Store, unit: list[str]) -> tuple[int, int]:
    """The articles that count, and the units among them: those that differ in some columns."""
    columns = ", ".join("key" if column == "article" else column for column in unit)
    sql = f"SELECT count(*) FROM (SELECT DISTINCT {columns} FROM articles WHERE tagged)"
    return store.value("SELECT count(*) FROM articles WHERE tagged"), store.value(sql)


def in_same_stories(store: Store, keys: Iterable[int], *more: str) -> pl.DataFrame:
    """``article, story`` and some columns of text, for these articles and their reprints that count."""
    rest = f"FROM articles WHERE story IN (SELECT story FROM articles WHERE key {AMONG}) AND tagged"
    found = column_frame(store, integers("key", "story") | texts(*more), rest, listed(keys))
    return found.rename({"key": "article"})


def sources_of(store: Store, keys: Iterable[int]) -> pl.DataFrame:
    found = column_frame(
        store, integers("key") | texts("source"), f"FROM articles WHERE key {AMONG}", listed(keys)
    )
    return found.rename({"key": "article"})


def counted_in(store: Store, column: str, keys: Iterable[int]) -> pl.DataFrame:
    """``article, entity`` for each appearance that counts, of some articles or of some entities."""
    source = f"appearances WHERE {column} {AMONG} AND counted = 1"
    return results.numbers(store, ["article", "entity"], source, [listed(keys)])


def count_in(store: Store, articles: Iterable[int]) -> pl.DataFrame:
    """``article`` and the number of its resolved ``chains``."""
    sql = "(SELECT value AS article, (SELECT count(*) FROM appearances WHERE article = value) AS chains"
    return results.numbers(store, ["article", "chains"], f"{sql} FROM json_each(?))", [listed(articles)])


def appearances_of(
    store: Store, whole: list[int], partly: list[int], articles: Iterable[int]
) -> pl.DataFrame:
    """All the appearances of some entities, and those of some others in these articles."""
    every, some = (
        results.load_numbers(store, "appearances", f"WHERE {column} {AMONG}", [listed(keys)])
        for column, keys in (("entity", whole), ("article", articles))
    )
    return pl.concat([every, some.filter(pl.col("entity").is_in(sorted(set(partly) - set(whole))))])


def dates_of(store: Store, entities: Iterable[int]) -> pl.DataFrame:
    """``entity, first_seen, last_seen``, from the appearances."""
    sql = """
        SELECT value, min(published), max(published) FROM json_each(?)
        LEFT JOIN appearances ON entity = value AND counted = 1 LEFT JOIN articles ON articles.key = article
        GROUP BY value"""
    return store.frame(sql, integers("entity") | texts("first_seen", "last_seen"), [listed(entities)])


def units_of(store: Store, entities: Iterable[int]) -> pl.DataFrame:
    return results.numbers(store, ["key", "units"], f"entities WHERE key {AMONG}", [listed(entities)])


def rows_between(store: Store, table: str, ends: list[str], keys: Iterable[int]) -> pl.DataFrame:
    """The rows of a result table that have one of these keys in either of two indexed columns."""
    return results.load(store, table, f"WHERE {ends[0]} {AMONG} OR {ends[1]} {AMONG}", (listed(keys),) * 2)


def rows_for(store: Store, table: str, column: str, values: Iterable[int | str]) -> pl.DataFrame:
    """The rows of a result table that have one of these values in an indexed column."""
    return results.load(store, table, f"WHERE {column} {AMONG}", (listed(values),))


def shared_units(
    store: Store, pairs: Iterable[tuple[int, ...]], unit: list[str], max_names: int, limit: int | None = None
) -> pl.Series:
    """For each pair of entities, the units that they share among the first one's latest articles.

    Units with more than ``max_names`` entities make no pairs.
    """
    same_unit = " AND ".join(
        "copy.key = shared.article" if column == "article" else f"copy.{column} IS shared.{column}"
        for column in unit
    )
    sql = f"""
        SELECT count(*) FROM (
            SELECT DISTINCT {", ".join(unit)}
            FROM (
                SELECT article FROM appearances WHERE entity = ? AND counted = 1 ORDER BY article DESC LIMIT ?
            ) AS latest
            CROSS JOIN articles ON key = latest.article
            WHERE EXISTS (
                SELECT 1 FROM appearances WHERE entity = ? AND counted = 1 AND article = latest.article
            )
        ) AS shared
        WHERE NOT EXISTS (SELECT 1 FROM margins WHERE degree > ?4 AND units > 0) OR ?4 >= (
            SELECT count(DISTINCT entity) FROM articles copy CROSS JOIN appearances ON article = copy.key
            WHERE {same_unit} AND counted = 1
        )"""
    return pl.Series(
        [store.value(sql, (first, limit or -1, second, max_names)) for first, second in pairs], dtype=pl.Int64
    )


def keys_by_id(store: Store, ids: Iterable[str]) -> dict[str, int]:
    return dict(store.db.execute(f"SELECT id, key FROM articles WHERE id {AMONG}", [listed(ids)]))


def article_keys(store: Store, ids: Iterable[str]) -> list[int]:
    return list(keys_by_id(store, ids).values())


def anchors(
    store: Store, entity: int, references: list[int], excluded: Iterable[str], limit: int
) -> list[str]:
    """The ids of some articles in which an entity appears under one of these references."""
    sql = f"""
        SELECT DISTINCT id FROM (
            SELECT id FROM appearances CROSS JOIN articles ON key = article
            WHERE entity = ? AND reference {AMONG} AND NOT id {AMONG} ORDER BY counted DESC LIMIT 500
        ) ORDER BY id LIMIT ?"""
    return [id for (id,) in store.db.execute(sql, (entity, listed(references), listed(excluded), limit))]


def chain_names(store: Store, entity: int, keys: list[int]) -> list[str]:
    """The names of an entity's chains in some articles."""
    chains = pl.concat(annotated.unpack_chains(rows, 1) for rows in annotated.scan(store, ["chains"], keys))
    own = rows_for(store, "appearances", "article", keys).filter(entity=entity)
    found = chains.join(
        own.select("article", number=pl.col("chain").cast(pl.UInt32)), on=["article", "number"]
    )
    return sorted(annotated.load_names(store, found["name"])["text"])


def matches_between(store: Store, low: float, high: float) -> pl.DataFrame:
    """The pairs with a probability in this range, and the ``articles`` of the rarer of each one's names."""
    sql = """
        SELECT entity_a, name_a, entity_b, name_b, probability, min(a.articles, b.articles)
        FROM matches
        JOIN aliases a ON a.entity = entity_a AND a.name = name_a
        JOIN aliases b ON b.entity = entity_b AND b.name = name_b
        WHERE probability BETWEEN ? AND ?"""
    schema = integers("entity_a") | texts("name_a") | integers("entity_b") | texts("name_b")
    return store.frame(sql, schema | {"probability": pl.Float64} | integers("articles"), (low, high))
