"""A whole table as a frame of text."""

from __future__ import annotations

import json
import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import date, datetime, time
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from newsgraph.deferred import pl
from newsgraph.errors import NewsgraphError
from newsgraph.paths import user_path
from newsgraph.tables import formats, wikidata
from newsgraph.tables.columns import name_columns
from newsgraph.tables.delimited import read_delimited
from newsgraph.tables.json_records import read_json
from newsgraph.tables.limits import TOO_DEEP, check_shape
from newsgraph.tables.parquet import read_parquet
from newsgraph.tables.rows import Problem, encodable
from newsgraph.tables.sheets import one_table, read_workbook
from newsgraph.tables.streams import File, codec, explained, format_of, unpack

TableSource: TypeAlias = "str | os.PathLike[str] | pl.DataFrame | pl.LazyFrame | Iterable[Mapping[str, Any]]"
"""A path, a Polars or pandas frame, or rows."""

T = TypeVar("T")

_BATCH = 20_000
_NO_TABLE = "A table is a path, a data frame, or rows that are dictionaries."


def read_table(
    source: TableSource, expected: Collection[str] = (), encoding: str | None = None
) -> pl.DataFrame:
    """Read a table with every column as text, so that "007" and the surname "Null" survive.

    Spaces around a value, empty rows, a title above the header and a total below the rows are dropped. An
    empty cell is null. ``expected`` are names of which the header should have one: they tell it from a row
    of group names above it, and the right sheet of a workbook from the others. ``encoding`` is that of a
    text file, if it is not UTF-8.

    Raises:
        NewsgraphError: The file cannot be read, or a row is malformed; the message names the line.
    """
    parts = list(read_batches(source, expected, encoding))
    table = pl.concat(parts, how="diagonal", rechunk=True) if parts else pl.DataFrame()
    names = table.columns
    while len(names) > 1 and names[-1] == f"column_{len(names)}" and not table[names[-1]].count():
        names.pop()  # a separator ended each line
    return table[:, : len(names)] if names else table


def read_batches(
    source: TableSource, expected: Collection[str] = (), encoding: str | None = None
) -> Iterator[pl.DataFrame]:
    """:func:`read_table`, some rows at a time. Batches of records may differ in their columns."""
    frames: Iterable[pl.DataFrame]
    if isinstance(source, str | os.PathLike):
        frames = _from_path(user_path(source), expected, codec(encoding))
    elif isinstance(source, pl.DataFrame | pl.LazyFrame):
        frames = [_as_text(source.lazy().collect())]
    elif isinstance(source, Iterable):
        frames = _from_rows("the table", python_rows(source))
    else:
        raise NewsgraphError(_NO_TABLE)
    trimmed = pl.all().str.strip_chars()
    for frame in frames:
        if frame.width:
            frame.columns = name_columns(frame.columns)
            tidy = frame.select(pl.when(trimmed != "").then(trimmed).name.keep())
            yield tidy.filter(pl.any_horizontal(pl.all().is_not_null()))


def python_rows(source: Any) -> Iterator[Any]:
    """The rows of a pandas frame, with a named index as a column and None for its gaps; or any rows."""
    if not hasattr(source, "iloc"):
        yield from source
        return
    if any(name is not None and name not in source.columns for name in source.index.names):
        source = source.reset_index()
    names = name_columns(map(str, source.columns))
    for start in range(0, len(source), _BATCH):
        part = source.iloc[start : start + _BATCH]
        for values in part.astype(object).where(part.notna(), None).itertuples(index=False, name=None):
            yield dict(zip(names, values, strict=True))


def cell_text(value: Any) -> str | None:
    """A value as a person would type it: 7.0 is "7", and NaN is nothing."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return None if value != value else str(value).removesuffix(".0")
    if isinstance(value, date):
        whole_day = isinstance(value, datetime) and value == value and value.timetz() == time()
        return None if value != value else value.isoformat()[: 10 if whole_day else None]
    if isinstance(value, list | tuple | dict):
        try:
            return json.dumps(value, ensure_ascii=False, default=str) if value else None
        except RecursionError:
            raise NewsgraphError(f"A cell cannot be read: {TOO_DEEP}.") from None
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _from_path(path: Path, expected: Collection[str], encoding: str) -> Iterator[pl.DataFrame]:
    width = 0
    for number, file in enumerate(unpack(path)):
        if number:
            raise NewsgraphError(f"{path} holds several files; unpack it and name the one to read.")
        with explained(file.name):
            for frame in _from_file(file, expected, encoding):
                width += frame.width
                yield frame
    if not width:
        raise NewsgraphError(f"{path} is empty.")


def _from_file(file: File, expected: Collection[str], encoding: str) -> Iterator[pl.DataFrame]:
    kind = format_of(file.name)
    if kind in formats.JSON and wikidata.holds_entities(file):
        yield from _from_rows(file.name, wikidata.read_people(file))
    elif kind in formats.JSON:
        records = (wikidata.plain_result(row) for _, row in _raising(read_json(file, encoding)))
        yield from _from_rows(file.name, records)
    elif kind in formats.WORKBOOKS:
        yield one_table(read_workbook(file, expected))
    elif kind in formats.PARQUET:
        yield from map(_as_text, _joined(read_parquet(file)))
    elif kind in (*formats.DELIMITED, ".txt", ""):
        rows = (cells for _, cells in _raising(read_delimited(file, encoding, expected)))
        schema = dict.fromkeys(next(rows, []), pl.String)
        # Small batches die young, before the garbage collector has walked them again and again.
        batches = chain([[]], iter(lambda: list(islice(rows, 500)), []))
        yield from _joined(pl.DataFrame(batch, schema=schema, orient="row") for batch in batches)
    else:
        known = ", ".join(formats.TABLES)
        raise NewsgraphError(f"{file.name}: {kind} is not a known kind of table. The kinds are {known}.")


def _joined(frames: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    while some := list(islice(frames, 100)):
        yield pl.concat(some, rechunk=True)


def _raising(rows: Iterable[T | Problem]) -> Iterator[T]:
    for row in rows:
        if isinstance(row, Problem):
            raise NewsgraphError(f"{row}.")
        yield row


def _from_rows(table: str, rows: Iterator[Any]) -> Iterator[pl.DataFrame]:
    every_name: set[Any] = set()
    height = given = 0
    while batch := list(islice(rows, _BATCH)):
        if not all(isinstance(row, Mapping) for row in batch):
            raise NewsgraphError(_NO_TABLE)
        names = dict.fromkeys(name for row in batch for name in row)
        every_name.update(names)
        height, given = height + len(batch), given + sum(map(len, batch))
        check_shape(table, height, len(every_name), given)
        columns = {encodable(str(name)): [cell_text(row.get(name)) for row in batch] for name in names}
        columns = {name: [text and encodable(text) for text in texts] for name, texts in columns.items()}
        yield pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String))


def _as_text(frame: pl.DataFrame) -> pl.DataFrame:
    return pl.DataFrame(
        [
            column.cast(pl.String)
            if column.dtype.is_integer() or column.dtype in (pl.String, pl.Date, pl.Categorical, pl.Null)
            else pl.Series(column.name, [cell_text(value) for value in column.to_list()], pl.String)
            for column in frame
        ]
    )
