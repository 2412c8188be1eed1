"""An authority file in the store, read only as far as the names in the news lead."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import polars as pl

from newsgraph.matching.core.inputs import Table
from newsgraph.matching.linking import index
from newsgraph.matching.linking.columns import Layout
from newsgraph.model.links import FIELD, RECORD
from newsgraph.tables.numbers import as_number
from newsgraph.tables.wikidata import ITEM


class Source(Protocol):
    def cells(self, ids: Iterable[str]) -> pl.DataFrame: ...
    def scan(self) -> Iterator[pl.DataFrame]: ...
    def entries(self, buckets: Iterable[int]) -> Iterator[str]: ...


@dataclass
class AuthorityFile:
    layout: Layout
    source: Source

    def known(self, ids: Iterable[str]) -> set[str]:
        return set(self.source.cells(ids)["id"])

    def spelt(self, ids: pl.Series, table: str) -> pl.Series:
        """The table's own ids for those on a sheet, even if a spreadsheet has made 7 of 007."""
        known = self.known(ids.drop_nulls())
        ids = ids.zip_with(ids.is_in(list(known)), ids.str.replace(ITEM, "$1"))
        if self.known(ids.drop_nulls()) == set(ids):
            return ids
        wanted = as_number(ids).implode()
        alike = pl.concat(
            rows["id"].filter(as_number(rows["id"]).is_in(wanted)) for rows in self.source.scan()
        )
        return alike[Table(table, alike, pl.DataFrame()).rows(ids)]

    def rows(self, ids: pl.Series) -> pl.DataFrame:
        """The other columns for each id. Where an id had several rows, a cell lists their values."""
        cells = ids.to_frame("id").join(
            self.source.cells(ids.unique()), on="id", how="left", maintain_order="left"
        )
        return self._columns(cells["cells"])

    def scan(self) -> Iterator[pl.DataFrame]:
        """The whole table, with its ids first."""
        for rows in self.source.scan():
            yield self._columns(rows["cells"]).insert_column(0, rows["id"].alias(self.layout.id))

    def entries(self, keys: pl.Series) -> Iterator[pl.DataFrame]:
        """``key, id, others`` for the keys, in chunks that part no key."""
        keys = keys.unique()
        for chunk in self.source.entries(index.buckets(keys).unique()):
            yield index.unpack(chunk).join(keys.to_frame("key"), on="key", how="semi")

    @cached_property
    def sample(self) -> pl.Series:
        """The ids of some rows drawn at random, or of all."""
        return index.unpack("".join(self.source.entries([index.SAMPLE])))["id"].drop_nulls()

    def _columns(self, cells: pl.Series) -> pl.DataFrame:
        columns = [str(at) for at in range(len(self.layout.roles))]
        rows = cells.str.split(RECORD).to_frame("cells").with_row_index("row").explode("cells")
        fields = pl.col("cells").str.split_exact(FIELD, len(columns)).struct.rename_fields([*columns, "rest"])
        rows = rows.select("row", fields).unnest("cells").select("row", pl.col(columns).replace("", None))
        if len(rows) > len(cells):
            merged = pl.col(columns).drop_nulls().unique().sort().str.join("; ")
            rows = (
                rows.group_by("row", maintain_order=True)
                .agg(merged)
                .with_columns(pl.col(columns).replace("", None))
            )
        rows = rows.drop("row")
        rows.columns = list(self.layout.roles)
        return rows
