"""Spreadsheet workbooks."""

from __future__ import annotations

import operator
import warnings
from collections.abc import Collection, Sequence
from typing import NamedTuple

import fastexcel

from newsgraph.deferred import pl
from newsgraph.errors import NewsgraphError
from newsgraph.tables.columns import column_key
from newsgraph.tables.layout import HEADER_ROWS, find_header, has_any, header_names, is_footer
from newsgraph.tables.limits import MAX_WHOLE
from newsgraph.tables.sheet_sizes import check_workbook
from newsgraph.tables.streams import File


class Sheet(NamedTuple):
    place: str
    first: int
    """The number of its first row below the header."""
    rows: pl.DataFrame

    @property
    def size(self) -> int:
        return (self.rows.height + 1) * self.rows.width

    @property
    def names(self) -> dict[str, str]:
        return {column_key(name): name for name in reversed(self.rows.columns)}


def read_workbook(file: File, expected: Collection[str]) -> list[Sheet]:
    """The visible sheets that have an ``expected`` column; failing that, those with the largest's header."""
    content = file.whole(MAX_WHOLE)
    check_workbook(file.name, content)
    sheets = []
    try:
        book = fastexcel.read_excel(content)
        for name in book.sheet_names:
            sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            if sheet.visible == "visible":
                sheets.append(_sheet(f"{file.name}, sheet {name}", sheet.to_polars(), expected))
    except fastexcel.FastExcelError as error:
        cause = str(error).partition("\n")[0]
        raise NewsgraphError(
            f"{file.name}: it is empty, damaged, has a password or is not a workbook ({cause})."
        ) from None
    largest = max(sheets, key=lambda sheet: sheet.size, default=None)
    chosen = [sheet for sheet in sheets if has_any(sheet.rows.columns, expected)] or [
        sheet for sheet in sheets if largest and sheet.names.keys() == largest.names.keys()
    ]
    for each in chosen:
        _check_dates(each)
    return chosen


def one_table(sheets: Sequence[Sheet]) -> pl.DataFrame:
    """The largest sheet joined with those that have the same columns. A warning names any other."""
    if not sheets:
        return pl.DataFrame()
    largest = max(sheets, key=lambda sheet: sheet.size)
    names, parts = largest.names, []
    for sheet in sheets:
        if sheet.names.keys() == names.keys():
            own_names = set(sheet.rows.columns)
            renamed = {own: names[key] for key, own in sheet.names.items() if names[key] not in own_names}
            parts.append(sheet.rows.rename(renamed))
        else:
            warnings.warn(
                f"{sheet.place} was not read: its columns are not those of the largest.", stacklevel=1
            )
    return pl.concat(parts, how="diagonal")


def _sheet(place: str, cells: pl.DataFrame, expected: Collection[str]) -> Sheet:
    cells = pl.DataFrame([column for column in cells if column.null_count() < cells.height])
    if cells.is_empty():
        return Sheet(place, 1, pl.DataFrame())
    top = cells.head(HEADER_ROWS).fill_null("").rows()
    position = find_header(top, expected)
    body = cells.slice(position + 1)
    for row in reversed(body.tail(HEADER_ROWS).fill_null("").rows()):
        if any(map(str.strip, row)) and not is_footer(row, body.width):
            break
        body = body[:-1]
    # A header that comes again is emptied rather than dropped, so that the rows keep their numbers.
    if body.width > 1 and top[position][0] in body[:, 0]:
        again = body.select(
            column.fill_null("") == name for column, name in zip(body, top[position], strict=True)
        )
        body = body.select(pl.when(~again.fold(operator.and_)).then(pl.all()).name.keep())
    body = body.select(pl.all().str.replace(r"^(\d{4}-\d\d-\d\d) 00:00:00$", "$1"))
    body.columns = header_names(place, top[position])
    return Sheet(place, position + 2, body)


def _check_dates(sheet: Sheet) -> None:
    """A spreadsheet set to the other order makes the wrong date of 01/02/2024, and none of 13/02/2024."""
    for column in sheet.rows:
        left = column.filter(column.str.contains(r"^\d\d?[./-]\d\d?[./-](\d\d|\d{4})\b"))
        if left.is_empty() or left.str.contains(r"^(0?\d|1[0-2])[./-](0?\d|1[0-2])[./-]").any():
            continue
        turned = column.filter(column.str.contains(r"^\d{4}-\d\d-\d\d"))
        month, day = turned.str.slice(5, 2), turned.str.slice(8, 2)
        if (day <= "12").all() and (day != month).any():
            raise NewsgraphError(
                f"{sheet.place}: under {column.name!r}, {left[0][:30]!r} is text while "
                f"{turned.filter(day != month)[0][:30]!r} became a date, so the spreadsheet has probably "
                "swapped days and months. Use the file that it was made from or, if the dates are right, "
                "write them all like 2024-01-31."
            )
