"""Opening a store, and its transactions."""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from newsgraph.errors import StoreError
from newsgraph.paths import user_path
from newsgraph.store import checkpoints, migrations, packing
from newsgraph.store.migrations import moving, scrubbing

if TYPE_CHECKING:
    import polars as pl

    from newsgraph.store.secrets import Secrets

BUSY_SECONDS = 300
"""How long a writer waits for another. The first build of a large archive is the longest write."""

OLDEST_SQLITE = (3, 35, 0)
"""For ``RETURNING``, and ``ON CONFLICT DO UPDATE`` without a target."""

NOW = "strftime('%Y-%m-%dT%H:%M:%SZ', 'now')"
"""SQL for the present moment, spelled as the store spells every time."""

AMONG = "IN (SELECT value FROM json_each(?))"
"""Tests a column against a list of any length, passed as :func:`listed`."""


def listed(values: Iterable[Any]) -> str:
    """The parameter for :data:`AMONG`, from texts or whole numbers in a list, an array or a series."""
    return json.dumps(values.to_list() if hasattr(values, "to_list") else list(values), default=int)


def as_frame(rows: Sequence[tuple[Any, ...]], schema: Mapping[str, Any]) -> pl.DataFrame:
    """Rows from SQLite. Polars takes them several times as fast by the column."""
    import polars as pl

    return pl.DataFrame(list(zip(*rows, strict=True)) or None, schema, orient="col", strict=False)


