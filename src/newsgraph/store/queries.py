"""The store's contents as frames.

``key`` and the columns named ``article`` or ``entity`` hold the store's own integers; ``id`` and
``..._id`` are what users see. Times are UTC, in ISO 8601. No order of rows depends on order of arrival.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

import msgspec
import numpy as np
import polars as pl

from newsgraph.model import FIELDS, TYPES
from newsgraph.model.annotations import OFFICE
from newsgraph.store import annotated, passages
from newsgraph.store.connection import AMONG, Store, listed

BUILT = "(SELECT coalesce((SELECT revision FROM builds ORDER BY number DESC LIMIT 1), 0))"
UNBUILT = f"(SELECT article FROM readings WHERE revision > {BUILT})"
"""The articles added or read again since the last build. Any appearances they have are out of date."""

TIME = "%Y-%m-%dT%H:%M:%SZ"
"""How the store spells a time."""

BATCH = 50_000
"""The rows of results that an export holds at a time."""


def texts(*names: str) -> dict[str, Any]:
    """Part of a schema for :meth:`Store.frame`."""
    return dict.fromkeys(names, pl.String)


def integers(*names: str) -> dict[str, Any]:
    """Part of a schema for :meth:`Store.frame`."""
    return dict.fromkeys(names, pl.Int64)


ARTICLES = pl.Schema(
    integers("key")
    | texts("id", "url", "source", "published", "title", "story_id")
    | {"english": pl.Boolean}
    | texts("text_origin", "language")
)
MENTIONS = pl.Schema(
    integers("article", "chain", "entity")
    | texts("article_id", "field")
    | integers("start", "end")
    | texts("text", "type", "entity_id", "authority_id")
    | {"aside": pl.Boolean}
    | integers("paragraph", "sentence")
)
LABELS = pl.Schema(integers("key") | texts("id", "name", "type"))
ENTITIES = pl.Schema(
    {**LABELS, "aliases": pl.List(pl.String)}
    | integers("articles", "units")
    | texts("first_seen", "last_seen", "authority_id", "authority_url")
)
SPELLINGS = pl.Schema(
    texts("entity_id", "name", "type", "alias") | integers("articles", "entity") | texts("folded")
)
MATCHES = pl.Schema(
    texts("entity_a", "name_a", "entity_b", "name_b")
    | {"merged": pl.Boolean, "probability": pl.Float64}
    | texts("reason", "evidence")
)
EDGES = pl.Schema(
    integers("source", "target", "count") | dict.fromkeys(["expected", "chi2", "p_value", "npmi"], pl.Float64)
)


def shaped(frame: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    """The columns of a schema, in its order and of its types."""
    return frame.select(schema.names()).cast(schema)


def column_frame(store: Store, schema: Mapping[str, Any], rest: str, *parameters: Any) -> pl.DataFrame:
    """``SELECT columns rest`` for up to some millions of rows of texts and whole numbers, in any order.

    Each column crosses into Python as one JSON text, which is twice as quick as a row at a time. It will
    not do for fractions, of which SQLite's JSON keeps too few digits.
    """
    with store.snapshot() as db:
        joined = ", ".join(f"json_group_array({name})" for name in schema)
        row = db.execute(f"SELECT {joined} {rest}", parameters).fetchone()
    return pl.DataFrame(
        [_decoded(name, kind, text) for (name, kind), text in zip(schema.items(), row, strict=True)]
    )


def _decoded(name: str, kind: Any, text: str) -> pl.Series:
    if kind == pl.Int64 and len(text) > 1000 and "null" not in text:  # NumPy makes no object for each
        return pl.Series(name, np.fromstring(text[1:-1], np.int64, sep=","))
    return pl.Series(name, msgspec.json.decode(text), kind)


def integer_frame(store: Store, columns: Collection[str], rest: str, *parameters: Any) -> pl.DataFrame:
    """:func:`column_frame` for whole numbers alone."""
    return column_frame(store, integers(*columns), rest, *parameters)


def article_ids(store: Store, keys: Iterable[int]) -> pl.DataFrame:
    """``article, id``: the quick part of :func:`articles`."""
    found = column_frame(
        store, integers("key") | texts("id"), f"FROM articles WHERE key {AMONG}", listed(keys)
    )
    return found.rename({"key": "article"})


def articles(store: Store, keys: Iterable[int] | None = None, *, with_text: bool = False) -> pl.DataFrame:
    """:data:`ARTICLES`, in order of id.

    ``text``, if asked for, is empty where the store no longer keeps it.
    """
    where, parameters = _only("key", keys)
    with store.snapshot():
        found = _articles(store, where, parameters)
        if with_text:
            sql = f"SELECT article, text FROM texts WHERE article {AMONG}"
            kept = store.frame(sql, integers("key") | texts("text"), [listed(found["key"])])
            found = found.join(kept, on="key", how="left")
    return found.sort("id")


def every_article(store: Store) -> Iterator[pl.DataFrame]:
    """:func:`articles` a batch at a time, with no list of keys made first; always at least one batch."""
    first, sql = "", "SELECT id FROM articles WHERE id >= ? ORDER BY id LIMIT 1 OFFSET ?"
    while following := store.value(sql, [first, BATCH]):
        yield _articles(store, "id >= ? AND id < ?", [first, following]).sort("id")
        first = following
    yield _articles(store, *(("id >= ?", [first]) if first else ("1", []))).sort("id")


def _articles(store: Store, where: str, parameters: list[str]) -> pl.DataFrame:
    stored = integers("key", "story") | texts("id", "url", "source", "published", "title", "language")
    rows = f"""
        SELECT {", ".join(stored)}, (SELECT origin FROM origins WHERE article = articles.key) AS text_origin
        FROM articles WHERE {where}"""
    found = column_frame(store, stored | texts("text_origin"), f"FROM ({rows})", *parameters)
    digits = np.frombuffer(found["story"].to_numpy().astype(">i8").tobytes().hex().encode(), "S16")
    story_id = "s-" + pl.lit(pl.Series(digits)).cast(pl.String)
    return shaped(found.with_columns(story_id=story_id, english=pl.col("language") == "en"), ARTICLES)


def mentions(store: Store, keys: Collection[int]) -> pl.DataFrame:
    """The :data:`MENTIONS` of the given articles, in the order of the text.

    The type is the entity's where there is one, else the tagger's.
    """
    with store.snapshot():
        found = resolved_mentions(store, keys)
        names = annotated.load_names(store, found["name"].unique())
        ids = article_ids(store, keys).rename({"id": "article_id"})
        known = labels(store, found["entity"].drop_nulls().unique()).select(
            entity="key", entity_id="id", entity_type="type"
        )
        linked = authority_ids(store, known["entity"])
    found = (
        found.join(ids, on="article")
        .join(names, on="name")
        .join(known, on="entity", how="left")
        .join(linked, on="entity", how="left")
        .sort("article_id", "field", "start", "end")
        .with_columns(_named("field", FIELDS), type=pl.coalesce("entity_type", _named("type", TYPES)))
    )
    return shaped(found, MENTIONS)


def resolved_mentions(store: Store, keys: Collection[int]) -> pl.DataFrame:
    """The packed mentions of some articles, each with its ``entity`` or null.

    Here ``aside`` (boilerplate) also covers the passages that recur, so it marks all that does not count.
    """
    with store.snapshot():
        found = passages.load_mentions(store, keys)
        appearances = integer_frame(
            store,
            ["article", "chain", "entity"],
            f"FROM appearances WHERE article {AMONG} AND article NOT IN {UNBUILT}",
            listed(keys),
        )
    found = found.with_columns(pl.col("chain").cast(pl.Int64))
    found = found.join(appearances, on=["article", "chain"], how="left")
    found = found.filter((pl.col("type") != OFFICE) | pl.col("entity").is_not_null())
    return found.with_columns(pl.col("type").replace(OFFICE, TYPES.index("PERSON")))


def labels(store: Store, keys: Iterable[int] | None = None) -> pl.DataFrame:
    """:data:`LABELS`: the quick part of :func:`entities`."""
    where, parameters = _only("key", keys)
    return column_frame(store, LABELS, f"FROM entities WHERE {where}", *parameters)


def only_people(store: Store, found: pl.DataFrame) -> pl.DataFrame:
    """Empty the ``entity`` of what was read of a person, where the vote or a verdict gave another type."""
    rest = f"FROM entities WHERE key {AMONG} AND type != 'PERSON'"
    others = integer_frame(store, ["key"], rest, listed(found["entity"].drop_nulls().unique()))["key"]
    return found.with_columns(pl.when(~pl.col("entity").is_in(others.implode())).then("entity"))


def entities(store: Store, keys: Collection[int] | None = None) -> pl.DataFrame:
    """:data:`ENTITIES`, the most written about first. Each list of aliases starts with the commonest."""
    where, parameters = _only("key", keys)
    stored = {name: kind for name, kind in ENTITIES.items() if not name.startswith(("aliases", "authority"))}
    with store.snapshot():
        found = column_frame(store, stored, f"FROM entities WHERE {where}", *parameters)
        names = _aliases(store, keys).sort("articles", "name", descending=[True, False])
        linked = authority_ids(store, keys).rename({"entity": "key"})
    found = found.join(names.group_by(key="entity").agg(aliases="name"), on="key", how="left")
    found = found.join(linked, on="key", how="left").with_columns(pl.col("aliases").fill_null([]))
    return shaped(found, ENTITIES).sort("articles", "name", "id", descending=[True, False, False])


def entity_batches(
    store: Store, keys: pl.Series | None = None, *, by_articles: bool = False
) -> Iterator[pl.Series | None]:
    """The keys of the given entities or of all, by name or the best known first, for exports to stream.

    If all are few enough for one batch, that is None: whole tables are read twice as quickly.
    """
    if keys is None and not store.value("SELECT 1 FROM entities LIMIT 1 OFFSET ?", [3 * BATCH]):
        yield None
        return
    where, parameters = _only("key", keys)
    sql = f"SELECT key FROM entities WHERE {where} ORDER BY {'articles DESC, ' * by_articles}name, id"
    for rows in store.batches(sql, parameters, BATCH):
        yield pl.Series([key for (key,) in rows], dtype=pl.Int64)


def aliases(store: Store, keys: Collection[int] | None = None) -> pl.DataFrame:
    """``entity_id, name, type, alias, articles``: each spelling of the given entities or of all."""
    return spellings(store, keys).drop("entity", "folded")


def matches(store: Store, keys: Collection[int] | None = None) -> pl.DataFrame:
    """:data:`MATCHES`: the pairs that were merged or nearly so. The entities are ids, the evidence JSON."""
    return pl.concat(match_batches(store, keys))


def match_batches(store: Store, keys: Collection[int] | None = None) -> Iterator[pl.DataFrame]:
    """:func:`matches`, some at a time."""
    (a, parameters), (b, _) = _only("entity_a", keys), _only("entity_b", keys)
    sql = f"""
        SELECT a.id, name_a, b.id, name_b, entity_a = entity_b AS merged, probability, reason, evidence
        FROM matches CROSS JOIN entities a ON a.key = entity_a CROSS JOIN entities b ON b.key = entity_b
        WHERE {a} OR {b} ORDER BY merged DESC, probability DESC, a.id, name_a, b.id, name_b"""
    for rows in store.batches(sql, parameters * 2, BATCH):
        yield pl.DataFrame(rows, MATCHES | integers("merged"), orient="row").cast(MATCHES)


def spellings(store: Store, keys: Collection[int] | None = None) -> pl.DataFrame:
    """:data:`SPELLINGS`: :func:`aliases` with the ``entity``'s key and the alias's own, ``folded``."""
    with store.snapshot():
        found = _aliases(store, keys, "folded").rename({"name": "alias"})
        found = found.join(labels(store, keys), left_on="entity", right_on="key")
    found = shaped(found.rename({"id": "entity_id"}), SPELLINGS)
    return found.sort("name", "entity_id", "articles", "alias", descending=[False, False, True, False])


def merges(store: Store, keys: Iterable[int]) -> Iterable[tuple[int, str, str, float, str]]:
    """The entity, two names, probability and reason of each match within these entities."""
    sql = f"""
        SELECT entity_a, name_a, name_b, probability, reason FROM matches
        WHERE entity_a {AMONG} AND +entity_b = entity_a"""
    return store.db.execute(sql, [listed(keys)])


def edges(store: Store, keys: Collection[int] | None = None) -> pl.DataFrame:
    """The last build's :data:`EDGES`, all or those of the given entities. Both ends are keys."""
    (source, parameters), (target, _) = _only("source", keys), _only("target", keys)
    sql = f"SELECT {', '.join(EDGES)} FROM edges WHERE {source} OR {target}"
    return store.frame(sql, EDGES, parameters * 2)


