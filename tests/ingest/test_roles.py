"""The names are marked, so these do not rest on the tagger: {person} [organisation] <place>."""

import random
import re

import pytest

from newsgraph.ingest.annotate import annotate_articles
from newsgraph.model import Span
from newsgraph.model.article import Article
from newsgraph.model.roles import Cue

TYPES = {"{": "PERSON", "[": "ORG", "<": "PLACE"}
OPENING = "It was the news of the week, and all of the papers had it.\n"


def described(marked):
    marked = OPENING + marked
    spans = [
        Span(match.start() - 2 * number, match.end() - 2 * number - 2, TYPES[match[0][0]])
        for number, match in enumerate(re.finditer(r"[{\[<].*?[}\]>]", marked))
    ]
    article = Article("1", text=re.sub(r"[][{}<>]", "", marked), mentions=([], spans))
    return annotate_articles([article])[0].annotations.descriptions


@pytest.mark.parametrize(
    ("marked", "roles"),
    [
        ("[Acme] chief executive {Ana Roe} left.", [("chief executive", False, "Acme")]),
        ("{Ana Roe}, 39, an analyst at [Acme], left.", [("analyst", False, "Acme")]),
        ("Former [Acme] chairman {Ana Roe} left.", [("chairman", True, "Acme")]),
        ("{Ana Roe}, who was chairman of [Acme], left.", [("chairman", True, "Acme")]),
        ("{Ana Roe} was named chairman of [Acme].", [("chairman", False, "Acme")]),
        ("The head of [Acme], {Ana Roe}, left.", [("head", False, "Acme")]),
        ("The head of [Acme], {Ana Roe} left.", [("head", False, "Acme")]),
        ("The head of [Acme], Sen. {Ana Roe}, left.", [("Sen.", False, None), ("head", False, "Acme")]),
        ("They named {Ana Roe} chairman of [Acme].", [("chairman", False, "Acme")]),
        ("They met {Ana Roe} of the law firm of [Acme].", [("", False, "Acme")]),
        ("They met {Ana Roe} ([Acme]) there.", [("", False, "Acme")]),
        ("French Finance Minister {Ana Roe} left.", [("Finance Minister", False, "France")]),
        ("Taxes rose under President {Ana Roe}.", [("President", False, None)]),
        ("It is a case involving Judge {Ana Roe}.", [("Judge", False, None)]),
        ("Sen. {Ana Roe} of <Ohio> left.", [("Sen.", False, "Ohio")]),
        ("They met [Acme]'s {Ana Roe} there.", [("", False, "Acme")]),
        ("{Ana Roe}, who joined [Acme] in May, left.", [("", False, "Acme")]),
        ("{Ana Roe} told [Acme] that she would go.", []),
        ("According to {Ana Roe}, the chairman knew.", []),
        ("{Ana Roe} sued [Acme] over the crash.", []),
    ],
)
def test_roles(marked, roles):
    assert [(role.role, role.former, role.organisation_name) for role in described(marked).roles] == roles


@pytest.mark.parametrize(
    ("marked", "kind", "text"),
    [
        ("{Ana Roe}, née {Dunmore}, left.", "former", "Dunmore"),
        ("[Acme], formerly known as [Zenith Tools], fell.", "former", "Zenith Tools"),
        ("{Ana Roe}, better known as Lady Bird, sang.", "alias", "Lady Bird"),
        ("The [League of Voters] ([LDV]) met.", "acronym", "LDV"),
        ("[Acme Corp] ( [ACM.N] ) fell.", "ticker", "ACM.N"),
        ("[Acme Corp] [ACM.N] fell.", "ticker", "ACM.N"),
        ("{Ana Roe}, 39, the {Duchess of Ely}, left.", "title", "Duchess of Ely"),
    ],
)
def test_second_names(marked, kind, text):
    assert [(found.chain, found.kind, found.text) for found in described(marked).definitions] == [
        (0, kind, text)
    ]


def test_titles_that_stand_in_for_names():
    found = described(
        "The Queen met the French President, the Prime Minister {Ana Roe} and the Board."
    ).titles
    assert [(title.text, title.country) for title in found] == [("Queen", None), ("President", "France")]


def test_cues():
    found = described("Ms {Roe}, 39, said she had sold shares of [Acme], which lost its plant in <Ely>.")
    assert found.cues == [Cue.TITLED | Cue.AGE | Cue.SHE, Cue.FIRM | Cue.WHICH | Cue.IT, Cue.IN]


def test_any_run_of_words_is_read():
    words = [
        "{Ana Roe}",
        "{Roe}",
        "[Acme]",
        "<Ely>",
        ",",
        "(",
        ")",
        ".",
        "'s",
        "former",
        "chief",
        "minister",
        "of",
        "the",
        "who",
        "was",
        "and",
        "French",
        "\n",
    ]
    chance, count = random.Random(0), 0
    for _ in range(500):
        marked = "".join(chance.choice(["", " ", " "]) + word for word in chance.choices(words, k=12))
        text = re.sub(r"[][{}<>]", "", OPENING + marked)
        for role in described(marked).roles:
            assert text[role.start : role.end] in ("Ana Roe", "Roe") and (role.role or role.organisation)
            count += 1
    assert count > 50
