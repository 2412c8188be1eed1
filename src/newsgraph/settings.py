"""Settings from a TOML file, overridden by flags or keyword arguments."""

from __future__ import annotations

import os
import re
import tomllib
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin

import msgspec

from newsgraph.errors import NewsgraphError
from newsgraph.paths import user_path

TABLES = ("build", "daemon", "linkage")
MAX_CHARACTERS = 250_000
MAX_DOTS = 100

S = TypeVar("S", bound=msgspec.Struct)


def load_settings(kind: type[S], table: str, path: str | os.PathLike[str] | None, /, **given: Any) -> S:
    """Validate one table of a settings file. Each keyword that is not None outranks the file."""
    values = read_settings(Path(path)).get(table, {}) if path is not None else {}
    values |= {name: value for name, value in given.items() if value is not None}
    if unknown := sorted(values.keys() - set(kind.__struct_fields__)):
        known = ", ".join(sorted(kind.__struct_fields__))
        raise NewsgraphError(f"There is no {table} setting {unknown[0]!r}. The settings are: {known}.")
    for field in msgspec.structs.fields(kind):
        if field.name in values and (choices := _choices(field.type)):
            values[field.name] = word = str(values[field.name]).strip().lower()
            if word not in choices:
                raise NewsgraphError(
                    f"Bad {table} setting: {field.name} is one of {', '.join(choices)}, not {word[:60]!r}."
                )
    try:
        return msgspec.convert(values, kind, strict=False)
    except msgspec.ValidationError as error:
        raise NewsgraphError(f"Bad {table} setting: {str(error).replace('$.', '')}") from None


def _choices(annotation: Any) -> tuple[str, ...]:
    return get_args(annotation) if get_origin(annotation) is Literal else ()


def read_settings(path: Path) -> dict[str, dict[str, Any]]:
    """The tables of a settings file, unvalidated."""
    text = _read(path)
    try:
        tables = tomllib.loads(text)
    except RecursionError:
        raise NewsgraphError(f"{path}: it is nested too deeply.") from None
    except ValueError as error:
        # Spelt out, so that a curly quotation mark or a no-break space shows.
        at = re.search(r"at line (\d+)", str(error))
        line = f": {text.split(chr(10))[int(at[1]) - 1][:100]!a}" if at else ""
        raise NewsgraphError(f"{path}: it is not valid TOML. {error}{line}") from None
    headings = " or ".join(f"[{known}]" for known in TABLES)
    for name, table in tables.items():
        if not isinstance(table, dict):
            raise NewsgraphError(f"{path}: {name!r} must stand under {headings}.")
        if name not in TABLES:
            raise NewsgraphError(f"{path}: there is no heading [{name}]. Settings stand under {headings}.")
    return tables


def _read(path: Path) -> str:
    try:
        with user_path(path).open(encoding="utf-8-sig") as file:
            text = file.read(MAX_CHARACTERS + 1)
    except OSError as error:
        raise NewsgraphError(f"Cannot read the settings in {path}: {error.strerror}.") from None
    except UnicodeError:
        raise NewsgraphError(f"{path}: it is not UTF-8 text; save the file as UTF-8.") from None
    if len(text) > MAX_CHARACTERS:
        raise NewsgraphError(f"{path}: it is longer than the limit of {MAX_CHARACTERS:,} characters.")
    # The parser's time and memory grow with the square of the parts of a dotted key.
    if any(line.count(".") > MAX_DOTS for line in text.split("\n") if not line.lstrip().startswith("#")):
        raise NewsgraphError(f"{path}: it is nested too deeply, with more than {MAX_DOTS} dots on a line.")
    return text
