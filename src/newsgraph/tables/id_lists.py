"""Lists of article ids, as people keep them."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

from newsgraph.errors import NewsgraphError
from newsgraph.paths import user_path
from newsgraph.tables import formats
from newsgraph.tables.columns import find_column
from newsgraph.tables.frames import cell_text, read_table
from newsgraph.tables.limits import MAX_WHOLE
from newsgraph.tables.streams import UTF8, explained, format_of, unpack

_HEADERS = ("article_id", "id", "article_ids", "ids")


def read_ids(source: str | os.PathLike[str] | Iterable[Any]) -> list[str]:
    """From the ids themselves, a table with a column of them, or a file with one to a line."""
    values: list[Any]
    if isinstance(source, str | os.PathLike):
        values = _from_file(source)
    elif hasattr(source, "columns"):
        values = _from_table(source)
    else:
        values = [row.get(find_column(row, *_HEADERS)) if isinstance(row, Mapping) else row for row in source]
    return [id for value in values if (id := (cell_text(value) or "").strip())]


def _from_file(source: str | os.PathLike[str]) -> list[str]:
    path = user_path(source)
    if format_of(path) in (*formats.JSON, *formats.WORKBOOKS, *formats.PARQUET):
        return _from_table(path)
    lines, encoding = [], UTF8
    for file in unpack(path):
        with explained(file.name):
            content = file.whole(MAX_WHOLE)
            encoding = "utf-16" if content[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else UTF8
        try:
            lines += [line.strip().strip('"') for line in content.decode(encoding).splitlines()]
        except UnicodeError:
            raise NewsgraphError(f"{file.name}: it is not UTF-8 text; save it as UTF-8 or .xlsx.") from None
    first = next(filter(None, lines), "")
    has_header = any(find_column(re.split("[,;\t]", line), *_HEADERS) for line in lines[:10])
    if has_header or (set(first) & set(",;\t") and "://" not in first):
        return _from_table(path, encoding)
    return lines


def _from_table(source: Any, encoding: str | None = None) -> list[str]:
    table = read_table(source, _HEADERS, encoding)
    if column := find_column(table, *_HEADERS):
        return table[column].to_list()
    if table.width > 1:
        raise NewsgraphError(f"There is no column article_id or id, only: {', '.join(table.columns[:30])}.")
    return [*table.columns * isinstance(source, os.PathLike), *table.to_series()]  # a sheet with no header
