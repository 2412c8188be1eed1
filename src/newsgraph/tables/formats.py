"""A reader for each extension, row by row."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import polars as pl

from newsgraph.errors import NewsgraphError
from newsgraph.tables.delimited import read_delimited
from newsgraph.tables.json_records import read_json
from newsgraph.tables.rows import Problem, Records
from newsgraph.tables.sheets import read_workbook
from newsgraph.tables.streams import MAX_WHOLE, File, explained, format_of

DELIMITED = (".csv", ".tsv", ".tab", ".psv")
JSON = (".jsonl", ".ndjson", ".json")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
PARQUET = (".parquet", ".pq")
TABLES = DELIMITED + JSON + WORKBOOKS + PARQUET

_SLICE = 2000


def read_records(file: File, encoding: str) -> Records:
    """Stream the rows of a file in any of the formats of :data:`TABLES`."""
    kind = format_of(file.name)
    with explained(file.name):
        yield from _records(file, kind, encoding)


def _records(file: File, kind: str, encoding: str) -> Records:
    if kind in JSON:
        yield from read_json(file, encoding)
    elif kind in WORKBOOKS:
        for sheet, first, frame in read_workbook(file):
            for place, cells in frame_records(f"{file.name}, sheet {sheet}, row", frame, first):
                if any(cell and not cell.isspace() for cell in cells.values()):
                    yield place, cells
    elif kind in PARQUET:
        with open_parquet(file) as table:
            height, first = table.select(pl.len()).collect().item(), 1
            size = file.path.stat().st_size if file.path else 0
            for frame in table.collect_batches(chunk_size=_SLICE):
                yield from frame_records(f"{file.name}, row", frame, first)
                file.advance(size * frame.height // max(height, 1))
                first += frame.height
    else:
        header = None
        for row in read_delimited(file, encoding):
            if isinstance(row, Problem):
                yield row
            elif header is None:
                header = row[1]
            elif any(map(str.strip, row[1])):
                yield f"{file.name}, line {row[0]}", dict(zip(header, row[1], strict=True))


def frame_records(label: str, frame: pl.DataFrame, first: int = 1) -> Iterator[tuple[str, dict[str, Any]]]:
    for number, row in enumerate(frame.iter_rows(named=True), first):
        yield f"{label} {number}", row


@contextmanager
def open_parquet(file: File) -> Iterator[pl.LazyFrame]:
    try:
        yield pl.scan_parquet(file.path or io.BytesIO(file.whole(MAX_WHOLE)), glob=False)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        cause = str(error).splitlines()[0]
        raise NewsgraphError(f"{file.name}: it is damaged or not Parquet ({cause}).") from None
