import gzip
import zipfile

import pytest
import xlsxwriter

from newsgraph import NewsgraphError
from newsgraph.tables import read_table
from newsgraph.tables.limits import MAX_RECORD


@pytest.mark.parametrize("name", ["bomb.csv.gz", "bomb.jsonl.gz", "bomb.json.gz"])
def test_a_compression_bomb_is_refused_long_before_its_end(tmp_path, name):
    (tmp_path / name).write_bytes(gzip.compress(b" " * 2**24) * 1000)
    with pytest.raises(NewsgraphError, match="600 times its size"):
        read_table(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "start", "line"),
    [
        ("a.csv", 'id,text\n1,"', "x" * 999 + "\n"),
        ("a.jsonl", '{"text": "', "x" * 1000),
        ("a.json", '["', "x" * 1000),
    ],
    ids=["csv", "jsonl", "json"],
)
def test_an_endless_record_is_refused(tmp_path, name, start, line):
    (tmp_path / name).write_text(start + line * (MAX_RECORD // 1000 + 200))
    with pytest.raises(NewsgraphError, match="longer than the limit"):
        read_table(tmp_path / name)


def test_a_zip_bomb_is_refused_unopened(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", b"\n" * 2**25)
    with pytest.raises(NewsgraphError, match="600 times its size"):
        read_table(tmp_path / "a.zip")


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_deep_nesting_is_refused(tmp_path, name):
    (tmp_path / name).write_text('{"text": ' + "[" * 100_000)
    with pytest.raises(NewsgraphError, match="nested too deeply"):
        read_table(tmp_path / name)


def test_a_far_off_cell_does_not_allocate_the_whole_sheet(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "id")
        sheet.write("XFD1048576", "stray")
    with pytest.raises(NewsgraphError, match="far-off cells"):
        read_table(tmp_path / "a.xlsx")


def test_a_workbook_that_unpacks_too_far_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/sharedStrings.xml", bytes(2**26))
    with pytest.raises(NewsgraphError, match="unpacks to more"):
        read_table(tmp_path / "a.xlsx")
