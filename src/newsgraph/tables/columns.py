"""The names of columns."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any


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


def name_columns(header: Iterable[str]) -> list[str]:
    """Distinct names for a header's cells: the third is ``column_3`` if blank, and a repeat gets ``_3``."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = cell.strip() or f"column_{number}"
        while name in names:
            name += f"_{number}"
        names[name] = None
    return list(names)
