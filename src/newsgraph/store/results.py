"""What a build leaves in the store, and the record of each build."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from newsgraph.errors import NewsgraphError
from newsgraph.store.connection import NOW, Store

if TYPE_CHECKING:
    import polars as pl

_COMPARED = 1_000_000
_INSERTED = 100


@dataclass(frozen=True)
class Build:
    """The provenance of the entities and edges in a store."""

    number: int
    finished: str
    full: bool
    """False for an update, which only added the newest articles."""
    revision: int
    verdicts: int
    settings: dict[str, Any]
    versions: dict[str, str]
    fingerprint: str
    """A hash of the articles, the names found in them and the verdicts."""
    statistics: dict[str, int]


def last_build(store: Store) -> Build | None:
    row = store.db.execute("SELECT * FROM builds ORDER BY number DESC LIMIT 1").fetchone()
    if row is None:
        return None
    number, finished, full, revision, verdicts, settings, versions, fingerprint, statistics = row
    return Build(
        number=number,
        finished=finished,
        full=bool(full),
        revision=revision,
        verdicts=verdicts,
        settings=json.loads(settings),
        versions=json.loads(versions),
        fingerprint=fingerprint,
        statistics=json.loads(statistics),
    )


def require_build(store: Store) -> Build:
    if (build := last_build(store)) is None:
        raise NewsgraphError(f"{store.path} has not been built yet. Run `newsgraph build` first.")
    return build


def has_outdated_test(store: Store) -> bool:
    """Whether the last build dates from format 1, and has the edge test that was then the default."""
    last = last_build(store)
    if last is None or (last.settings["method"], last.settings["test"]) != ("learned", "chi2"):
        return False
    return bool(last.number == store.value("SELECT value FROM meta WHERE name = 'last_build_of_format_1'"))


def record_build(
    store: Store,
    *,
    full: bool,
    revision: int,
    verdicts: int,
    settings: Mapping[str, Any],
    versions: Mapping[str, str],
    fingerprint: str,
    statistics: Mapping[str, int],
) -> Build:
    """Add to the record. Of the updates, which a daemon makes every minute, only the last is kept."""
    with store.write() as db:
        number = db.execute(
            f"INSERT INTO builds VALUES (NULL, {NOW}, ?, ?, ?, ?, ?, ?, ?)",
            (
                full,
                revision,
                verdicts,
                json.dumps(settings),
                json.dumps(versions),
                fingerprint,
                json.dumps(statistics),
            ),
        ).lastrowid
        db.execute("DELETE FROM builds WHERE NOT full AND number < ?", (number,))
        build = last_build(store)
    assert build is not None
    return build


def load(store: Store, table: str, where: str = "", parameters: tuple[Any, ...] = ()) -> pl.DataFrame:
    """The rows of one of the tables in ``results.sql``."""
    return store.frame(f"SELECT * FROM {table} {where}", schema(store, table), parameters)


def load_numbers(store: Store, table: str, where: str = "", parameters: Sequence[Any] = ()) -> pl.DataFrame:
    """:func:`load` for a table of whole numbers."""
    return numbers(store, list(schema(store, table)), f"{table} {where}", parameters)


def numbers(store: Store, columns: list[str], source: str, parameters: Sequence[Any] = ()) -> pl.DataFrame:
    """Columns of whole numbers. Each comes as one text, which is far quicker than a row at a time."""
    import numpy as np
    import polars as pl

    joined = ", ".join(f"coalesce(group_concat({column}), '')" for column in columns)
    texts = store.db.execute(f"SELECT {joined} FROM {source}", parameters).fetchone()
    return pl.DataFrame(
        [
            pl.Series(name, np.fromstring(text, np.int64, sep=","))
            for name, text in zip(columns, texts, strict=True)
        ]
    )


def rows_at(store: Store, table: str, keys: pl.DataFrame) -> pl.DataFrame:
    """The rows that have these values in the numeric columns of an index."""
    found = " AND ".join(f"{name} = json_extract(value, '$[{at}]')" for at, name in enumerate(keys.columns))
    sql = f"SELECT {table}.* FROM json_each(?) CROSS JOIN {table} ON {found}"
    return store.frame(sql, schema(store, table), [json.dumps(keys.rows())])


def delete(store: Store, table: str, keys: pl.DataFrame) -> None:
    condition = " AND ".join(f"{name} = ?" for name in keys.columns)
    store.db.executemany(f"DELETE FROM {table} WHERE {condition}", keys.iter_rows())


def clear(store: Store, table: str) -> None:
    store.db.execute(f"DELETE FROM {table}")


def schema(store: Store, table: str) -> dict[str, Any]:
    import polars as pl

    kinds = {"INTEGER": pl.Int64, "REAL": pl.Float64, "TEXT": pl.String, "BLOB": pl.Binary}
    return {
        name: kinds[kind]
        for name, kind in store.db.execute("SELECT name, type FROM pragma_table_info(?)", (table,))
    }


def replace(store: Store, table: str, rows: pl.DataFrame, present: pl.DataFrame | None = None) -> None:
    """Make a table hold these rows, writing only those that differ, to keep the write lock short.

    Args:
        present: The rows to be replaced, if they are already loaded or are only a part of the table.
    """
    with store.write() as db:
        key = [
            name
            for (name,) in db.execute("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", (table,))
        ]
        present = load(store, table) if present is None else present
        rows = rows.select(present.columns)
        with indexed_afterwards(store, *[table] * (len(rows) > _INSERTED)):
            for before, after in _ranges(key[0], present, rows):
                after = after.cast(before.schema)
                if len(before):
                    delete(store, table, before.join(after, on=key, how="anti").select(key))
                    after = after.join(before, on=before.columns, how="anti", nulls_equal=True)
                insert(store, table, after.sort(key))


def _ranges(column: str, *frames: pl.DataFrame) -> Iterator[list[pl.DataFrame]]:
    """Matching parts of the frames, by rising ranges of a column, small enough to join."""
    ordered = [frame if frame[column].is_sorted() else frame.sort(column) for frame in frames]
    cuts = sorted({cut for frame in ordered for cut in frame[column].gather_every(_COMPARED, _COMPARED)})
    ends = [[0, *(frame[column].search_sorted(cut) for cut in cuts), len(frame)] for frame in ordered]
    for part in range(len(cuts) + 1):
        yield [frame[own[part] : own[part + 1]] for frame, own in zip(ordered, ends, strict=True)]


def insert(store: Store, table: str, rows: pl.DataFrame) -> None:
    """Many rows to a statement, which is twice as fast as one."""
    rows = rows.select(list(schema(store, table)))
    row = f"({', '.join('?' * rows.width)})"
    for batch in rows.iter_slices(100 * _INSERTED):
        values = [None] * (len(batch) * rows.width)
        for position, column in enumerate(batch):
            values[position :: rows.width] = column.to_list()
        for start in range(0, len(values), _INSERTED * rows.width):
            some = values[start : start + _INSERTED * rows.width]
            sql = f"INSERT OR REPLACE INTO {table} VALUES {', '.join([row] * (len(some) // rows.width))}"
            store.db.execute(sql, some)


@contextmanager
def indexed_afterwards(store: Store, *tables: str) -> Iterator[None]:
    """An empty table is filled without its indexes, since sorting once beats inserting at random."""
    sql = "SELECT name, sql FROM sqlite_master WHERE type = 'index' AND tbl_name = ? AND sql IS NOT NULL"
    indexes = [
        index
        for table in tables
        for index in store.db.execute(f"{sql} AND NOT EXISTS (SELECT 1 FROM {table})", [table]).fetchall()
    ]
    for name, _ in indexes:
        store.db.execute(f"DROP INDEX {name}")
    yield
    store.create_indexes(sql for _, sql in indexes)
