"""Scoring a filled-in audit sheet."""

from __future__ import annotations

import re
import warnings
from dataclasses import dataclass

import polars as pl

from newsgraph.errors import NewsgraphError
from newsgraph.eval.metrics import wilson
from newsgraph.tables import TableSource, find_column, read_table
from newsgraph.tables.answers import parse_answers
from newsgraph.tables.numbers import parse_counts

KINDS = {"entity": "entities", "merge": "merges of two names", "edge": "ties"}
_COLUMNS = ("kind", "correct", "name_a", "name_b", "entity_a", "entity_b", "population")


@dataclass(frozen=True)
class Audit:
    """The score of an audit sheet."""

    table: pl.DataFrame
    """``kind, population, drawn, answered, correct, precision, low, high``, with 95% Wilson intervals."""
    errors: pl.DataFrame
    """``kind, name_a, name_b, entity_a, entity_b``, and the ``verdict`` that mends it, where one does."""
    methods: str
    """A paragraph for a paper: the corpus, the settings, the sample and its result."""


def score(source: TableSource, encoding: str | None) -> Audit:
    sheet = read_table(source, _COLUMNS, encoding)
    found = {name: find_column(sheet, name) for name in _COLUMNS}
    if missing := [name for name, own in found.items() if own is None]:
        raise NewsgraphError(
            f"This is no audit sheet: it has no column {missing[0]}. `newsgraph audit -o` draws one."
        )
    rows = sheet.select(**{name: str(own) for name, own in found.items()})
    mixed = pl.col("correct").str.to_lowercase().eq_missing("mixed")
    rows = rows.with_columns(
        pl.col("kind").str.to_lowercase(),
        mixed=mixed,
        correct=pl.when(mixed).then(pl.lit("no")).otherwise("correct"),
    )
    rows = rows.with_columns(
        parse_answers(rows["correct"]),
        parse_counts(rows["population"]).cast(pl.Int64, strict=False),
    )
    rows = rows.filter(pl.col("kind").is_not_null() | pl.col("correct").is_not_null())
    if len(odd := rows.filter(~pl.col("kind").is_in(list(KINDS)).fill_null(False))):
        raise NewsgraphError(f"A row's kind is {odd[0, 'kind']!r}, and not one of {', '.join(KINDS)}.")
    subject = ["kind", "name_a", "name_b", "entity_a", "entity_b"]
    rows = rows.sort(pl.col("correct").is_null(), maintain_order=True).unique(
        [*subject, "correct"], keep="first", maintain_order=True
    )
    rows = rows.filter(pl.col("correct").is_not_null() | pl.struct(subject).is_first_distinct())
    if len(clash := rows.filter(pl.struct(subject).is_duplicated())):
        raise NewsgraphError(
            f"The answers say both yes and no to the {clash[0, 'kind']} of {clash[0, 'name_a']!r}."
        )
    if not rows["correct"].count():
        raise NewsgraphError("The sheet has no answers. Put yes or no under `correct`.")

    table = rows.group_by("kind").agg(
        pl.max("population"),
        drawn=pl.len(),
        answered=pl.col("correct").count(),
        correct=pl.col("correct").sum(),
    )
    table = table.sort(pl.col("kind").cast(pl.Enum(list(KINDS))))
    shares = [
        (hits / n, *wilson(hits, n)) if n else (None, None, None)
        for hits, n in table["correct", "answered"].rows()
    ]
    table = table.hstack(
        pl.DataFrame(shares, dict.fromkeys(["precision", "low", "high"], pl.Float64), orient="row")
    )
    verdict = (
        pl.when(kind="merge")
        .then(pl.lit("split"))
        .when(~pl.col("mixed"), kind="entity")
        .then(pl.lit("ignore"))
    )
    errors = rows.filter(~pl.col("correct")).select(*subject, verdict=verdict)
    return Audit(table, errors, " ".join([*_method(sheet), *_results(table)]))


def _method(sheet: pl.DataFrame) -> list[str]:
    column = find_column(sheet, "method")
    written = (
        list(dict.fromkeys(re.sub(r"\s+", " ", text) for text in sheet[column].drop_nulls()))
        if column
        else []
    )
    if len(written) > 1:
        raise NewsgraphError("The sheet has rows from different samples. Score each by itself.")
    if not written:
        warnings.warn(
            "The sheet has lost its column `method`, so the paragraph gives only the result.", stacklevel=4
        )
    return written


def _results(table: pl.DataFrame) -> list[str]:
    sentences = []
    for kind, population, drawn, answered, correct, precision, low, high in table.rows():
        if answered:
            among = f"Of {population:,} {KINDS[kind]}" if population else f"Of the {KINDS[kind]}"
            judged = f"we judged {answered:,}" + f" of the {drawn:,} drawn" * (answered < drawn)
            sentences.append(
                f"{among} {judged}, and found {correct:,} correct "
                f"(precision {precision:.2f}, 95% interval {low:.2f} to {high:.2f})."
            )
    return [*sentences, "The intervals are Wilson's. The check does not measure what was missed."]
