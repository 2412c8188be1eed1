"""Yes and no, as people type them into a sheet."""

from __future__ import annotations

import polars as pl

from newsgraph.errors import NewsgraphError

_ANSWERS: dict[str, bool | None] = {
    **dict.fromkeys(["1", "y", "yes", "true", "t", "same", "match"], True),
    **dict.fromkeys(["0", "n", "no", "false", "f", "different"], False),
    **dict.fromkeys(["", "?", "unsure", "skip", "maybe"], None),
}


def parse_answers(column: pl.Series) -> pl.Series:
    """A column of text as true, false, or null for no answer. Anything else is an error, not a guess."""
    plain = column.str.strip_chars().str.to_lowercase().str.replace(r"^([01])[.,]0*$", "${1}")
    if len(odd := column.filter(~plain.is_in(list(_ANSWERS)))):
        raise NewsgraphError(
            f"{odd[0]!r} under {column.name!r} is no answer. Write yes or no (1 or 0), or nothing."
        )
    return plain.replace_strict(_ANSWERS, return_dtype=pl.Boolean)
