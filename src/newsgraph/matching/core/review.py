"""Review sheets: pairs named by two key columns, and a column ``same`` for a person's answer."""

from __future__ import annotations

import os

import polars as pl

from newsgraph.errors import NewsgraphError
from newsgraph.paths import user_path
from newsgraph.tables import TableSource, find_column, read_table, write_table
from newsgraph.tables.answers import ANSWER_COLUMNS, answered_rows
from newsgraph.tables.numbers import as_number

KEYS = ("left_id", "right_id")


def blank_sheet(pairs: pl.DataFrame, keys: tuple[str, str]) -> pl.DataFrame:
    """The keys, an empty ``same``, and then the other columns."""
    return pairs.select(*keys, pl.lit(None, pl.String).alias("same")).hstack(pairs.drop(keys))


def write_review(
    sheet: pl.DataFrame,
    path: str | os.PathLike[str],
    keys: tuple[str, str] = KEYS,
    encoding: str | None = None,
) -> None:
    """Write a review sheet. The rows already answered in the file stay, at its top."""
    if user_path(path).exists():
        old = read_table(path, keys, encoding)
        found = {find_column(old, name): name for name in (*keys, "same")}
        if None in found:
            raise NewsgraphError(f"{path} is not a review sheet, so it is left alone. Name another file.")
        answered = old.rename({str(own): name for own, name in found.items()}).filter(
            pl.col("same").is_not_null()
        )
        # A spreadsheet may have made 7 of the id 007.
        done = set(zip(*(as_number(answered[key]) for key in keys), strict=True))
        asked = zip(*(as_number(sheet[key]) for key in keys), strict=True)
        open_pairs = sheet.filter(pl.Series([pair not in done for pair in asked], dtype=pl.Boolean))
        sheet = pl.concat([answered, open_pairs], how="diagonal_relaxed")
    write_table(sheet, path)


def read_answers(
    source: TableSource, keys: tuple[str, str] = KEYS, encoding: str | None = None
) -> pl.DataFrame:
    """``left_id, right_id, same`` for a sheet's answered rows. A bare list of pairs is of matches."""
    sheet = read_table(source, keys, encoding)
    left, right = (find_column(sheet, key) for key in keys)
    if left is None or right is None:
        raise NewsgraphError(
            f"Labels need the columns {' and '.join(keys)}, not: {', '.join(sheet.columns)}."
        )
    if find_column(sheet, *ANSWER_COLUMNS) is None:
        if others := set(sheet.columns) - {left, right, find_column(sheet, "probability")}:
            raise NewsgraphError(
                f"The labels have no column `same` for the answers, but have {min(others)!r}. "
                "A list of matches has the two ids alone."
            )
        sheet = sheet.drop_nulls([left, right]).with_columns(same=pl.lit("yes"))
    answers = answered_rows(sheet, keys)
    answers.columns = ["left_id", "right_id", "same"]
    return answers.sort("left_id", "right_id")
