"""What is found in one article: asides, language, sentences and passages."""

import random

import numpy as np
import pytest
from support.importing import prose
from threadpoolctl import ThreadpoolController

from newsgraph.ingest.annotate import annotate_articles
from newsgraph.ingest.boilerplate import lay_out
from newsgraph.language import is_english
from newsgraph.model.article import Article
from newsgraph.sentences import paragraph_starts, sentence_starts

BODY = [f"Maria Gonzalez opened the talks. {prose(1, 2)}", prose(2, 2), prose(3, 2), prose(4, 2)]


def set_aside(text, name):
    return any(start <= text.index(name) < end for start, end in lay_out(text).boilerplate)


@pytest.mark.parametrize(
    "line",
    [
        "By Ana Roe",
        "By Ben Doe and Ana Roe, Staff Writers",
        "Ana Roe, chief political correspondent",
        "Maria Gonzalez at the harbour. (AP Photo/Ana Roe, File)",
        "Maria Gonzalez at the harbour in May. REUTERS/Ana Roe",
        "Maria Gonzalez at the harbour. Ana Roe/Harbour Post",
        "Maria Gonzalez at the harbour [Ana Roe/AFP]",
        "Maria Gonzalez at the harbour. Photograph: Ana Roe",
        "Maria Gonzalez at the harbour. Ana Roe for The Harbour Post",
        "Image copyright Ana Roe",
        "READ MORE: Why Ana Roe left the council.",
        "Maria Gonzalez agreed. (RELATED: Ana Roe Quits) The talks went on.",
        "Related:\n\nA budget at last\n\nAna Roe leaves the council",
        "ANA ROE LEAVES THE COUNCIL AFTER A ROW",
        "Now playing Ana Roe leaves the council Replay Ana Roe leaves the council 01:09",
        "Maria Gonzalez agreed. Ana Roe in Lima contributed to this report.",
        "Maria Gonzalez agreed. (Reporting by Ben Doe; Editing by Ana Roe)",
        "Ana Roe is a senior writer for the Harbour Post.",
        "Follow Ana Roe on Twitter @roe",
        "— Ana Roe",
    ],
)
def test_asides(line):
    text = "\n\n".join([*BODY, line])
    assert set_aside(text, "ANA ROE" if line.isupper() else "Ana Roe")
    assert not set_aside(text, "Maria Gonzalez")
    assert "Maria" not in line or not set_aside(text, line)


@pytest.mark.parametrize(
    "line",
    [
        "By Monday, Ana Roe had left.",
        "By Ana Roe's count, the vote was lost.",
        "The plan was drawn up\nby Ana Roe and her staff in the\nweeks before.",
        "More importantly: Ana Roe had left.",
        "The Ana Roe/Ben Doe ticket lost.",
        "Ana Roe contributed to the campaign.",
        "Ana Roe is a reporter who was jailed, her lawyer said.",
        "Ana Roe leaves the council",
        "It rained. — Ana Roe (@roe) May 3, 2024",
    ],
)
def test_the_story_is_no_aside(line):
    assert not set_aside("\n\n".join([*BODY, line]), "Ana Roe")


def mentions(text, **fields):
    (read,) = annotate_articles([Article("a", text=text, **fields)])
    found = read.annotations.mentions
    return [(text[m["start"] : m["end"]], m) for m in found[found["type"] == 0]]


def test_a_teaser_glued_to_a_name_is_cut_off_and_marked_as_boilerplate():
    text = (
        "Sen. Maria Gonzalez Maria Elena GonzalezSenate backs David Cohen on budget MORE said she would stay."
    )
    found = [(name, bool(m["aside"])) for name, m in mentions(text)]
    assert found == [("Maria Gonzalez", False), ("Maria Elena Gonzalez", True), ("David Cohen", True)]


@pytest.mark.parametrize(
    ("before", "card"),
    [
        ("Mayor Ben Doe and Mayor Ana Roe ", "Ana Maria RoeBudget passes MORE"),
        ("Ana Roe ", "Ana Maria Roe Budget passes MORE"),
        ("Ana de Roe ", "Ana de RoeMORE"),
        ("Ana McRoe ", "Anabel (Ana) McRoe2024 budget passes MORE"),
        ("Ana Rowe", "Ana RoweBudget passes MORE"),
    ],
)
def test_a_glued_card_starts_after_the_whole_name(before, card):
    (found,) = lay_out(f"{before}{card} said so. We need MORE of it.").cards
    assert (found.start, found.end) == (len(before), len(before + card))


