"""A person's commonest role in a few words, by which namesakes are told apart."""

from __future__ import annotations

from collections.abc import Collection

import polars as pl

from newsgraph.store import Store, holders, selecting
from newsgraph.store.roles import spelled_out

ORGANISATION_SHARE = 0.1
"""A description names an organisation that is printed with at least this share of its role."""

TIE_SHARE = 0.2
"""Somebody with no role is described by an organisation that this share of their stories ties them to."""


def with_kind(roles: pl.DataFrame) -> pl.DataFrame:
    """Roles spelled out, with the ``kind`` that is the same for "Sen." and "senator"."""
    forms = roles.select(pl.col("role").unique()).with_columns(full=spelled_out(pl.col("role")))
    forms = forms.with_columns(kind=pl.col("full").str.to_lowercase().str.replace_all("-", " ", literal=True))
    return roles.join(forms, on="role").with_columns(role="full").drop("full")


def commonest(roles: pl.DataFrame, by: list[str], column: str, count: pl.Expr | None = None) -> pl.DataFrame:
    """The commonest value of a column in each group, with its ``count``. Ties go by the alphabet."""
    counts = roles.drop_nulls(column).group_by(*by, column).agg(count=pl.len() if count is None else count)
    return counts.sort("count", column, descending=[True, False]).unique(by, keep="first")


def phrase(organisation: str) -> pl.Expr:
    """The columns ``former``, ``role`` and an organisation as "former chairman, Acme"."""
    role = pl.when(pl.col("role") != "").then("role")
    words = pl.concat_str(role, organisation, separator=", ", ignore_nulls=True)
    opening = pl.when(role.is_null()).then(
        pl.when("former").then(pl.lit("formerly of ")).otherwise(pl.lit("of "))
    )
    return opening.when("former").then(pl.lit("former ")).otherwise(pl.lit("")) + words


def describe(store: Store, keys: Collection[int] | None) -> pl.DataFrame:
    """Work out ``entity, description`` for those of some entities, or of all, that have a role."""
    said = with_kind(holders.tally(store, keys))
    rows = pl.col("rows").sum()
    kinds = said.group_by("entity", "kind").agg(
        rows,
        former=2 * (pl.col("rows") * pl.col("former")).sum() > rows,
        placed=(pl.col("rows") * pl.col("organisation_name").is_not_null()).sum(),
    )
    best = kinds.sort(pl.col("kind") == "", -pl.col("rows"), -pl.col("placed"), "kind")
    best = best.unique("entity", keep="first")
    bare = best.filter(kind="")["entity"]
    best = best.join(selecting.stored_units(store, bare), on="entity", how="left")
    best = best.filter((pl.col("rows") >= TIE_SHARE * pl.col("units")).fill_null(True))
    said = said.join(best, on=["entity", "kind"], how="semi")
    best = best.join(commonest(said, ["entity"], "role", rows).drop("count"), on="entity")
    best = best.join(commonest(said, ["entity"], "organisation_name", rows), on="entity", how="left")
    usual = pl.col("count") >= ORGANISATION_SHARE * pl.col("rows")
    best = best.with_columns(pl.when(usual | (pl.col("role") == "")).then("organisation_name"))
    return best.select("entity", description=phrase("organisation_name"))


def with_descriptions(store: Store, entities: pl.DataFrame) -> pl.DataFrame:
    """A frame of entities, with the ``description`` that the results hold for each ``key``."""
    found = holders.descriptions(store, entities["key"])
    return entities.join(found, left_on="key", right_on="entity", how="left", maintain_order="left")
