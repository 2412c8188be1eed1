"""A reader for each extension, row by row."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import Any

from newsgraph.deferred import pl
from newsgraph.tables.delimited import read_delimited
from newsgraph.tables.json_records import read_json
from newsgraph.tables.parquet import read_parquet
from newsgraph.tables.rows import Grid, Problem, Records
from newsgraph.tables.sheets import read_workbook
from newsgraph.tables.streams import File, explained, format_of

DELIMITED = (".csv", ".tsv", ".tab", ".psv")
JSON = (".jsonl", ".ndjson", ".json")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
PARQUET = (".parquet", ".pq")
TABLES = DELIMITED + JSON + WORKBOOKS + PARQUET


def read_records(file: File, encoding: str, expected: Collection[str] = ()) -> Records:
    """Stream the rows of a file in any of the formats of :data:`TABLES`.

    ``expected`` are names of which the header should have one; they help to find it, and the right sheets.
    """
    kind = format_of(file.name)
    with explained(file.name):
        if kind in JSON:
            yield from read_json(file, encoding)
        elif kind in WORKBOOKS:
            for sheet in read_workbook(file, expected):
                for place, cells in frame_records(f"{sheet.place}, row", sheet.rows, sheet.first):
                    if any(cell and not cell.isspace() for cell in cells.values()):
                        yield place, cells
        elif kind in PARQUET:
            first = 1
            for frame in read_parquet(file):
                yield from frame_records(f"{file.name}, row", frame, first)
                first += frame.height
        else:
            yield from _named(file.name, read_delimited(file, encoding, expected))


def _named(name: str, grid: Grid) -> Records:
    header = None
    for row in grid:
        if isinstance(row, Problem):
            yield row
        elif header is None:
            header = row[1]
        else:
            yield f"{name}, line {row[0]}", dict(zip(header, row[1], strict=True))


def frame_records(label: str, frame: pl.DataFrame, first: int = 1) -> Iterator[tuple[str, dict[str, Any]]]:
    for number, row in enumerate(frame.iter_rows(named=True), first):
        yield f"{label} {number}", row
