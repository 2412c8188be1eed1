"""Tables and labels, read and checked."""

from __future__ import annotations

import os
import re
import warnings
from typing import NamedTuple

import numpy as np
import polars as pl

from newsgraph.arrays import Bools, Ints
from newsgraph.errors import NewsgraphError
from newsgraph.matching.core.review import read_answers
from newsgraph.tables import TableSource, find_column, read_table
from newsgraph.tables.layout import is_lone_cell
from newsgraph.tables.numbers import as_number

_ID_COLUMNS = ("id", "unique_id", "record_id", "rec_id")


class Table(NamedTuple):
    """A table's ids, and its other columns."""

    name: str
    ids: pl.Series
    columns: pl.DataFrame

    def rows(self, ids: pl.Series) -> Ints:
        """Where the given ids are, even if a spreadsheet has made 7 or 7.0 of 007."""
        found = _positions(ids, self.ids)
        if found.has_nulls():
            numbers = as_number(self.ids)
            found = found.fill_null(_positions(as_number(ids), numbers.set(numbers.is_duplicated(), None)))
        if found.has_nulls():
            absent = ids.filter(found.is_null())[0]
            raise NewsgraphError(f"There is no row with the id {absent!r} in {self.name}.{_rounded(absent)}")
        return found.to_numpy()

    def column(self, name: str) -> str:
        if (found := find_column(self.columns, name)) is None:
            known = ", ".join(self.columns.columns)
            raise NewsgraphError(f"There is no column {name!r} in {self.name}. Its columns: {known}.")
        return found


def _positions(wanted: pl.Series, among: pl.Series) -> pl.Series:
    rows = among.is_not_null().arg_true().cast(pl.Int64)
    return wanted.replace_strict(among.drop_nulls(), rows, default=None, return_dtype=pl.Int64)


def _rounded(id: str | None) -> str:
    if not re.fullmatch(r"\d([.,]\d+)?E\+\d+", id or "", re.IGNORECASE):
        return ""
    return " A spreadsheet has rounded it: keep the file as xlsx, or format the ids as text before saving."


class Labels(NamedTuple):
    """Pairs of rows, and whether a person called each the same."""

    a: Ints
    b: Ints
    same: Bools


NO_LABELS = Labels(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0, bool))


def load_table(
    source: TableSource, id: str | None, unnamed: str = "the table", encoding: str | None = None
) -> Table:
    """Read a table in which every row has an id of its own. With no column of ids, rows are numbered."""
    name = str(source) if isinstance(source, str | os.PathLike) else unnamed
    wanted = (id,) if id else _ID_COLUMNS
    frame = read_table(source, wanted, encoding)
    if frame.is_empty():
        raise NewsgraphError(f"There are no rows in {name}.")
    # Polars would take these headers for patterns.
    frame.columns = [f"{c} " if c == "*" or (c[0], c[-1]) == ("^", "$") else c for c in frame.columns]
    column = find_column(frame, *wanted)
    if column is None:
        has = f"Its columns: {', '.join(frame.columns)}."
        if id:
            raise NewsgraphError(f"There is no {id!r} column in {name}. {has}")
        warnings.warn(
            f"There is no id column in {name}, so its rows are numbered from 1; --id names one. {has}",
            stacklevel=2,
        )
        return Table(name, pl.int_range(1, len(frame) + 1, eager=True).cast(pl.String).alias("id"), frame)
    ids = frame[column]
    if ids.has_nulls():
        row = ids.is_null().arg_true()[0]
        raise NewsgraphError(
            f"Row {row + 1} of {name} has no id in column {column!r}. It holds "
            f"{', '.join(filter(None, frame.row(row)))[:80]!r}; delete it if it is a heading or a note."
        )
    if ids.n_unique() < len(ids):
        repeated = ids.filter(ids.is_duplicated())[0]
        first, second = (ids == repeated).arg_true()[:2] + 1
        raise NewsgraphError(
            f"The id {repeated!r} is repeated in {name}, in rows {first} and {second}.{_rounded(repeated)}"
        )
    if frame.width == 1:
        raise NewsgraphError(f"There is nothing to compare in {name}: its only column is {column!r}.")
    # The reader has dropped the notes that it recognises. Any other could be a record, so the user decides.
    if (
        len(ids) > 1
        and is_lone_cell(frame.row(-1))
        and ids.str.contains(" ").arg_true().to_list() == [len(ids) - 1]
    ):
        raise NewsgraphError(
            f"The last row of {name} holds only {ids[-1][:80]!r}. Delete it if it is a note."
        )
    return Table(name, ids, frame.drop(column))


def load_labels(source: TableSource | None, left: Table, right: Table, encoding: str | None = None) -> Labels:
    if source is None:
        return NO_LABELS
    answers = read_answers(source, encoding=encoding)
    return Labels(left.rows(answers["left_id"]), right.rows(answers["right_id"]), answers["same"].to_numpy())
