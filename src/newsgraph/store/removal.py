"""Taking rows out for good. The tables are found in the schema, so a new one is covered as it is added.

A column named ``article`` holds an article's key, and one whose name starts with ``entity`` an entity's.
"""

from __future__ import annotations

import io
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial

import numpy as np

from newsgraph.deferred import pl
from newsgraph.erasure import Erased
from newsgraph.model.annotations import CHAIN, MENTION
from newsgraph.store import annotated, texts
from newsgraph.store.connection import AMONG, Store, listed
from newsgraph.store.migrations import scrubbing

_MASKED = ("authorities", "builds", "feeds", "gaps", "items", "meta", "origins")
"""Tables whose rows are more than the name in them. In any other, a row that holds the name goes."""
_OWN_STEP = ("articles", "authority_names", "authority_rows", "verdicts")
_EMPTY_LOG = 64 * 1024


def erased(store: Store) -> Erased:
    rows = dict(store.db.execute("SELECT mark, ending FROM erased"))
    key = store.value("SELECT value FROM meta WHERE name = 'removal_key'")
    return Erased(key, frozenset(rows), frozenset(rows.values()) - {None})


def any_removed(store: Store) -> bool:
    return bool(store.value("SELECT value FROM meta WHERE name = 'removals'"))


def note_removal(store: Store) -> None:
    """It counts as a verdict, so that a build which began before it cannot write the name back."""
    store.db.execute("UPDATE meta SET value = value + 1 WHERE name = 'removals'")
    scrubbing.ask_for_scrub(store.db)


def add_erased(store: Store, rows: Mapping[int, int | None]) -> None:
    store.db.executemany("INSERT OR IGNORE INTO erased VALUES (?, ?)", rows.items())


def add_deleted(store: Store, rows: Iterable[tuple[int, int | None, bytes | None]]) -> None:
    store.db.executemany("INSERT INTO deleted VALUES (?, ?, ?)", rows)


def deleted_under(store: Store, marks: Iterable[int]) -> list[tuple[int | None, bytes | None]]:
    """The headline's hash and the sketch of each deleted article that has one of these marks."""
    return store.db.execute(
        f"SELECT headline, sketch FROM deleted WHERE mark {AMONG}", [listed(marks)]
    ).fetchall()


def delete_articles(store: Store, keys: Collection[int]) -> None:
    """The daemon's items stay, without their text, so that it does not fetch them again."""
    db, among = store.db, [listed(keys)]
    for key in sorted(keys):
        texts.remove(store, key)
    db.executemany(
        "UPDATE tallies SET articles = articles - 1 WHERE feed = ? AND origin = ?",
        db.execute(f"SELECT feed, origin FROM origins WHERE article {AMONG}", among).fetchall(),
    )
    db.execute(
        "UPDATE items SET (article, entry, due, poison, revisions) = (NULL, NULL, NULL, NULL, revisions + 1) "
        f"WHERE article {AMONG}",
        among,
    )
    for table, columns in tables(store):
        if "article" in columns and table != "retired_ids":  # an old id still leads to its successor
            db.execute(f"DELETE FROM {table} WHERE article {AMONG}", among)
    db.execute(f"DELETE FROM articles WHERE key {AMONG}", among)


def delete_entities(store: Store, keys: Collection[int]) -> None:
    for table, columns in tables(store):
        for column in columns:
            is_end = column in ("source", "target") and columns[column] == "INTEGER"
            if is_end or (column.startswith("entity") and columns[column] == "INTEGER"):
                store.db.execute(f"DELETE FROM {table} WHERE {column} {AMONG}", [listed(keys)])
    store.db.execute(f"DELETE FROM entities WHERE key {AMONG}", [listed(keys)])


def rows_holding(store: Store, table: str, columns: str, holds: Callable[[str], bool]) -> list[int]:
    """The keys of the rows of a table in which one of some columns passes a test."""
    rows = store.db.execute(f"SELECT key, {columns} FROM {table}")
    return [key for key, *values in rows if any(map(holds, filter(None, values)))]


