"""What the languages' files do: chains, boilerplate, words, dates and spellings."""

import random
import re

import pytest

from newsgraph.ingest.boilerplate import lay_out
from newsgraph.ingest.context import topic_words
from newsgraph.ingest.coreference import chain_mentions
from newsgraph.ingest.dates import parse_date
from newsgraph.language.profiles import profiles
from newsgraph.model import Span
from newsgraph.model.annotations import hash_words
from newsgraph.names import blocking_keys
from newsgraph.names.transliteration import is_transliteration, transliteration_keys
from newsgraph.sentences import sentence_starts


def spans_in(marked, kind):
    found = enumerate(re.finditer(r"\[.*?\]", marked))
    return [Span(match.start() - 2 * n, match.end() - 2 * n - 2, kind) for n, match in found]


def chains(marked, language, kind="PERSON"):
    """Each chain's name, with the numbers of its mentions. Names stand in square brackets."""
    spans = spans_in(marked, kind)
    starts = [span.start for span in spans]
    return {
        chain.name: [starts.index(start) for _, start, _ in chain.mentions]
        for chain in chain_mentions([re.sub(r"[][]", "", marked)], [spans], language)
    }


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        (
            "es",
            "[Pedro Olmedo Ruiz] y [Juan Ferrer Olmedo] hablaron. [Olmedo] dijo que [Ferrer Olmedo] miente.",
            {"Pedro Olmedo Ruiz": [0, 2], "Juan Ferrer Olmedo": [1, 3]},
        ),
        ("es", "Vino [José Luis Olmedo]. Luego [Olmedo] se fue.", {"José Luis Olmedo": [0, 1]}),
        ("es", "Habló el rey [Alfonso] con [Ana Ruiz].", {"rey Alfonso": [0], "Ana Ruiz": [1]}),
        ("de", "Papst [Urban] traf König [Olav].", {"Papst Urban": [0], "King Olav": [1]}),
        ("es", "Vino [Rey Soto]. Luego [Soto] se fue.", {"Rey Soto": [0, 1]}),
        (
            "pt",
            "[Marta Prates da Rocha] falou. [Prates] negou, e [Marta Prates] saiu com [Rocha].",
            {"Marta Prates": [0, 1, 2, 3]},
        ),
        (
            "nl",
            "[Jan van der Wiel] en [Els de Bruin]. [Van der Wiel] gaf [De Bruin] [Van der Wiels] pen.",
            {"Jan van der Wiel": [0, 2, 4], "Els de Bruin": [1, 3]},
        ),
        ("nl", "[Piet van Dalen] won. [Van Dalen] lachte.", {"Piet van Dalen": [0, 1]}),
        ("de", "[Karin von der Aue] kam. [Von der Aue] ging.", {"Karin von der Aue": [0, 1]}),
        (
            "de",
            "[Anna Brenkes] Plan scheitert. Nun geht [Brenke], trotz [Brenkes] Wahl.",
            {"Anna Brenke": [0, 1, 2]},
        ),
        (
            "de",
            "[Peter Roth] traf [Anna Peters]. [Peters] lachte.",
            {"Peter Roth": [0], "Anna Peters": [1, 2]},
        ),
        (
            "de",
            "[Anna Roth] und [Paul Roth] kamen. Frau [Roth] sprach.",
            {"Anna Roth": [0, 2], "Paul Roth": [1]},
        ),
        (
            "fr",
            "Le plan [d’Hélène Aubry] plaît à [M. Ormal]. [Paul Ormal] dit [qu'Aubry] a tort.",
            {"Hélène Aubry": [0, 3], "Paul Ormal": [1, 2]},
        ),
        ("fr", "[Jean d'Ornac] parle. Le plan de d'[Ornac] échoue.", {"Jean d'Ornac": [0, 1]}),
    ],
)
def test_names_chain_by_the_grammar_of_their_language(language, text, expected):
    assert chains(text, language) == expected


