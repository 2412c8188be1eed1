import random
import string
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsgraph.ingest.tagger import builtin, load_tagger, tagger_names
from newsgraph.ingest.tagger.builtin import BuiltinTagger
from newsgraph.ingest.tagger.naming import MODEL_FOLDER
from newsgraph.model import TYPES

STORY = (
    "Amara Okonjo-Bello, who runs the Coastal Fishing Authority, flew to Nairobi on Tuesday. "
    "Mrs. Okonjo-Bello's deputy, Tomas van der Meeren, said the talks had gone well. "
)


def names(text, kind=None):
    [[spans]] = load_tagger().tag([[text]])
    return [text[span.start : span.end] for span in spans if kind in (None, span.type)]


def test_finds_each_type_without_titles_or_possessives():
    assert names(STORY, "PERSON") == ["Amara Okonjo-Bello", "Okonjo-Bello", "Tomas van der Meeren"]
    assert names(STORY, "ORG") == ["Coastal Fishing Authority"]
    assert names(STORY, "PLACE") == ["Nairobi"]


@pytest.mark.parametrize(
    "name",
    [
        "Walter Pemberlake Jr.",
        "J. R. Halvorsby",
        "George H.W. Marlbeck",
        "Khalid bin Saeed al-Darwazi",
        "Park Min-seo",
        "Seán Ó Murchadha",
        "Niamh O’Rourke",
        "Angus MacTavish",
        "Paul DesRosiers",
        "Nina deVries",
        "María José de la Fuente",
        "Şükrü Yıldırım",
        "Rene\u0301 Dupre\u0301",
    ],
)
def test_a_name_is_kept_whole(name):
    assert names(f"The plan was attacked by Senator {name} in a speech on Monday.") == [name]


@pytest.mark.parametrize("case", [str.title, str.upper])
def test_headlines(case):
    headline = case("Maria Santos meets John Baker in Berlin")
    assert names(headline) == [case("Maria Santos"), case("John Baker"), case("Berlin")]


def test_glued_text_gives_no_glued_name():
    text = "Senator Jane Marlbeck Jane Ann MarlbeckJohn Halvorsby says he will run."
    assert names(text)[-1] == "John Halvorsby"
    assert not any("MarlbeckJohn" in name for name in names(text))


def test_a_line_break_ends_a_name_unless_the_text_is_wrapped():
    assert names("By Anna Lindqvist\nPeter Hall said no.") == ["Anna Lindqvist", "Peter Hall"]
    wrapped = "The vote was put\noff by Anna\nLindqvist, who said\nthat she needed\nmore time."
    assert names(wrapped) == ["Anna\nLindqvist"]


def test_fields_keep_their_own_offsets_and_inform_each_other():
    title, text = "Brook rejects offer", "Helen Brook, a lawyer, turned it down. Brook said it was too low."
    [[in_title, in_text], [nothing, empty], no_fields] = load_tagger().tag([[title, text], ["", ""], []])
    assert in_title == [(0, 5, "PERSON")]
    assert in_text == [(0, 11, "PERSON"), (39, 44, "PERSON")]
    assert nothing == empty == no_fields == []


ODD_PIECES = [
    "Ana",
    "de",
    "McCoy",
    "U.S.",
    "Bank of",
    "’s",
    "-",
    ".",
    " ",
    "\n",
    "\r\n",
    "\t",
    "\x00",
    "\ud83d",
]


@given(st.lists(st.lists(st.sampled_from(ODD_PIECES) | st.text(max_size=4)).map("".join), max_size=3))
def test_spans_are_sorted_apart_and_clean_on_any_text(fields):
    [per_field] = load_tagger().tag([fields])
    for field, spans in zip(fields, per_field, strict=True):
        assert all(first.end <= second.start for first, second in pairwise(spans))
        for start, end, kind in spans:
            assert 0 <= start < end <= len(field) and kind in TYPES
            assert field[start].isalnum() and not field[end - 1].isspace()


@pytest.mark.parametrize(
    "junk", ["😀👩‍👩‍👧 ", "\u200b\ufeff\x00 ", "北京 مرحبا ", "\ud800 ", "İß ǅ ", " " * 999]
)
def test_offsets_survive_odd_characters(junk):
    assert names(junk + ". " + STORY, "PERSON")[-3:] == names(STORY, "PERSON")


def test_a_megabyte_without_line_breaks_is_tagged_to_its_end():
    repeats = 1_000_000 // len(STORY)
    assert names(STORY * repeats, "PLACE") == ["Nairobi"] * repeats


@pytest.mark.parametrize("filler", ["A", "a", " ", "A.", "Aa ", "-", "aB"])
def test_a_run_of_one_thing_does_not_hide_what_follows(filler):
    assert "Nairobi" in names(filler * 70_000 + "\n\n" + STORY)


def test_spans_do_not_depend_on_batch_cache_or_thread(monkeypatch):
    generator = random.Random(0)

    def word():
        return "".join(generator.choices(string.ascii_lowercase, k=6)).title()

    documents = [[" ".join(f"{word()} met {word()} in {word()}." for _ in range(20))] for _ in range(40)]
    expected = load_tagger().tag(documents)
    assert all(spans for [spans] in expected)
    monkeypatch.setattr(builtin, "CACHED_TOKENS", 200)
    forgetful = BuiltinTagger(MODEL_FOLDER)
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda document: forgetful.tag([document])[0], documents[::-1]))
    assert alone[::-1] == expected


def test_the_name_follows_the_weights():
    weights = b"".join((MODEL_FOLDER / name).read_bytes() for name in ("network.onnx", "words.npz"))
    assert sha256(weights).hexdigest()[:12] in tagger_names()["en"]
    assert tagger_names("builtin")["en"] == load_tagger().name
    assert len(weights) < 12_000_000


def test_the_name_is_known_without_loading_the_model():
    script = """
        import sys
        from newsgraph.ingest.tagger import tagger_names
        tagger_names()["en"]
        assert not {"onnxruntime", "numpy", "spacy"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", textwrap.dedent(script)], check=True)
