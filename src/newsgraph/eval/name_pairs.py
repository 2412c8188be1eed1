"""Labelled pairs of names, made from tables that list several names for one person."""

from __future__ import annotations

import zlib
from itertools import combinations
from pathlib import Path

import numpy as np
import polars as pl
from rapidfuzz import fuzz, process

from newsgraph.names import fold


def is_held_out(key: str) -> bool:
    """Whether a record is in the half of a labelled set that trains and tunes nothing.

    The hash's lowest bit will not do: some of the sets were themselves cut by it.
    """
    return zlib.crc32(key.encode()) // 2 % 2 == 1


def read_legislators(data: Path, *, held_out: bool) -> pl.DataFrame:
    """``name, latin, group, person`` for half of the everypolitician legislatures; the other half trains."""
    table = _half(data / "names" / "everypolitician.csv.gz", "legislature", held_out)
    return table.select("name", latin=pl.col("latin") == "1", group="legislature", person="true_cluster")


def read_screening_pairs(data: Path, *, held_out: bool) -> pl.DataFrame:
    """``name_a, name_b, same, type`` for half of OpenSanctions' pairs of people and organisations."""
    table = _half(data / "names" / "opensanctions-pairs.csv.gz", "name1", held_out)
    type = pl.when(pl.col("schema") == "Person").then(pl.lit("PERSON")).otherwise(pl.lit("ORG"))
    kept = table.filter(pl.col("schema") != "Vessel").drop_nulls(["name1", "name2"])
    return kept.select(name_a="name1", name_b="name2", same=pl.col("same") == "1", type=type)


def _half(path: Path, column: str, held_out: bool) -> pl.DataFrame:
    table = pl.read_csv(path, infer_schema=False)
    values = table[column].drop_nulls().unique()
    chosen = [value for value in values if is_held_out(value) == held_out]
    return table.filter(pl.col(column).is_in(chosen))


def look_alike_pairs(table: pl.DataFrame) -> pl.DataFrame:
    """Each two names of one ``person``, and each such name with the most similar other in its ``group``.

    Namesakes spelt exactly alike are left out, since no comparison of strings can part them.
    """
    rows: set[tuple[str, str, bool, str]] = set()
    for (group,), members in table.unique(["name", "person"], maintain_order=True).group_by("group"):
        names, people = members["name"].to_numpy(), members["person"].rank("dense").to_numpy()
        folded = [" ".join(sorted(fold(name).split())) for name in names]
        for person in np.flatnonzero(np.bincount(people) > 1):
            own = np.flatnonzero(people == person)
            rows.update((a, b, True, group) for a, b in combinations(sorted(names[own]), 2))
            scores = process.cdist([folded[i] for i in own], folded, scorer=fuzz.ratio)
            scores[:, np.isin(names, names[own])] = -1
            for name, row in zip(names[own], scores, strict=True):
                if row.max() >= 0:
                    a, b = sorted((name, names[row.argmax()]))
                    rows.add((a, b, False, group))
    return pl.DataFrame(sorted(rows), ["name_a", "name_b", "same", "group"], orient="row")