@pytest.mark.parametrize("language", sorted(profiles()))
def test_any_run_of_names_puts_each_in_one_chain(language):
    draw = random.Random(language)
    names = [
        "Roter Bund",
        "Roter Bunds",
        "RB",
        "RBs",
        "Roth",
        "Roths",
        "Rothss",
        "Anna Roths",
        "s",
        "d'",
        "M. s",
    ]
    for _ in range(300):
        text = "".join(
            draw.choice([" [{}]", " ([{}])", " y [{}]"]).format(name) for name in draw.choices(names, k=6)
        )
        kind = draw.choice(["PERSON", "ORG"])
        spans = spans_in(text, kind)
        found = chain_mentions([re.sub(r"[][]", "", text)], [spans], language)
        assert sorted(mention[1:] for chain in found for mention in chain.mentions) == [
            span[:2] for span in spans
        ]


def test_a_genitive_is_one_only_where_the_language_has_it():
    text = "[Altland] und [Altlands] Küste"
    assert chains(text, "de", "PLACE") == {"Altland": [0, 1]}
    assert len(chains(text, "fr", "PLACE")) == 2


@pytest.mark.parametrize(
    ("language", "line"),
    [
        ("de", "Von: Ana Roe"),
        ("de", "Lesen Sie auch: Was Ana Roe plant"),
        ("de", "Der Hafen am Abend. Foto: Ana Roe/dpa"),
        ("es", "Por Tom Reed y Ana Roe"),
        ("es", "Te puede interesar: Ana Roe dimite"),
        ("fr", "À lire aussi\xa0: Ana Roe démissionne"),
        ("fr", "Propos recueillis par Ana Roe"),
        ("nl", "Lees ook: Ana Roe stapt op"),
        ("pt", "O porto à noite (Foto: Ana Roe/Agência)"),
        ("it", "Il porto di sera. (AP Photo/Ana Roe)"),
    ],
)
def test_bylines_credits_and_teasers(language, line):
    text = f"Lorem ipsum dolor Eva Lind sit amet.\n{line}\nConsectetur adipiscing elit."
    aside = lay_out(text, language).boilerplate
    inside = [any(a <= text.index(name) < b for a, b in aside) for name in ("Ana Roe", "Eva Lind")]
    assert inside == [True, False]


def test_context_words_are_whole_in_any_script():
    found = topic_words("Für „Müller“, Mu\u0308ller und die Straße—Москва", "de")
    assert found.tolist() == hash_words(word.encode() for word in ("muller", "strasse", "москва")).tolist()


@pytest.mark.parametrize(
    "text",
    [
        "lunes, 3 de marzo de 2025 a las 9:30",
        "Montag, 3. März 2025, 09:30 Uhr",
        "lundi 3 mars 2025 à 9h30",
        "segunda-feira, 3 de março de 2025 às 09h30",
        "maandag 3 maart 2025 om 09:30 uur",
    ],
)
def test_dates_with_the_months_of_each_language(text):
    assert parse_date(text) == "2025-03-03T09:30:00Z"


def test_an_ordinal_or_a_title_ends_no_sentence():
    assert len(sentence_starts("Am 3. März kam la Sra. Roe. Es war 2019. Mai folgte.")) == 3


@pytest.mark.parametrize(
    ("english", "language", "foreign", "same"),
    [
        ("Yuri Zhukin", "de", "Juri Schukin", True),
        ("Yuri Zhukin", "fr", "Iouri Joukine", True),
        ("Yuri Zhukin", "nl", "Joeri Zjoekin", True),
        ("Mikhail Sukhov", "es", "Mijaíl Sújov", True),
        ("Pope Francis", "de", "Papst Franziskus", True),
        ("Charles Ward", "es", "Carlos Ward", False),
        ("Yuri Zhukin", "de", "Juri Schubin", False),
        ("Valentin Zhukin", "de", "Valentina Schukina", False),
    ],
)
def test_transliterations(english, language, foreign, same):
    assert is_transliteration(english, "en", foreign, language) is same
    assert not same or set(blocking_keys(english)) & set(transliteration_keys(foreign, language))


def test_every_file_has_only_sections_that_the_manual_describes(pytestconfig):
    page = (pytestconfig.rootpath / "docs/method/languages.md").read_text("utf-8")
    for language in profiles().values():
        assert len(language.lines("months")) == 12
        assert [name for name in language.sections if f"`{name}`" not in page] == []
