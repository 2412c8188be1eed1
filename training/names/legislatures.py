"""The everypolitician names, split by whole legislature into a half for training and a half for measuring."""

import zlib
from pathlib import Path

import polars as pl


def read_legislators(data: Path, *, held_out: bool) -> pl.DataFrame:
    """``name, latin, legislature, true_cluster`` for one half."""
    table = pl.read_csv(data / "names" / "everypolitician.csv.gz", infer_schema=False)
    chosen = [name for name in table["legislature"].unique() if zlib.crc32(name.encode()) % 2 == held_out]
    return table.filter(pl.col("legislature").is_in(chosen))
