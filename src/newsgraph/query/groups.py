"""The groups that a user's table puts entities in, and who brokers between them."""

from __future__ import annotations

import warnings

import polars as pl

from newsgraph.errors import NewsgraphError
from newsgraph.query import frames
from newsgraph.query.view import View
from newsgraph.store import queries, search
from newsgraph.tables import TableSource, find_column, read_table
from newsgraph.wording import counted

_WHO = ("entity_id", "name", "full_name", "person", "entity", "id")


def read_groups(view: View, source: TableSource, by: str | None, encoding: str | None) -> pl.DataFrame:
    """``entity, group``. A row is found by an id of ours where it has one, or else by its name."""
    view.need_build()
    table = read_table(source, (*_WHO, by or "group"), encoding)
    who = list(dict.fromkeys(filter(None, (find_column(table, name) for name in _WHO))))
    others = [name for name in table.columns if name not in who]
    column = find_column(table, by or "group") or (others[0] if not by and len(others) == 1 else None)
    if not who or column is None:
        wanted = "name or id" if not who else by or "group (or name another with --by)"
        raise NewsgraphError(f"The groups have no column {wanted}, only: {', '.join(table.columns[:30])}.")
    ids = (pl.col(name).str.extract(r"^([a-z]-[0-9a-f]{12})$") for name in who)
    rows = table.select(who=pl.coalesce(*ids, *who), group=column).drop_nulls().unique(maintain_order=True)
    rows = rows.with_columns(pl.col("group").first().over(pl.col("group").str.to_lowercase()))
    keys = {name: _entity(view, name) for name in rows["who"]}
    if lost := [name for name, key in keys.items() if key is None]:
        examples = ", ".join(repr(name[:80]) for name in lost[:5])
        problem = (
            f"{len(lost):,} of {counted(len(keys), 'name')} in the groups fit nobody, or several: {examples}."
        )
        if len(lost) == len(keys):
            raise NewsgraphError(problem)
        warnings.warn(problem, stacklevel=2)
    found = rows.select("group", entity=pl.col("who").replace_strict(keys, return_dtype=pl.Int64))
    found = found.drop_nulls().unique(maintain_order=True)
    if len(twice := found.filter(pl.col("entity").is_duplicated())):
        first = twice.filter(entity=twice[0, "entity"])
        name = queries.labels(view.store, first["entity"])[0, "name"]
        raise NewsgraphError(f"{name!r} is in two groups, {first[0, 'group']!r} and {first[1, 'group']!r}.")
    return found


def _entity(view: View, name: str) -> int | None:
    found = search.find_entities(view.store, name, view.selection.types)
    if len(found) == 1 and len(name.split()) > 1:
        return found[0]
    try:
        return search.one_entity(view.store, name) if found or len(name.split()) == 1 else None
    except NewsgraphError:
        return None


def brokers(view: View, source: TableSource, by: str | None, encoding: str | None) -> pl.DataFrame:
    from newsgraph.graph.brokerage import brokerage

    groups = read_groups(view, source, by, encoding)
    if groups["group"].n_unique() < 2:
        raise NewsgraphError("Brokerage needs people of at least two groups.")
    found = frames.with_label(view, brokerage(view.edges_among(groups["entity"]), groups))
    return found.sort("brokerage", "ties_across", "name", "id", descending=[True, True, False, False])
