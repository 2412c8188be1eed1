"""Printing to a terminal. Names and titles come from articles, so they are never trusted to be only text."""

from __future__ import annotations

import re
import sys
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
    """Print aligned columns, numbers to the right. A terminal gets them wrapped; a pipe, a line a row."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    rows = list(rows)
    cells = [[cell(value) for value in row] for row in rows]
    table = Table(box=None, pad_edge=False, header_style="bold")
    for number, heading in enumerate(headings):
        numeric = any(type(row[number]) in (int, float) for row in rows)
        short = all(len(row[number]) <= 24 for row in cells)
        table.add_column(
            Text(harmless(heading)), justify="right" if numeric else "left", no_wrap=short, overflow="fold"
        )
    for row in cells:
        table.add_row(*map(Text, row))
    console = Console(width=None if sys.stdout.isatty() else 100_000)
    with console.capture() as captured:
        if title:
            console.print(Text(harmless(title), style="bold"))
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def print_frame(frame: pl.DataFrame, title: str | None = None) -> None:
    """:func:`print_table` for a data frame."""
    print_table([name.replace("_", " ") for name in frame.columns], frame.iter_rows(), title)
