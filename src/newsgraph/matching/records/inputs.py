"""Tables and labels, read and checked."""

from __future__ import annotations

import os
from typing import NamedTuple

import numpy as np
import polars as pl

from newsgraph.errors import NewsgraphError
from newsgraph.matching.records.fields import Bools, Ints
from newsgraph.tables import TableSource, find_column, read_table
from newsgraph.tables.answers import parse_answers


class Table(NamedTuple):
    """A table's ids, and its other columns."""

    name: str
    ids: pl.Series
    columns: pl.DataFrame

    def rows(self, ids: pl.Series) -> Ints:
        """Where the given ids are."""
        found = ids.replace_strict(self.ids, pl.int_range(len(self.ids), eager=True), default=None)
        if found.has_nulls():
            raise NewsgraphError(
                f"There is no row with the id {ids.filter(found.is_null())[0]!r} in {self.name}."
            )
        return found.cast(pl.Int64).to_numpy()

    def column(self, name: str) -> str:
        if (found := find_column(self.columns, name)) is None:
            known = ", ".join(self.columns.columns)
            raise NewsgraphError(f"There is no column {name!r} in {self.name}. Its columns: {known}.")
        return found


class Labels(NamedTuple):
    """Pairs of rows, and whether a person called each the same."""

    a: Ints
    b: Ints
    same: Bools


NO_LABELS = Labels(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0, bool))


def load_table(source: TableSource, id: str | None, unnamed: str = "the table") -> Table:
    """Read a table in which every row has an id of its own."""
    name = str(source) if isinstance(source, str | os.PathLike) else unnamed
    frame = read_table(source)
    # Polars would take these headers for patterns.
    frame.columns = [f"{c} " if c == "*" or (c[0], c[-1]) == ("^", "$") else c for c in frame.columns]
    column = find_column(frame, id) if id else find_column(frame, "id", "unique_id", "record_id", "rec_id")
    if column is None:
        raise NewsgraphError(
            f"There is no {id or 'id'!r} column in {name}. Add one, or name it with --id. "
            f"Its columns: {', '.join(frame.columns) or 'none'}."
        )
    ids = frame[column]
    if ids.has_nulls():
        raise NewsgraphError(
            f"Row {ids.is_null().arg_true()[0] + 1} of {name} has no id in column {column!r}."
        )
    if ids.n_unique() < len(ids):
        repeated = ids.filter(ids.is_duplicated())[0]
        first, second = (ids == repeated).arg_true()[:2] + 1
        raise NewsgraphError(f"The id {repeated!r} is repeated in {name}, in rows {first} and {second}.")
    if frame.is_empty():
        raise NewsgraphError(f"There are no rows in {name}.")
    if frame.width == 1:
        raise NewsgraphError(f"There is nothing to compare in {name}: its only column is {column!r}.")
    return Table(name, ids, frame.drop(column))


def read_answers(source: TableSource, keys: tuple[str, str] = ("left_id", "right_id")) -> pl.DataFrame:
    """``left_id, right_id, same`` for a sheet's answered rows. A bare list of pairs is of matches."""
    sheet = read_table(source)
    left, right = (find_column(sheet, key) for key in keys)
    if left is None or right is None:
        raise NewsgraphError(
            f"Labels need the columns {' and '.join(keys)}, not: {', '.join(sheet.columns)}."
        )
    answer = find_column(sheet, "same", "answer", "label", "match", "is_match")
    if answer is None and (others := set(sheet.columns) - {left, right, "probability"}):
        raise NewsgraphError(f"The labels have no column `same` for the answers, but have {min(others)!r}.")
    same = parse_answers(sheet[answer]) if answer else pl.lit(True)
    answers = sheet.select(left_id=left, right_id=right, same=same).drop_nulls().unique()
    if (clash := answers.filter(pl.len().over("left_id", "right_id") > 1)).height:
        raise NewsgraphError(f"The labels say both yes and no to {clash[0, 0]!r} and {clash[0, 1]!r}.")
    return answers.sort("left_id", "right_id")


def load_labels(source: TableSource | None, left: Table, right: Table) -> Labels:
    if source is None:
        return NO_LABELS
    answers = read_answers(source)
    return Labels(left.rows(answers["left_id"]), right.rows(answers["right_id"]), answers["same"].to_numpy())