def articles_naming(store: Store, *entity_keys: int) -> list[int]:
    """The keys of the articles that count for all of these entities: one's coverage, or an edge's."""
    first, *others = rarest_first(store, *entity_keys)
    also = "AND EXISTS (SELECT 1 FROM appearances WHERE entity = ? AND counted = 1 AND article = a.article)"
    sql = f"""
        SELECT DISTINCT article FROM appearances a
        WHERE entity = ? AND counted = 1 AND article NOT IN {UNBUILT} {also * len(others)}"""
    return [key for (key,) in store.db.execute(sql, (first, *others))]


def rarest_first(store: Store, *entity_keys: int) -> list[int]:
    """The order in which to intersect the entities' articles."""
    sql = "SELECT articles FROM entities WHERE key = ?"
    return sorted(entity_keys, key=lambda key: store.value(sql, [key]) or 0)


def authority_ids(store: Store, keys: Iterable[int] | None = None) -> pl.DataFrame:
    """``entity, authority_id, authority_url`` for accepted links. Of several tables, the last linked wins."""
    where, parameters = _only("entity", keys)
    sql = f"""
        SELECT entity, authority_id, 'https://www.wikidata.org/wiki/' || item FROM (
            SELECT entity, authority_id, max(position),
                CASE WHEN wikidata AND authority_id GLOB '*Q[0-9]*' AND authority_id NOT GLOB '*Q*[^0-9]*'
                THEN substr(authority_id, instr(authority_id, 'Q')) END AS item
            FROM links CROSS JOIN authorities ON name = authority
            WHERE outcome = 'link' AND {where} GROUP BY entity
        )"""
    return store.frame(sql, integers("entity") | texts("authority_id", "authority_url"), parameters)


def _aliases(store: Store, keys: Iterable[int] | None, *more: str) -> pl.DataFrame:
    where, parameters = _only("entity", keys)
    schema = integers("entity", "articles") | texts("name", *more)
    return column_frame(store, schema, f"FROM aliases WHERE {where}", *parameters)


def _only(column: str, keys: Iterable[int] | None) -> tuple[str, list[str]]:
    return ("1", []) if keys is None else (f"{column} {AMONG}", [listed(keys)])


def _named(column: str, names: tuple[str, ...]) -> pl.Expr:
    return pl.col(column).replace_strict(dict(enumerate(names)), return_dtype=pl.String)
