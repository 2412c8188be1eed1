"""Printing to a terminal. Names and titles come from articles, so they are never trusted to be only text."""

from __future__ import annotations

import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import polars as pl

# Control characters start terminal escapes; the others break a line or reverse what follows.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    """One line of text, with what a terminal would obey spelt out, as in ``\\x1b``."""
    one_line = re.sub(r"[\t\r\n]+", " ", text)
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), one_line)


def cell(value: Any) -> str:
    """A value as people like to read it: 12,345 and 0.123, the day of a time, a list with commas."""
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:,.0f}" if 100 <= abs(value) < 1e9 else f"{value:.3g}"
        case datetime():
            return f"{value:%Y-%m-%d}"
        case list() | tuple():
            return ", ".join(map(cell, value))
        case _:
            return harmless(str(value))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[Any]], title: str | None = None) -> None:
    """Print aligned columns, numbers to the right. Nothing is cut short, and a pipe gets a line a row."""
    from rich.cells import cell_len

    rows = list(rows)
    table = [[cell(value) for value in row] for row in (headings, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    numeric = [any(type(row[column]) in (int, float) for row in rows) for column in range(len(headings))]
    if title:
        print(harmless(title))
    for row in table:
        gaps = [" " * (width - cell_len(text)) for text, width in zip(row, widths, strict=True)]
        padded = [
            gap + text if right else text + gap for text, gap, right in zip(row, gaps, numeric, strict=True)
        ]
        start = "".join(f"{text}  " for text in padded[:-1])
        print(_wrapped(start, padded[-1].rstrip(), cell_len(start)).rstrip())


def _wrapped(start: str, last: str, indent: int) -> str:
    """Keep a long last cell in its column on a terminal, or under its row if the column is too narrow."""
    columns = shutil.get_terminal_size().columns
    if not sys.stdout.isatty() or indent + len(last) <= columns:
        return start + last
    if columns - indent < 30:
        start, indent = f"{start.rstrip()}\n    ", 4
    lines = textwrap.wrap(last, max(columns - indent, 30), break_long_words=False, break_on_hyphens=False)
    return start + f"\n{' ' * indent}".join(lines)


def print_frame(frame: pl.DataFrame, title: str | None = None) -> None:
    """:func:`print_table` for a data frame."""
    print_table([name.replace("_", " ") for name in frame.columns], frame.iter_rows(), title)
