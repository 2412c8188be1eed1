"""Yes and no, as people type them into a sheet."""

from __future__ import annotations

from collections.abc import Sequence

import polars as pl

from newsgraph.errors import NewsgraphError
from newsgraph.tables.columns import find_column

ANSWER_COLUMNS = ("same", "answer", "label", "match", "is_match")

_YES = "1|y|yes|true|t|same|match|✓|✔|✅|wahr|vrai|verdadero|ja|oui|si|sí"
_NO = "0|n|no|false|f|different|not same|not the same|no match|non match|✗|✘|❌|falsch|faux|falso|nein|non"
_NEITHER = "|-|?|??|unsure|not sure|skip|maybe|unknown|don't know|n/a|na|nan|null"
_ANSWERS: dict[str, bool | None] = {
    word: answer
    for words, answer in [(_YES, True), (_NO, False), (_NEITHER, None)]
    for word in words.split("|")
}
"""A spreadsheet saves TRUE and FALSE in its own language. An x is a tick to some and a cross to others."""


def parse_answers(column: pl.Series) -> pl.Series:
    """A column of text as true, false, or null for no answer. Anything else is an error, not a guess."""
    plain = (
        column.str.normalize("NFKC")
        .str.to_lowercase()
        .str.replace_all(r"\b[\s_-]+\b", " ")
        .str.replace("’", "'")
        .str.strip_chars_end(" .!\ufe0f")
        .str.replace(r"^([01])(?:[.,]0*)?(?:e\+0+)?$", "${1}")
    )
    if len(odd := column.filter(~plain.is_in(list(_ANSWERS)))):
        raise NewsgraphError(
            f"{odd[0][:60]!r} under {column.name!r} is no answer. Write yes or no (1 or 0), or nothing."
        )
    return plain.replace_strict(_ANSWERS, return_dtype=pl.Boolean)


def answered_rows(sheet: pl.DataFrame, keys: Sequence[str], optional: Sequence[str] = ()) -> pl.DataFrame:
    """The rows of a sheet that have an answer: their ``keys``, any ``optional`` columns, and ``same``.

    Raises:
        NewsgraphError: A column is missing, or an answer would be lost or is contradicted.
    """
    found = {name: find_column(sheet, name) for name in (*keys, *optional)}
    found["same"] = answer = find_column(sheet, *ANSWER_COLUMNS)
    if answer is None or not all(found[key] for key in keys):
        missing = next(name for name in (*keys, "same") if found[name] is None)
        raise NewsgraphError(f"There is no column {missing}, only: {', '.join(sheet.columns[:30])}.")
    rows = pl.DataFrame({name: sheet[own] for name, own in found.items() if own})
    rows = rows.with_columns(
        *(pl.lit(None, pl.String).alias(name) for name in optional if not found[name]),
        same=parse_answers(sheet[answer]),
    ).drop_nulls("same")
    for other in sheet.drop(answer) if rows.is_empty() else ():
        words = other.drop_nulls().str.to_lowercase()
        # A column like "member (left)" shows a record, and may well say yes.
        if " (" not in other.name and len(words) and words.is_in(["yes", "no", "y", "n"]).all():
            raise NewsgraphError(f"The answers are under {other.name!r}. Move them under {answer!r}.")
    for key in keys:
        if (lacking := rows.filter(pl.col(key).is_null())).height:
            rest = ", ".join(filter(None, lacking.select(keys).row(0))) or "nothing"
            raise NewsgraphError(f"An answered row has no {key}, only {rest[:200]!r}.")
    rows = rows.select(*keys, *optional, "same").unique(maintain_order=True)
    if (clash := rows.filter(pl.len().over(*keys, *optional) > 1)).height:
        raise NewsgraphError(f"The answers say both yes and no to {clash[0, 0]!r} and {clash[0, 1]!r}.")
    return rows
