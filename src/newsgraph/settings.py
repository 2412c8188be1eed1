"""Settings from a TOML file, overridden by flags or keyword arguments."""

from __future__ import annotations

import os
import tomllib
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from newsgraph.errors import NewsgraphError

TABLES = ("build", "daemon", "linkage")

S = TypeVar("S", bound=msgspec.Struct)


def load_settings(kind: type[S], table: str, path: str | os.PathLike[str] | None, /, **given: Any) -> S:
    """Validate one table of a settings file. Each keyword that is not None outranks the file."""
    values = read_settings(Path(path)).get(table, {}) if path is not None else {}
    values |= {name: value for name, value in given.items() if value is not None}
    if unknown := sorted(values.keys() - set(kind.__struct_fields__)):
        known = ", ".join(sorted(kind.__struct_fields__))
        raise NewsgraphError(f"There is no {table} setting {unknown[0]!r}. The settings are: {known}.")
    try:
        return msgspec.convert(values, kind, strict=False)
    except msgspec.ValidationError as error:
        raise NewsgraphError(f"Bad {table} setting: {str(error).replace('$.', '')}") from None


def read_settings(path: Path) -> dict[str, dict[str, Any]]:
    """The tables of a settings file, unvalidated."""
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        raise NewsgraphError(f"Cannot read the settings in {path}: {error}") from None
    for name, table in tables.items():
        if name not in TABLES or not isinstance(table, dict):
            headings = " or ".join(f"[{known}]" for known in TABLES)
            raise NewsgraphError(f"{path}: {name!r} must stand under {headings}.")
    return tables
