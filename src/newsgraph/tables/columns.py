"""Finding a table's header, and a column in it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Any

HEADER_ROWS = 50
"""How many rows from the top are looked at to find the header."""


def column_key(name: object) -> str:
    """What "Last Name", "last_name" and "lastName" have in common."""
    return re.sub(r"[\W_]+", "", str(name).casefold())


def find_column(frame_or_names: Any, *usual_names: str) -> str | None:
    """The table's own spelling of the first of ``usual_names`` that it has, whatever the case or spacing."""
    names: list[str] = list(getattr(frame_or_names, "columns", frame_or_names))
    by_key = {column_key(name): name for name in reversed(names)}
    for usual in usual_names:
        if usual in names:
            return usual
        if (key := column_key(usual)) in by_key:
            return by_key[key]
    return None


def find_header(rows: Sequence[Sequence[str]]) -> int:
    """The position of the header among a table's first rows, below any title or export details.

    A row is passed over only if it is far narrower than the table, since taking a row of data for the
    header would lose it silently.
    """
    filled = [{column for column, cell in enumerate(row) if cell.strip()} for row in rows]
    occupied = [position for position, columns in enumerate(filled) if columns]
    for rank, position in enumerate(occupied[:-1]):
        below = [filled[later] for later in occupied[rank + 1 :]]
        width = sorted(map(len, below))[len(below) * 3 // 4]
        labels = len({rows[position][column].strip() for column in filled[position]})
        set_apart = not all(filled[position : occupied[min(rank + 6, len(occupied) - 1)]])
        unnamed_index = filled[position] == set(range(1, width))
        narrow = labels < width and labels <= max(2, width // 2) and not unnamed_index
        if not (narrow and (set_apart or width > labels + 1)):
            return position
    return occupied[-1] if occupied else 0


def name_columns(header: Iterable[str]) -> list[str]:
    """Distinct names for a header's cells: the third is ``column_3`` if blank, and a repeat gets ``_3``."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = cell.strip() or f"column_{number}"
        while name in names:
            name += f"_{number}"
        names[name] = None
    return list(names)
