import gzip
import json
import zipfile
from datetime import date

import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from newsgraph import NewsgraphError
from newsgraph.tables import find_column, read_table

PEOPLE = [
    {"id": "007", "name": "Null, Ana", "town": "Łódź"},
    {"id": "8", "name": "Na", "town": None},
]
CLEAN = 'id,name,town\n007,"Null, Ana",Łódź\n8,Na,\n'


def read(tmp_path, content, name="people.csv"):
    (path := tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(path)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "id;name;town\n007;Null, Ana;Łódź\n8;Na;\n",
        "id\tname\ttown\n007\tNull, Ana\tŁódź\n8\tNa\n",
        "sep=|\nid|name|town\n007|Null, Ana|Łódź\n8|Na|\n",
        'id, name, town\n007, "Null, Ana", Łódź\n8, Na, \n',
        'id ,name ,town ,\n007,"Null, Ana",Łódź,\n,,,\n  \n8, Na ,,\n\n',
        "People of note\n\n" + CLEAN,
        "People of note,,\n" + CLEAN,
        "Exported,2024-01-31\nBy,the registry\n\n" + CLEAN,
    ],
)
def test_delimited_text_as_people_save_it(tmp_path, content):
    assert read(tmp_path, content).to_dicts() == PEOPLE


def test_a_header_with_an_unnamed_index_is_not_taken_for_a_title(tmp_path):
    assert read(tmp_path, ",name\n0,Ana\n1,Ben\n").rows() == [("0", "Ana"), ("1", "Ben")]


def test_one_column_keeps_its_header_and_its_separators(tmp_path):
    table = read(tmp_path, 'name\n"Roe, Ana"\nBen; Jr\nCy\n')
    assert table.to_dict(as_series=False) == {"name": ["Roe, Ana", "Ben; Jr", "Cy"]}


def test_tab_separated_text_may_hold_bare_quotation_marks(tmp_path):
    table = read(tmp_path, 'id\ttext\n1\t"No," she said\n2\t"Open\n3\tplain\n', "a.tsv")
    assert table["text"].to_list() == ['"No," she said', '"Open', "plain"]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(PEOPLE),
        json.dumps(PEOPLE, indent=2),
        "\n".join(map(json.dumps, PEOPLE)) + "\n\n",
        "".join(json.dumps(row, indent=1) for row in PEOPLE),
        json.dumps({"status": "ok", "data": PEOPLE, "next": None}),
        json.dumps({"status": "ok", "data": PEOPLE, "next": None}, indent=1),
        '{"id": "007", "name": "Null, Ana", "town": "Łódź"}\n{"id": 8.0, "name": "Na", "town": NaN}',
    ],
)
@pytest.mark.parametrize("name", ["people.json", "PEOPLE.JSONL"])
def test_the_content_decides_the_layout_of_json(tmp_path, content, name):
    assert read(tmp_path, content, name).to_dicts() == PEOPLE


@given(
    st.lists(st.text(st.characters(categories=["L", "P"]), min_size=1), min_size=1),
    st.sampled_from([None, 1]),
)
def test_a_json_document_reads_the_same_across_windows(tmp_path_factory, texts, indent):
    rows = [{"text": text * 9000} for text in texts[:5]]
    assert read(tmp_path_factory.mktemp("json"), json.dumps(rows, indent=indent), "a.json").to_dicts() == rows


@pytest.mark.parametrize("indent", [None, 1])
def test_a_record_that_holds_a_list_is_no_wrapper(tmp_path, indent):
    record = json.dumps({"id": "1", "items": [{"id": "2"}]}, indent=indent)
    assert read(tmp_path, record, "a.json")["id"].to_list() == ["1"]


def test_a_workbook_with_notes_a_title_and_typed_cells(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet("Notes").write(0, 0, "See the next sheet")
        sheet = book.add_worksheet("Data")
        sheet.write(1, 1, "People of note")
        for number, row in enumerate([["id", "name", "born"], ["007", "Null"], [8, "NA"]], 3):
            sheet.write_row(number, 1, row)
        sheet.write_datetime(4, 3, date(1970, 2, 1), book.add_format({"num_format": "dd/mm/yyyy"}))
    assert read_table(tmp_path / "a.xlsx").rows() == [("007", "Null", "1970-02-01"), ("8", "NA", None)]


def test_frames_and_rows_become_text():
    expected = [{"id": "1", "zip": "2134"}, {"id": "2", "zip": None}]
    rows = [{"id": 1, "zip": 2134.0}, {"id": 2, "zip": float("nan")}]
    for source in (rows, iter(rows), pl.DataFrame(rows), pd.DataFrame(rows).set_index("id")):
        assert read_table(source).to_dicts() == expected


def test_a_zip_of_one_table(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("people.csv", CLEAN)
        archive.writestr("__MACOSX/._people.csv", "junk")
    assert read_table(tmp_path / "a.zip").to_dicts() == PEOPLE


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,name\n1,Ana\n2,Roe, Ben\n3,Cy\n", "line 3: it has 3 cells but the header has 2"),
        ("a.csv", 'id,name\n1,"Ana\n2,Ben\n', "lines 2 to 3: a quotation mark is left open"),
        ("a.csv", "id,name\n1,José\n".encode("cp1252"), "line 2: it is not UTF-8"),
        ("a.csv", CLEAN.encode("utf-16"), "line 1: it is not UTF-8"),
        ("a.csv", "", "is empty"),
        ("a.csv.gz", gzip.compress(CLEAN.encode(), mtime=0)[:-12], "cut short"),
        ("a.json", '[\n{"id": 1},\n{"id": oops}\n]', "line 3: it is not valid JSON"),
        ("a.json", '[{"id": 1},', "not valid JSON"),
        ("a.jsonl", '{"id": 1}\n[2]\n', "line 2: it is not a JSON object"),
        ("a.parquet", CLEAN, "not Parquet"),
        ("a.xlsx", CLEAN, "not a workbook"),
        ("a.pdf", CLEAN, "not a known kind"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, message):
    with pytest.raises(NewsgraphError, match=message):
        read(tmp_path, content, name)


def test_columns_are_found_whatever_their_case_and_spacing():
    assert find_column(["ID", "Last Name "], "surname", "last_name") == "Last Name "
    assert find_column(pl.DataFrame({"ID": [1], "id": [2]}), "id") == "id"
    assert find_column(["ID"], "name") is None
