"""Tables as spreadsheets and people leave them: each gives the clean rows, or says why not."""

import csv
import json
from datetime import date

import polars as pl
import pytest
import xlsxwriter

from newsgraph import NewsgraphError
from newsgraph.tables import read_table
from newsgraph.tables.answers import answered_rows, parse_answers

HEADER = ["id", "name", "owed"]
ROWS = [["1", "Ana Roe", "12"], ["2", "Ben Doe", "30"]]
CLEAN = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def workbook(path, hidden=(), **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
            if name in hidden:
                sheet.hide()
    return path


@pytest.fixture(params=["csv", "xlsx"])
def read(request, tmp_path):
    def read(rows, expected=("id",)):
        path = tmp_path / f"table.{request.param}"
        if request.param == "xlsx":
            return read_table(workbook(path, data=rows), expected)
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
        return read_table(path, expected)

    return read


@pytest.mark.parametrize(
    "above",
    [
        [["Details", "", "Values"]],
        [["Details", "Details", "Values"]],
        [["# Exported: 2024-01-31"], ["# Source: the registry"]],
        [["Debts", "as of", "January"], []],
        [["Debts"], [], ["Who", "", "Money"]],
    ],
)
def test_what_stands_above_the_header(read, above):
    assert read([*above, HEADER, *ROWS]).to_dicts() == CLEAN


@pytest.mark.parametrize(
    "below",
    [
        [["Total", "", "42"]],
        [[], ["", "Grand Total:", "$42.00"], [], ["Source: the registry", "", ""]],
        [["(2 rows)"]],
        [["\x1a"]],
        [["Exported on 31 January"], ["Page 1 of 1"]],
    ],
)
def test_what_stands_below_the_rows(read, below):
    assert read([HEADER, *ROWS, *below]).to_dicts() == CLEAN


@pytest.mark.parametrize("row", [["Total", "7", "42"], ["Total", "Paris", ""], ["7", "Total", ""]])
def test_a_record_called_total_is_kept(read, row):
    assert read([HEADER, *ROWS, row]).height == 3


def test_only_the_last_rows_can_be_a_footer(read):
    assert read([HEADER, ["Total", "", "42"], *ROWS]).height == 3


def test_a_row_of_data_is_not_taken_for_the_header(read):
    table = read([["headline", "kind"], ["Talks", "text"], ["Floods", "video"]], ["text"])
    assert (table.columns, table.height) == (["headline", "kind"], 2)


def test_files_joined_end_to_end(read):
    assert read([HEADER, ROWS[0], HEADER, ROWS[1]]).to_dicts() == CLEAN


def test_notes_in_a_column_without_a_heading(read):
    table = read([[*HEADER, "", ""], [*ROWS[0], "ask again", ""], [*ROWS[1], "", ""]])
    assert table.drop("column_4").to_dicts() == CLEAN


def test_a_repeated_heading_is_pointed_out(read):
    with pytest.warns(match="two columns are named 'name'"):
        assert read([["id", "name", "name"], *ROWS]).columns == ["id", "name", "name_3"]


def test_the_sheets_of_one_table_are_joined_and_no_other_is_passed_over_in_silence(tmp_path):
    path = workbook(
        tmp_path / "a.xlsx",
        hidden=["backup"],
        glossary=[["term", "meaning"], *[["a", "b"]] * 20],
        north=[HEADER, ROWS[0]],
        south=[["Owed", "Name", "ID"], ROWS[1][::-1]],
        codes=[["id"], ["9"]],
        backup=[HEADER, *ROWS],
    )
    with pytest.warns(match="sheet codes was not read"):
        assert read_table(path, ["id"]).to_dicts() == CLEAN


def test_dates_that_a_spreadsheet_half_swapped_are_refused(tmp_path):
    rows = [["id", "born"], ["1", date(1970, 1, 2)], ["2", "31/01/1970"]]
    with pytest.raises(NewsgraphError, match="swapped days and months"):
        read_table(workbook(tmp_path / "a.xlsx", data=rows))
    assert read_table(workbook(tmp_path / "b.xlsx", data=[*rows, ["3", date(1970, 1, 20)]])).height == 3


@pytest.mark.parametrize(
    "table",
    [{"id": [1, 2], "text": ["a", "b"]}, {"id": {"0": 1, "1": 2}, "text": {"0": "a", "1": "b"}}],
)
def test_json_saved_by_column_is_not_taken_for_one_row(tmp_path, table):
    (tmp_path / "a.json").write_text(json.dumps(table))
    with pytest.raises(NewsgraphError, match='orient="records"'):
        read_table(tmp_path / "a.json")


def test_half_an_emoji_in_json(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"name": "Ana \\ud83d"}')
    assert read_table(tmp_path / "a.jsonl").item() == "Ana ?"


@pytest.mark.parametrize(
    ("answer", "spellings"),
    [
        (True, ["Yes.", "Y", "TRUE", "WAHR", "1.0", "１", "✔️"]),
        (False, ["NO!", "0,00", "Not  the same", "non-match", "FAUX"]),
        (None, ["?", "-", "N/A", "don’t know", None]),
    ],
)
def test_spellings_of_an_answer(answer, spellings):
    assert set(parse_answers(pl.Series(spellings))) == {answer}


@pytest.mark.parametrize("spelling", ["x", "-1", "2", "yes?", "0.5", "#REF!"])
def test_a_doubtful_answer_is_not_guessed(spelling):
    with pytest.raises(NewsgraphError, match="is no answer"):
        parse_answers(pl.Series([spelling]))


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"a": ["1"], "b": ["2"], "same": [None], "mine": ["Yes"]}, "answers are under 'mine'"),
        ({"a": ["1"], "b": [None], "same": ["no"]}, "has no b"),
        ({"a": ["1", "1"], "b": ["2", "2"], "same": ["y", "n"]}, "both yes and no"),
    ],
)
def test_no_answer_is_lost_in_silence(columns, message):
    with pytest.raises(NewsgraphError, match=message):
        answered_rows(pl.DataFrame(columns).cast(pl.String), ["a", "b"])