class Store:
    """One connection to a store. Each thread and process opens its own."""

    def __init__(self, path: str | os.PathLike[str], *, readonly: bool = False, create: bool = True) -> None:
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise StoreError(
                f"newsgraph needs SQLite {'.'.join(map(str, OLDEST_SQLITE))} or later, and this Python has "
                f"{sqlite3.sqlite_version}. Use a newer Python, such as one from python.org, uv or conda."
            )
        self.path = user_path(path).absolute()
        self._is_foreign = self.path.is_file() and _is_idle_and_foreign(self.path.resolve())
        self.readonly = readonly = readonly or self._is_foreign
        self._is_copy = False
        self._last_steps: list[tuple[str, Sequence[Any]]] = []
        self._log = Path(f"{self.path.resolve()}-wal")
        if (readonly or not create) and not (self.path.exists() and self.path.stat().st_size):
            raise StoreError(
                f"There is no store at {self.path}. `newsgraph import` or `newsgraph feeds add` makes one."
            )
        self._unlocked_at = self._stamp() if self._is_foreign else None
        mode = "ro&immutable=1" if self._unlocked_at else "ro" if readonly else "rwc"
        with self._explained():
            self.db = sqlite3.connect(
                f"{self.path.as_uri()}?mode={mode}", uri=True, timeout=BUSY_SECONDS, isolation_level=None
            )
            try:
                self._prepare()
            except BaseException:
                self.db.close()
                raise

    def _prepare(self) -> None:
        """Refuse a foreign or newer file before anything is written, and bring ours up to date."""
        packing.add_functions(self.db)
        behind = migrations.is_behind(self.db, self.path) or moving.is_due(self.db)
        if behind and self.path.stat().st_size and (self.readonly or not _may_write(self.path.resolve())):
            self._read_an_upgraded_copy()
        elif not self.readonly:
            self.db.execute("PRAGMA journal_mode = WAL")
            self.db.execute("PRAGMA synchronous = NORMAL")
            checkpoints.take_over(self.db)
            if behind:
                self._migrate()
                moving.move_texts(self.write, self.path)
            self.db.execute("PRAGMA foreign_keys = ON")
            if _may_write(self.path.resolve()):
                self._scrub_rows()
                self.scrub()
        if not moving.is_due(self.db):
            packing.add_view(self.db)

    def _read_an_upgraded_copy(self) -> None:
        """The copy is a nameless temporary file, which goes with the connection."""
        with closing(self.db) as original, self._explained():
            self.db = sqlite3.connect("", isolation_level=None)
            original.backup(self.db)
        self._unlocked_at, self.readonly, self._is_copy = None, False, True
        packing.add_functions(self.db)
        self._migrate()
        if moving.has_begun(self.db):
            moving.move_texts(self.write, self.path)
        self._scrub_rows()
        self.readonly = True

    def _migrate(self) -> None:
        with self.write() as db:
            migrations.migrate(db, self.path)

    def _scrub_rows(self) -> None:
        if scrubbing.next_step(self.db) == "rows":
            with self.write() as db:
                scrubbing.scrub_rows(db, self.secrets)

    def scrub(self) -> None:
        """Clear the file and its log of removed rows, if that is due."""
        with self._explained():
            scrubbing.scrub_file(self.db, self.path)

    def widen_cache(self) -> None:
        """For work that comes back to the same pages. SQLite's default keeps 2 MB of them."""
        self.db.execute("PRAGMA cache_size = -48000")

    def create_indexes(self, statements: Iterable[str]) -> None:
        """SQLite sorts in runs as large as its cache, and a third faster if they fit in the processor's."""
        with self.write() as db:
            for statement in statements:
                usual = self.value("PRAGMA cache_size")
                db.execute("PRAGMA threads = 2")
                db.execute("PRAGMA cache_size = -4000")
                try:
                    db.execute(statement)
                finally:
                    db.execute(f"PRAGMA cache_size = {usual}")

    def close(self) -> None:
        self.db.close()

    @property
    def id(self) -> str:
        """A random name, given once, that tells this store's nodes from another's in Neo4j."""
        return str(self.value("SELECT value FROM meta WHERE name = 'store_id'"))

    @cached_property
    def secrets(self) -> Secrets:
        from newsgraph.store.secrets import Secrets

        return Secrets(None if self._is_copy else self.path)

    def write(self) -> AbstractContextManager[sqlite3.Connection]:
        """A write transaction, undone on any error. Inside another transaction it joins that one."""
        if self.readonly:
            why = ": you may not write there" if self._is_foreign else ""
            raise StoreError(f"{self.path} was opened read-only{why}.")
        return self._transaction("BEGIN IMMEDIATE")

    def at_commit(self, sql: str, parameters: Sequence[Any]) -> None:
        """Put off a statement until the end of the write transaction.

        The full-text index writes out what it holds whenever another statement might need undoing, which is
        many times slower than once for a batch.
        """
        self._last_steps.append((sql, parameters))

    def snapshot(self) -> AbstractContextManager[sqlite3.Connection]:
        """A block whose queries all see the same commit, whatever is written meanwhile."""
        return self._transaction("BEGIN")

    def value(self, sql: str, parameters: Sequence[Any] = ()) -> Any:
        """The first column of the first row, or None if there is no row."""
        with self._explained():
            row = self.db.execute(sql, parameters).fetchone()
        return row and row[0]

    def batches(self, sql: str, parameters: Sequence[Any], size: int) -> Iterator[list[Any]]:
        """A query's rows, some at a time; always at least one batch. SQLite sorts on disk where it must."""
        cursor = self.db.execute(sql, parameters)
        yield cursor.fetchmany(size)
        while rows := cursor.fetchmany(size):
            yield rows

    def frame(self, sql: str, schema: Mapping[str, Any], parameters: Sequence[Any] = ()) -> pl.DataFrame:
        """A query's rows as a frame; ``schema`` names and types its columns in order."""
        import polars as pl

        with self._explained():
            parts = [as_frame(rows, schema) for rows in self.batches(sql, parameters, 20_000)]
        return pl.concat(parts, rechunk=True)

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        if self.db.in_transaction:
            yield self.db
            return
        with self._explained(), self.db:
            self.db.execute(begin)
            self._last_steps = []
            yield self.db
            for step in self._last_steps:
                self.db.execute(*step)
            self._last_steps = []
        if begin != "BEGIN" and not self._is_copy and checkpoints.is_due(self._log):
            checkpoints.checkpoint(self.path)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise  # our own fault, not the user's
        except sqlite3.DatabaseError as error:
            raise StoreError(f"Cannot use the store {self.path}: {self._obstacle() or error}.") from error
        if self._unlocked_at and self._unlocked_at != self._stamp():
            raise StoreError(f"{self.path} was changed by another user while being read. Open it again.")

    def _obstacle(self) -> str | None:
        """The plain cause, where there is one, of an error that SQLite words obscurely."""
        if self.path.is_dir():
            return "it is a folder"
        if not self.path.parent.is_dir():
            return "its folder does not exist"
        if self.path.exists() and not os.access(self.path, os.R_OK):
            return "you may not read it"
        return None if self.readonly or _may_write(self.path.resolve()) else "you may not write there"

    def _stamp(self) -> tuple[int, int]:
        status = self.path.stat()
        return status.st_mtime_ns, status.st_size


def _may_write(path: Path) -> bool:
    return all(os.access(each, os.W_OK) for each in (path, path.parent) if each.exists())


def _is_idle_and_foreign(path: Path) -> bool:
    """Whether a store must be read without locks, and watched for changes instead.

    Readers share their locks through two files beside the store. Someone who may not write there cannot make
    them, and if made by someone who may not write the store, they would shut out its owner.
    """
    return not _may_write(path) and not Path(f"{path}-wal").exists()
