import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsgraph.ingest.tagger.spans import tidy_spans
from newsgraph.ingest.tagger.tokens import TOKEN, candidates, passages, token_flags, unwrap


@pytest.mark.parametrize(
    ("found", "kind", "expected"),
    [
        ("Ana Silva's", "PERSON", ["Ana Silva"]),
        (" “Ana Silva’s,”", "PERSON", ["Ana Silva"]),
        ("Jones’", "PERSON", ["Jones"]),
        ("Ana Silva.", "PERSON", ["Ana Silva"]),
        ("Tom Reed Jr.", "PERSON", ["Tom Reed Jr."]),
        ("Prime Minister Ana Silva", "PERSON", ["Ana Silva"]),
        ("Dr. Silva", "PERSON", ["Silva"]),
        ("Sheikh Ali al-Amin", "PERSON", ["Ali al-Amin"]),
        ("Martin Luther King", "PERSON", ["Martin Luther King"]),
        ("Prince", "PERSON", ["Prince"]),
        ("President", "PERSON", []),
        ("Tom Reed, 65", "PERSON", ["Tom Reed"]),
        ("U.K.", "PERSON", []),
        ("Mum", "PERSON", []),
        ("ReedWatch", "PERSON", ["Reed"]),
        ("Ana deSilva DesRosiers VanderMeer", "PERSON", ["Ana deSilva DesRosiers VanderMeer"]),
        ("J.K. Reed", "PERSON", ["J.K. Reed"]),
        ("Tom ReedAna Silva", "PERSON", ["Tom Reed", "Ana Silva"]),
        ("PaulAnn Paul", "PERSON", ["Paul", "Ann Paul"]),
        ("MaryAnn DeSilva McCoy", "PERSON", ["MaryAnn DeSilva McCoy"]),
        ("Tom Reed\nAna Silva", "PERSON", ["Tom Reed", "Ana Silva"]),
        ("the Bank of", "ORG", []),
        ("the Bank of Ghana's", "ORG", ["Bank of Ghana"]),
        ("YouTube", "ORG", ["YouTube"]),
        ("Acme Inc.", "ORG", ["Acme Inc."]),
        ("the U.S.", "PLACE", ["U.S."]),
        ("Calif.", "PLACE", ["Calif."]),
        ("--", "PLACE", []),
        ("Long " * 40, "ORG", []),
    ],
)
def test_tidying(found, kind, expected):
    text = f"> {found} <"
    assert [text[start:end] for start, end, _ in tidy_spans(text, [(2, 2 + len(found), kind)])] == expected


@given(st.text(st.sampled_from("aAbBcM .'\n-1é") | st.characters()))
def test_tokens_add_up_to_the_text(text):
    assert "".join(TOKEN.findall(text)) == text
    assert len(unwrap(text)) == len(text)


@given(st.text("ab .\n", max_size=300), st.integers(2, 40))
def test_passages_cover_the_text(text, longest):
    cut = list(passages(text, longest))
    assert "".join(passage for _, passage in cut) == text
    assert all(text.startswith(passage, offset) and len(passage) <= longest for offset, passage in cut)


def test_only_tokens_that_could_be_in_a_name_are_candidates():
    tokens = TOKEN.findall(
        "so Lee Min-ho, of the press, saw al-Amin at work for Bank of the West on Channel 4 news"
    )
    chosen = candidates(np.array([token_flags(token) for token in tokens], np.uint8))
    assert (
        "".join(tokens[position] for position in chosen)
        == " Lee Min-ho al-Amin Bank of the West on Channel 4"
    )


def test_a_full_name_does_not_stop_at_the_hyphen_of_a_double_surname():
    text = "Ana Roe-Diaz met the Tom Reed-Silva team."
    spans = tidy_spans(text, [(0, 7, "PERSON"), (21, 29, "PERSON"), (30, 35, "PERSON")])
    assert [text[start:end] for start, end, _ in spans] == ["Ana Roe-Diaz", "Tom Reed", "Silva"]


@pytest.mark.parametrize(
    ("language", "found", "kind", "expected"),
    [
        ("es", "la Comisión Nacional de", "ORG", ["Comisión Nacional"]),
        ("es", "Gobierno", "ORG", []),
        ("fr", "Monsieur", "PERSON", []),
        ("nl", "van Dalen", "PERSON", ["van Dalen"]),
        ("nl", "van Ajax", "ORG", ["Ajax"]),
        ("de", "Union", "ORG", ["Union"]),
        ("de", "Präsident", "PERSON", []),
        ("en", "Union", "ORG", []),
    ],
)
def test_each_language_has_its_own_words_that_are_no_name(language, found, kind, expected):
    assert [found[a:b] for a, b, _ in tidy_spans(found, [(0, len(found), kind)], language)] == expected
