"""Spreadsheet workbooks."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Iterator

import fastexcel
import polars as pl

from newsgraph.errors import NewsgraphError
from newsgraph.tables.columns import HEADER_ROWS, find_header, name_columns
from newsgraph.tables.streams import MAX_WHOLE, File, check_expansion

MAX_CELLS = 50_000_000
"""The largest rectangle of a sheet, empty cells included: the reader allocates all of it."""


def read_workbook(file: File) -> Iterator[tuple[str, int, pl.DataFrame]]:
    """The largest sheet and any with the same header: its name, its first row's number, and its rows."""
    content = file.whole(MAX_WHOLE)
    try:
        if zipfile.is_zipfile(io.BytesIO(content)):
            _check_size(file.name, content)
        book = fastexcel.read_excel(content)
        sheets = [
            (name, *_table(book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()))
            for name in book.sheet_names
        ]
    except fastexcel.FastExcelError as error:
        cause = str(error).splitlines()[0]
        raise NewsgraphError(f"{file.name}: it is empty, damaged or not a workbook ({cause}).") from None
    largest = max((frame for *_, frame in sheets), key=lambda frame: (frame.height + 1) * frame.width)
    return (sheet for sheet in sheets if sheet[2].columns == largest.columns)


def _table(cells: pl.DataFrame) -> tuple[int, pl.DataFrame]:
    cells = cells.select(column for column in cells if column.null_count() < cells.height)
    if cells.is_empty():
        return 1, pl.DataFrame()
    top = cells.head(HEADER_ROWS).fill_null("").rows()
    position = find_header(top)
    body = cells.slice(position + 1).select(pl.all().str.replace(r"^(\d{4}-\d\d-\d\d) 00:00:00$", "$1"))
    body.columns = name_columns(top[position])
    return position + 2, body


def _check_size(name: str, content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        check_expansion(name, len(content), unpacked)
        if unpacked > MAX_WHOLE:
            raise NewsgraphError(f"{name}: it unpacks to more than the limit of {MAX_WHOLE // 2**20} MB.")
        for member in archive.namelist():
            if not member.startswith("xl/worksheets/"):
                continue
            rows = columns = 0
            with archive.open(member) as sheet:
                while block := sheet.read(2**22):
                    if cells := re.findall(rb' r="([A-Z]{1,3})(\d{1,9})"', block):
                        rows = max(rows, int(cells[-1][1]))
                        columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
            if rows * columns > MAX_CELLS:
                raise NewsgraphError(
                    f"{name}: a sheet spans {rows:,} rows by {columns:,} columns, over the limit of "
                    f"{MAX_CELLS:,} cells. Delete stray far-off cells, or save it as CSV."
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
