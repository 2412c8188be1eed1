"""Labelled pairs of names, made from tables that list several names for one person."""

from __future__ import annotations

import zlib
from itertools import combinations
from pathlib import Path

import numpy as np
import polars as pl
from rapidfuzz import fuzz, process

from newsgraph.names import fold


def read_legislators(data: Path, *, held_out: bool) -> pl.DataFrame:
    """``name, latin, group, person`` for half of the everypolitician legislatures; the other half trains."""
    table = pl.read_csv(data / "names" / "everypolitician.csv.gz", infer_schema=False)
    chosen = [
        name for name in table["legislature"].unique() if zlib.crc32(name.encode()) // 2 % 2 == held_out
    ]
    return table.filter(pl.col("legislature").is_in(chosen)).select(
        "name", latin=pl.col("latin") == "1", group="legislature", person="true_cluster"
    )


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
