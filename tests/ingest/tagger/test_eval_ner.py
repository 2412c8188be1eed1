import json

import polars as pl
import pytest

from newsgraph import NewsgraphError
from newsgraph.eval.ner import evaluate_ner, read_labelled

TEXT = "Ana Silva met Tom Reed in Lima."


def mention(start, end, kind, **more):
    return {"start": start, "end": end, "type": kind, **more}


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture
def labelled(tmp_path):
    right = [mention(0, 9, "PERSON"), mention(14, 22, "PER"), mention(26, 30, "GPE")]
    other = [mention(0, 3, "PERSON"), mention(10, 13, "PERSON", named=False), mention(26, 30, None)]
    rows = [{"region": "north", "mentions": right}, {"region": "south", "mentions": other}]
    return write(tmp_path / "small.jsonl", [row | {"text": TEXT} for row in rows])


def test_scores_exact_spans_by_group(labelled):
    scores = evaluate_ner(labelled, ["builtin"]).select("group", "type", "names", "precision", "recall")
    assert scores.rows() == [
        ("all", "PERSON", 3, 2 / 4, 2 / 3),
        ("all", "PLACE", 1, 1 / 2, 1),
        ("north", "PERSON", 2, 1, 1),
        ("north", "PLACE", 1, 1, 1),
        ("south", "PERSON", 1, 0, 0),
    ]


def test_text_in_lower_case_is_scored_as_import_would_read_it(tmp_path):
    row = {"text": "the judge told maria silva to leave.", "mentions": [mention(15, 26, "PERSON")]}
    assert evaluate_ner(write(tmp_path / "lower.jsonl", [row]), ["builtin"])["f1"].to_list() == [1]


def test_the_command_prints_and_writes_the_figures(cli, labelled, tmp_path):
    result = cli("eval", "ner", labelled, "--tagger", "builtin", "-o", "scores.csv")
    assert "0.571 (0.50, 0.67)" in result.stdout
    assert pl.read_csv(tmp_path / "scores.csv")["f1"][0] == pytest.approx(4 / 7)


def test_the_halves_part_the_file(tmp_path):
    rows = [
        {"id": number, "text": f"Ana {number}", "mentions": [mention(0, 3, "PERSON")]}
        for number in range(100)
    ]
    path = write(tmp_path / "many.jsonl", rows)
    tune, test = (set(read_labelled(path, half=half)) for half in ("tune", "test"))
    assert not tune & test and len(tune | test) == 100 and 35 < len(tune) < 65


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"text": TEXT}, "line 1: it has no mentions"),
        ({"text": TEXT, "mentions": [[0, 9]]}, "line 1: its mentions must be"),
        ({"text": TEXT, "mentions": [mention(0, 99, "ORG")]}, "line 1: .* not within"),
        ({"text": TEXT, "mentions": []}, "no mention"),
    ],
)
def test_bad_labels_are_named(tmp_path, row, message):
    with pytest.raises(NewsgraphError, match=message):
        evaluate_ner(write(tmp_path / "bad.jsonl", [row]), ["builtin"])


def test_accuracy_on_real_news(shared_data):
    files = [shared_data / "labelled" / f"{name}.jsonl.gz" for name in ("worldwide", "dwie")]
    scores = evaluate_ner(files, ["builtin"], by=None, half="test")
    f1 = {(data, kind): value for data, kind, value in scores.select("data", "type", "f1").rows()}
    assert f1["worldwide", "PERSON"] >= 0.89
    assert f1["worldwide", "PLACE"] >= 0.83
    assert f1["worldwide", "ORG"] >= 0.72
    assert f1["dwie", "PERSON"] >= 0.92
