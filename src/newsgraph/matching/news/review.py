"""The doubtful pairs, most consequential first, and a reviewer's answers to them."""

from __future__ import annotations

import polars as pl

from newsgraph.errors import NewsgraphError
from newsgraph.matching.news import rulings
from newsgraph.matching.news.explain import examples
from newsgraph.store import Store, building, queries, results
from newsgraph.store.verdicts import Verdict
from newsgraph.tables import TableSource, find_column, read_table
from newsgraph.tables.answers import parse_answers

DOUBTFUL = (0.1, 0.9)


def doubtful_pairs(store: Store, limit: int) -> pl.DataFrame:
    """Ranked by the articles that are likely to be with the wrong entity if nobody looks."""
    with store.snapshot():
        results.require_build(store)
        pairs = building.matches_between(store, *DOUBTFUL)
        merged = pl.col("entity_a") == pl.col("entity_b")
        wrong = pl.when(merged).then(1 - pl.col("probability")).otherwise("probability")
        pairs = (
            pairs.with_columns(merged=merged)
            .sort(-wrong * pl.col("articles"), "name_a", "name_b", "entity_a", "entity_b")
            .filter(
                merged
                | pl.struct(
                    pl.min_horizontal("entity_a", "entity_b").alias("low"),
                    pl.max_horizontal("entity_a", "entity_b"),
                ).is_first_distinct()
            )
            .head(limit)
        )
        labels = queries.labels(store, pl.concat([pairs["entity_a"], pairs["entity_b"]]))
        for side in "ab":
            named = [
                rulings.named(store, *row)
                for row in pairs.select(f"entity_{side}", f"name_{side}").iter_rows()
            ]
            pairs = pairs.with_columns(
                pl.Series(
                    f"snippet_{side}",
                    [examples(store, whom, 1)["sentence"].first() for whom in named],
                    pl.String,
                ),
                pl.col(f"entity_{side}").replace_strict(labels["key"], labels["id"], return_dtype=pl.String),
            )
    rest = ["probability", "merged", "articles", "snippet_a", "snippet_b", "entity_a", "entity_b"]
    return pairs.select("name_a", "name_b", pl.lit(None, pl.String).alias("same"), *rest)


def apply_answers(store: Store, sheet: TableSource, signature: rulings.Signature) -> list[Verdict]:
    """Record a verdict for each row with an answer under ``same``: all of them, or none if a row is bad."""
    table = read_table(sheet)
    wanted = ("name_a", "name_b", "same", "entity_a", "entity_b")
    columns = [find_column(table, name) for name in wanted]
    if None in columns[:3]:
        raise NewsgraphError(
            f"The sheet has no column {wanted[columns.index(None)]}; it has {', '.join(table.columns)}."
        )
    table = table.select(
        (pl.col(column) if column else pl.lit(None)).alias(name)
        for name, column in zip(wanted, columns, strict=True)
    )
    made = []
    with store.write():
        for name_a, name_b, same, id_a, id_b in (
            table.with_columns(same=parse_answers(table["same"])).drop_nulls("same").iter_rows()
        ):
            if not name_a or not name_b:
                raise NewsgraphError(f"The answered row with {name_a or name_b!r} lacks a name.")
            a, b = rulings.identify(store, name_a, id_a), rulings.identify(store, name_b, id_b)
            made.append((rulings.merge if same else rulings.split)(store, a, b, signature))
    return made
