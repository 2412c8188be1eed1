import csv
import json
import zipfile

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsgraph import NewsgraphError
from newsgraph.tables import read_table, write_table

TABLE = pl.DataFrame(
    {"id": ["007", "-x", "=1+1", "'=a", "-5"], "count": [1, -2, 3, 2**60, None], "name": ["Null"] * 5}
)
KINDS = ["csv", "tsv.gz", "jsonl.zst", "json", "parquet", "xlsx", "CSV.BZ2"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_stream_of_frames_reads_back(tmp_path, kind):
    write_table(iter([TABLE[:0], TABLE[:2], TABLE[2:]]), path := tmp_path / f"out.{kind}")
    assert read_table(path).equals(TABLE.cast(pl.String))
    assert list(tmp_path.iterdir()) == [path]


@given(st.lists(st.text("=+-@'\"\t\n,;a1 ", min_size=1).map(str.strip).filter(bool), min_size=1, max_size=5))
def test_no_cell_runs_as_a_formula_and_each_reads_back(tmp_path_factory, cells):
    path = tmp_path_factory.mktemp("csv") / "out.csv"
    write_table(pl.DataFrame({"id": "1", "=text": cells}), path)
    with path.open(newline="") as file:
        for _, cell in csv.reader(file):
            assert cell[0] not in "=+-@" or cell[1:].isdigit()
    assert read_table(path)["=text"].to_list() == cells


def test_a_workbook_holds_no_formula(tmp_path):
    write_table(pl.DataFrame({"=a": ["=1+1", "{=1+1}"]}), tmp_path / "out.xlsx")
    with zipfile.ZipFile(tmp_path / "out.xlsx") as book:
        assert b"<f" not in book.read("xl/worksheets/sheet1.xml")


def test_metadata_goes_inside_or_beside(tmp_path):
    write_table(TABLE, tmp_path / "out.parquet", {"build": "3"})
    write_table(TABLE, tmp_path / "out.csv", {"build": 3})
    assert pl.read_parquet_metadata(tmp_path / "out.parquet")["build"] == "3"
    assert json.loads((tmp_path / "out.csv.meta.json").read_text()) == {"build": 3}


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (path := tmp_path / "out.xlsx").write_text("old")
    with pytest.raises(NewsgraphError, match="32,767 characters"):
        write_table(pl.DataFrame({"text": ["x" * 40_000]}), path)
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


@pytest.mark.parametrize(("name", "message"), [("out.doc", "format"), ("nowhere/out.csv", "no folder")])
def test_a_bad_path_is_refused(tmp_path, name, message):
    with pytest.raises(NewsgraphError, match=message):
        write_table(TABLE, tmp_path / name)
