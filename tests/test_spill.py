"""Scratch files that other processes write to."""

import sys
from functools import partial
from pathlib import Path

import polars as pl
import pytest

from newsgraph.errors import NewsgraphError
from newsgraph.parallel import parallel_map
from newsgraph.spill import Place, Spill, deal, gather

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only there has a nameless file a path")


def rows(start):
    return deal(pl.DataFrame({"n": range(start, start + 100)}).with_columns(part=pl.col("n") % 20))


@on_linux
def test_what_writers_put_at_once_is_read_back_and_then_freed():
    with Spill(12, shared=True) as spill:  # fewer parts than will come
        for dealt in parallel_map(spill.door.put, map(rows, range(0, 1000, 100)), workers=2, threads=True):
            assert all(isinstance(share, Place) for share in dealt.values())
            spill.add(dealt)
        first, last = spill.door.links[0].path, spill.door.links[-1].path
        for part, (frame,) in enumerate(spill.freeing(map(gather, spill))):
            assert frame["n"].to_list() == list(range(part, 1000, 20))
            assert Path(last).exists() and Path(first).exists() == (part < 2)


@on_linux
def test_a_worker_that_outlasts_its_build_leaves_other_files_alone(tmp_path):
    with Spill(2, shared=True) as spill:
        late = partial(spill.door.put, {0: b"rows"})
    (path := tmp_path / "news.db").write_bytes(b"somebody else's")
    with path.open("r+b"):
        assert path.samefile(spill.door.links[0].path)
        with pytest.raises(NewsgraphError, match="closed"):
            late()
    assert path.read_bytes() == b"somebody else's"