def sweep(store: Store, holds: Callable[[str], bool], without: Callable[[str], str]) -> None:
    """Take a name out of every column of text."""
    store.db.create_function("holds", 1, holds)
    store.db.create_function("cleared", 1, without)
    for table, columns in tables(store):
        for column, kind in columns.items():
            if kind in ("TEXT", "") and table not in _OWN_STEP:
                action = f"UPDATE {table} SET {column} = cleared({column})" if table in _MASKED else None
                found = f"CASE WHEN typeof({column}) = 'text' THEN holds({column}) END"
                store.db.execute(f"{action or f'DELETE FROM {table}'} WHERE {found}")


def delete_authority_rows(
    store: Store, entities: Collection[int], holds: Callable[[list[str]], bool]
) -> None:
    """From the copies of linked tables: the rows of these entities, and those whose cells pass a test."""
    from newsgraph.model.links import FIELD, RECORD

    def without(ids: set[str], entries: str) -> str:
        """An entry of the index has its row's id second, and one of the sample has nothing else."""
        return RECORD.join(entry for entry in entries.split(RECORD) if entry.split(FIELD)[:2][-1] not in ids)

    db = store.db
    for name, parquet in db.execute("SELECT name, rows FROM authorities").fetchall():
        sql = f"SELECT authority_id FROM links WHERE authority = ? AND outcome = 'link' AND entity {AMONG}"
        ids = {id for (id,) in db.execute(sql, [name, listed(entities)])}
        if parquet:  # as format 1 kept it
            table = pl.read_parquet(parquet)
            kept = [not holds([str(cell) for cell in row if cell]) for row in table.iter_rows()]
            table.filter(pl.Series(kept, dtype=pl.Boolean)).write_parquet(written := io.BytesIO())
            db.execute("UPDATE authorities SET rows = ? WHERE name = ?", (written.getvalue(), name))
        rows = db.execute("SELECT id, cells FROM authority_rows WHERE authority = ?", [name])
        ids |= {id for id, cells in rows if holds([id, *cells.replace(RECORD, FIELD).split(FIELD)])}
        for table_name, column in (("authority_rows", "id"), ("links", "authority_id")):
            db.execute(
                f"DELETE FROM {table_name} WHERE authority = ? AND {column} {AMONG}", [name, listed(ids)]
            )
        db.create_function("others", 1, partial(without, ids))
        if ids:
            db.execute("UPDATE authority_names SET entries = others(entries) WHERE authority = ?", [name])
    db.execute("DELETE FROM authority_names WHERE entries = ''")


def drop_unused_names(store: Store) -> None:
    """Those of the removed mentions, and any that an earlier edit or tagger left behind."""
    unused = annotated.load_names(store)["name"].to_numpy()
    for rows in annotated.scan(store, ["mentions", "chains"]):
        for column, layout in ((1, MENTION), (2, CHAIN)):
            used = np.frombuffer(b"".join(row[column] for row in rows), layout)["name"]
            unused = unused[~pl.Series(unused).is_in(pl.Series(used.copy()).implode()).to_numpy()]
    store.db.execute(f"DELETE FROM names WHERE key {AMONG}", [listed(unused)])


def scrub(store: Store) -> bool:
    """Rewrite the indexes and the file, and empty the log. False if a reader still holds old pages."""
    with store.write() as db:
        scrubbing.ask_for_scrub(db)
    store.scrub()
    log = store.path.resolve().with_name(f"{store.path.resolve().name}-wal")
    if not scrubbing.next_step(store.db) and (not log.exists() or log.stat().st_size < _EMPTY_LOG):
        return True
    with store.write() as db:
        scrubbing.ask_for_scrub(db, "log")
    return False


def tables(store: Store) -> Iterator[tuple[str, dict[str, str]]]:
    """Each table with the types of its columns, but not those in which a full-text index keeps its own."""
    found = dict(store.db.execute("SELECT name, sql FROM sqlite_master WHERE type = 'table'"))
    inner = ("sqlite_", *(f"{name}_" for name, sql in found.items() if "VIRTUAL TABLE" in sql))
    for name, sql in found.items():
        if not name.startswith(inner) and "content = ''" not in sql:
            yield name, dict(store.db.execute("SELECT name, type FROM pragma_table_info(?)", [name]))
