"""Whole numbers, as spreadsheets and data frames save them."""

from __future__ import annotations

import polars as pl

_GROUPED = r"^[1-9]\d{0,2}(?:[.,'’ ]\d{3})+$"


def as_number(ids: pl.Series) -> pl.Series:
    """Ids as a spreadsheet saves them, less what they have lost or gained in it."""
    return ids.str.replace(r"^0*(\d+?)(?:[.,]0+)?$", "${1}")


def parse_counts(column: pl.Series) -> pl.Series:
    """Floats from 1200, 1200.0, 1.2E+03, 1,200 or 1.200; null for anything else.

    A mark before three digits groups thousands, unless the column has other fractions with that mark.
    """
    text = column.str.normalize("NFKC")
    grouped = text.str.contains(_GROUPED)
    fractions = text.filter(~grouped).str.extract(r"^\d+([.,])\d*[1-9]\d*$").drop_nulls().unique()
    text = text.str.replace_all(f"[ '’{''.join(set('.,') - set(fractions))}]", "").zip_with(grouped, text)
    numbers = text.str.replace_all(r",(\d{3}[,.])", "$1").str.replace(",", ".").cast(pl.Float64, strict=False)
    return numbers.set(~numbers.is_finite(), None)
