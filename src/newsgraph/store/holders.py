"""Roles with the entities that the last build gave to their chains."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import Any

import polars as pl

from newsgraph.store.connection import AMONG, Store, listed
from newsgraph.store.queries import UNBUILT, column_frame, integer_frame, integers, only_people, texts

SAID = integers("article", "entity", "former") | texts("role", "organisation_name")
"""What a description needs."""
HELD = (
    SAID
    | integers("number", "field", "start", "end", "organisation_entity")
    | texts("organisation", "article_id", "published")
)

SAMPLE = 2_000
_KIND = list(SAID)[1:]
_AT_ONCE = 50_000
_MANY = 1_000
"""For more entities than this it is quicker to go through the roles in their order."""
_MOVED = "FROM moved_mentions m WHERE (m.article, m.chain, m.name) = (r.article, r.chain, r.name)"
_COLUMNS = """
    r.*, a.entity,
    (SELECT entity FROM appearances WHERE article = a.article AND chain = organisation_chain)
        AS organisation_entity"""


def of_entities(
    store: Store, keys: Collection[int] | None, *, brief: bool = False, articles: Iterable[int] | None = None
) -> pl.DataFrame:
    """:data:`HELD`, or only :data:`SAID`, where the given people count in these articles; None is all."""
    where = "a.counted = 1" + f" AND a.article {AMONG}" * (articles is not None)
    parameters = [listed(each) for each in (articles, keys) if each is not None]
    if keys is None or (articles is None and len(keys) > _MANY):
        where += f" AND +a.entity {AMONG}" * (keys is not None)
        return _held(store, SAID if brief else HELD, _from_roles(where), *parameters)
    rows = _from_entities(f"{where} AND a.article NOT IN {UNBUILT}")
    return _held(store, SAID if brief else HELD, rows, *parameters * 2)


def tally(store: Store, keys: Iterable[int] | None) -> pl.DataFrame:
    """:data:`SAID` with the number of ``rows`` in place of the article, for a build that is being written.

    Of the entities given by their keys, it reads a :data:`SAMPLE` of the articles.
    """

    def counted(rows: str, *parameters: Any) -> pl.DataFrame:
        said = _held(store, SAID, rows, *parameters).unique()
        return said.group_by(_KIND).agg(rows=pl.len().cast(pl.Int64))

    if keys is not None:
        sizes = integer_frame(store, ["key", "articles"], f"FROM entities WHERE key {AMONG}", listed(keys))
        steps = sizes.group_by(step=pl.col("articles") // SAMPLE + 1).agg("key").rows() or [(1, [])]
        rows = _from_entities("a.counted = 1 AND a.article % ? = 0")
        parts = [
            counted(rows, *[step, listed(some)] * 2).with_columns(pl.col("rows") * step)
            for step, some in steps
        ]
        return pl.concat(parts)
    rows, parts = _from_roles("a.counted = 1 AND r.article >= ? AND r.article < ?", "1"), []
    for start in range(0, (store.value("SELECT max(article) FROM roles") or 0) + 1, _AT_ONCE):
        parts.append(counted(rows, start, start + _AT_ONCE))
        if sum(map(len, parts)) > 2 * len(parts[0]):
            parts = [pl.concat(parts).group_by(_KIND).sum()]
    return pl.concat(parts).group_by(_KIND).sum()


def descriptions(store: Store, keys: Iterable[int]) -> pl.DataFrame:
    """``entity, description``, for those that have one."""
    rest = f"FROM descriptions WHERE entity {AMONG}"
    return column_frame(store, integers("entity") | texts("description"), rest, listed(keys))


def in_articles(store: Store, keys: Iterable[int]) -> pl.DataFrame:
    """:data:`HELD` for all roles in some articles, resolved or not."""
    return _read(store, HELD, _from_roles(f"r.article {AMONG}"), listed(keys))


def at_organisation(store: Store, names: Iterable[str], keys: Iterable[int]) -> pl.DataFrame:
    """:data:`HELD` where the organisation has one of these names, or is one of these entities."""
    rows = _from_roles(f"""a.counted = 1 AND (
        organisation_name {AMONG} OR organisation {AMONG} OR (r.article, organisation_chain) IN (
            SELECT article, chain FROM appearances WHERE entity {AMONG}))""")
    named = listed(names)
    return _held(store, HELD, rows, named, named, listed(keys))


def organisation_names(store: Store) -> list[str]:
    """Every name that a role's organisation has."""
    rows = store.db.execute(
        "SELECT DISTINCT organisation, organisation_name FROM roles WHERE organisation > ''"
    )
    return sorted({name for row in rows for name in row})


def _held(store: Store, columns: Mapping[str, Any], rows: str, *parameters: Any) -> pl.DataFrame:
    return _read(store, columns, rows, *parameters).drop_nulls("entity")


def _read(store: Store, columns: Mapping[str, Any], rows: str, *parameters: Any) -> pl.DataFrame:
    own = {name: kind for name, kind in columns.items() if name not in ("article_id", "published")}
    with store.snapshot():
        found = only_people(store, column_frame(store, own, f"FROM ({rows})", *parameters))
        if len(own) == len(columns):
            return found
        facts, keys = integers("key") | texts("id", "published"), listed(found["article"].unique())
        articles = column_frame(store, facts, f"FROM articles WHERE key {AMONG}", keys)
    return found.join(articles.select("published", article="key", article_id="id"), on="article")


def _from_roles(where: str, is_built: str = f"a.article NOT IN {UNBUILT}") -> str:
    return f"""
        SELECT {_COLUMNS} FROM roles r LEFT JOIN appearances a ON a.article = r.article
            AND a.chain = coalesce((SELECT moved_to {_MOVED}), r.chain) AND {is_built}
        WHERE {where}"""


def _from_entities(where: str) -> str:
    """It takes the parameters of ``where`` and a list of entities, twice."""
    where += f" AND a.entity {AMONG}"
    return f"""
        SELECT {_COLUMNS} FROM appearances a CROSS JOIN roles r USING (article, chain)
        WHERE {where} AND NOT EXISTS (SELECT 1 {_MOVED})
        UNION ALL
        SELECT {_COLUMNS} FROM moved_mentions m CROSS JOIN roles r USING (article, chain, name)
        CROSS JOIN appearances a ON a.article = m.article AND a.chain = moved_to WHERE {where}"""