def test_a_byline_does_not_capture_a_surname():
    found = dict(mentions("By Peter Cohen\n\nMayor David Cohen spoke first.\n\nCohen said it would rain."))
    assert found["Cohen"]["chain"] == found["David Cohen"]["chain"] != found["Peter Cohen"]["chain"]
    assert (found["Cohen"]["paragraph"], found["Cohen"]["sentence"]) == (3, 3)


def test_a_passage_is_the_same_for_one_sentence_in_any_outlet_and_layout():
    def passage(seed, source, line="Listen to the weekly show with David Cohen."):
        return mentions(f"{prose(seed, 2)} {line} {prose(-seed, 1)}", source=source)[0][1]["passage"]

    assert passage(1, "Post") == passage(2, "Ledger", "Listen to the weekly\nshow, with David Cohen.")
    assert passage(1, "Post") != passage(1, "Post", "The mayor would not speak to David Cohen.")
    assert passage(1, "Post", "David Cohen said no.") == 0


def test_a_megabyte_without_line_breaks_is_read_to_its_end():
    text = prose(0, 20_000) + " David Cohen closed the talks."
    assert len(text) > 1_000_000
    assert mentions(text)[-1][0] == "David Cohen"


def test_sentences_and_paragraphs():
    text = 'Gov. Ana J. Roe left the U.S. Senate. "Why?" Nobody\nknows.\n\nA heading\r\n\r\nEnd.'
    assert [text[start : start + 4] for start in sentence_starts(text)] == [
        "Gov.",
        '"Why',
        "Nobo",
        "A he",
        "End.",
    ]
    assert [text[start : start + 4] for start in paragraph_starts(text)] == ["Gov.", "A he", "End."]


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("Macron meets Merkel", True),
        (
            "Lula da Silva, Ursula von der Leyen, Mohammed bin Salman, Robin van Persie, Oscar de la Hoya",
            True,
        ),
        (
            "Result: Nadal beat Đoković 6-4, Świątek beat Sabalenka 6-2, Alcaraz beat Medvedev 7-5. " * 20,
            True,
        ),
        ("Sharma c Root b Anderson 45, Kohli lbw b Broad 12, Pant not out 33, extras 7", True),
        ("Zelensky (Зеленський) visits Washington", True),
        ("", True),
        ("Le président a annoncé une réforme des retraites pour la rentrée", False),
        ("Die Kanzlerin hat am Montag in Berlin mit dem Präsidenten über die Lage gesprochen.", False),
        ("Presiden mengatakan bahwa pemerintah akan membangun jalan baru tahun depan.", False),
        ("Президент посетил Берлин", False),
        ("首相は月曜日に記者会見を開いた", False),
    ],
    ids=lambda value: str(value)[:20],
)
def test_language(text, english):
    assert is_english("", text) is english


def test_an_article_in_another_language_is_kept_and_marked(news):
    report = news.import_articles(
        [{"text": "El presidente Pedro Sánchez anunció que habrá nuevas elecciones."}]
    )
    assert (report.added, report.not_english, news.stale_readings()) == (1, 1, 0)


def test_an_article_is_read_the_same_in_any_batch():
    draw = random.Random(0)
    pieces = [
        *BODY,
        "Ana Roe, Tom Reed, Eva Lind, ",
        '"No," Roe said. ',
        "By Li Wei\n",
        "Москва",
        "\n\n",
        "Reed",
    ]
    pieces += ["Acme chairman Tom Reed said that he would go.", "Der Minister Paul Roth sagte das nicht. "]
    batch = [
        Article(str(n), title=draw.choice(["", "Roe"]), text="".join(draw.choices(pieces, k=n % 9)))
        for n in range(60)
    ]
    with np.printoptions(threshold=10**6):
        assert list(map(repr, annotate_articles(batch))) == [repr(*annotate_articles([a])) for a in batch]


def test_annotating_uses_one_blas_thread_and_leaves_the_callers_setting():
    blas = ThreadpoolController().select(user_api="blas")
    if not blas.info():
        pytest.skip("this NumPy has no pool of threads")
    during = []

    class Watched(list):
        def __iter__(self):
            during.append(min(pool["num_threads"] for pool in blas.info()))
            return super().__iter__()

    with blas.limit(limits=2):
        annotate_articles(Watched([Article("1", text=BODY[0])]))
        assert during == [1]
        assert {pool["num_threads"] for pool in blas.info()} == {2}
