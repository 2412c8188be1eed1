"""What the corpus as a whole says of a name: its type, its short forms, and who holds an office."""

import numpy as np
import pytest
from support.stories import about, background, entities_of, load, same, stories, story

from newsgraph.ingest.coreference import chain_mentions
from newsgraph.ingest.mending import mend_spans
from newsgraph.ingest.tagger.spans import tidy_spans
from newsgraph.matching.resolution.careers import join_by_post, part_by_post
from newsgraph.model import Span
from newsgraph.pipeline import build


def test_a_name_that_is_used_as_a_firms_is_no_person(news):
    firm = stories("f", 4, "The ~ desk at [Roe Harland], which ~ fell.")
    firm += stories("g", 3, "The ~ shares of [Roe Harland] fell.")
    town = stories("t", 8, "The ~ was in [Kel Obuya] on the ~ day.")
    quiet = stories("q", 12, "The ~ of [Ulla Brenn] and the ~ day.")
    load(news, firm, town, quiet, about("Di Vexley", 3), types="all")
    types = dict(news.entities().select("name", "type").rows())
    assert None not in entities_of(news, "Roe Harland").values()
    assert types == {
        "Roe Harland": "ORG",
        "Kel Obuya": "PLACE",
        "Ulla Brenn": "PERSON",
        "Di Vexley": "PERSON",
    }
    news.build(types="person")
    assert dict(news.mentions().select("text", "type").rows()) == types


@pytest.mark.parametrize(("name", "type"), [("Kel Obuya", "PLACE"), ("Maria Obuya", "PERSON")])
def test_a_stray_tag_tells_only_against_an_unfamiliar_name_and_all_its_tags_go_together(news, name, type):
    load(news, stories("p", 2, f"The ~ of [{name}] ~ end."), [story("l", f"The ~ <{name}>.")], types="all")
    assert news.entities().select("type", "articles").rows() == [(type, 3)]


def test_somebody_who_is_only_in_bylines_is_no_entity(news):
    signed = story("a", "The ~ of [Di Vexley] ~ end.\n(Reporting by [Cy Ormrod]; Editing by [Di Vexley])\n")
    load(news, [signed])
    assert news.entities()["name"].to_list() == ["Di Vexley"]
    assert entities_of(news, "Cy Ormrod") == {"a": None}


def test_an_acronym_goes_where_the_articles_define_it_and_never_by_its_letters(news):
    full = stories("long", 4, "The ~ of {Tarrant Valley Power} ~ end.")
    full += stories("other", 4, "The ~ of {Kelmar Workers Party} ~ end.")
    short = stories("tvp", 4, "The ~ of {TVP} ~ end.") + stories("pkw", 4, "The ~ of {PXK} ~ end.")
    load(news, full, short, stories("def", 1, "The ~ {Kelmar Workers Party} ({PXK}) ~ end."), types="org")
    assert same(news, "PXK", "Kelmar Workers Party") and not same(news, "TVP", "Tarrant Valley Power")
    assert "define" in news.explain("PXK", "Kelmar Workers Party").steps[0].reason
    assert "too few articles define" in str(news.explain("TVP", "Tarrant Valley Power"))


def test_a_short_form_follows_its_usual_meaning_and_explain_gives_the_exceptions(news):
    both = "The ~ of {Quillon %s} ~ end. Then {Quillon} ~ fell."
    alone = stories("alone", 5, "The ~ of {Quillon} ~ end.")
    load(news, stories("a", 6, both % "Haddawi"), stories("b", 1, both % "Vexley"), alone, types="org")
    assert entities_of(news, "Quillon")["alone0"] == entities_of(news, "Quillon Haddawi")["a0"]
    assert news.explain("Quillon", "Quillon Haddawi").same
    assert "But in 1 article, Quillon stands for Quillon Vexley" in str(
        news.explain("Quillon", "Quillon Vexley")
    )


@pytest.mark.parametrize("by_update", [False, True])
def test_a_short_form_of_several_organisations_goes_by_its_context_or_to_nobody(news, monkeypatch, by_update):
    monkeypatch.setattr(build, "SMALL", 0)
    both, alone = "The ~ of {%s Rovers} ~ end. Then {Rovers} ~ fell.", "The ~ of {Rovers} ~ end."
    defined = [story(f"a{n}", both % "Ormrod", "senate") for n in range(4)]
    defined += [story(f"b{n}", both % "Tarrant", "science") for n in range(4)]
    bare = [story(topic, alone, topic) for topic in ("senate", "science", "war")]
    load(news, defined, [] if by_update else bare, background(), types="org")
    if by_update:
        news.import_articles(bare, use_mentions=True, workers=1)
        assert not news.update().full
    found = entities_of(news, "Rovers")
    assert [found[id] for id in ("senate", "science", "war")] == [found["a0"], found["b0"], None]
    assert sorted(news.entities()["name"]) == ["Ormrod Rovers", "Tarrant Rovers"]
    assert "But in 5 articles, Rovers stands for" in str(news.explain("Rovers", "Ormrod Rovers"))
    assert "But in 5 articles, Rovers stands for" in str(news.explain("Rovers", "Tarrant Rovers"))


def test_each_country_has_its_own_ministry(news):
    texts = [
        "The ~ Chinese {Foreign Ministry} said ~ so. The {Foreign Ministry} said no more.",
        "The ~ {Chinese Foreign Ministry} said ~ so.",
        "The ~ of the French {Foreign Ministry} ~ and the Chinese {Foreign Ministry} and Japanese {Quillon}.",
    ]
    load(news, [story(str(number), text) for number, text in enumerate(texts)], types="org")
    found = dict(news.entities().select("name", "articles").rows())
    assert found == {"Chinese Foreign Ministry": 3, "Foreign Ministry (France)": 1, "Quillon": 1}


def test_a_ministry_with_no_place_is_that_of_the_articles_country(news):
    texts = [
        "The ~ of <Kenya> ~ Kenyan ~ {Health Ministry} said ~ so.",
        "The ~ of <Kenya>'s {Health Ministry} said ~ so.",
        "The ~ of <Nepal> ~ <Nepal> ~ {Health Ministry} said ~ so.",
        "The ~ of <Nepal> ~ <Nepal> ~ <Kenya> ~ <Kenya> ~ {Trade Ministry} said ~ so.",
    ]
    load(news, [story(str(number), text) for number, text in enumerate(texts)], types="org")
    found = dict(news.entities().select("name", "articles").rows())
    assert found == {"Health Ministry (Kenya)": 2, "Health Ministry (Nepal)": 1, "Trade Ministry": 1}


@pytest.mark.parametrize("at_home", [0, 20])
def test_a_court_goes_by_its_articles_country_unless_most_stories_are_at_home(news, at_home):
    abroad = "The ~ of <%s> ~ <%s> ~ {Supreme Court} said ~ so."
    counts = {"Kenya": 3, "Nepal": 2, "Ghana": 1}
    load(
        news,
        *(stories(place, count, abroad % (place, place)) for place, count in counts.items()),
        [story("placed", "The ~ of <Nepal>'s {Supreme Court} said ~ so.")],
        stories("home", at_home, "The ~ of the {Supreme Court} said ~ so."),
        background(),
        types="org",
    )
    found = entities_of(news, "Supreme Court")
    if at_home:
        assert found["Kenya0"] == found["Nepal0"] == found["Ghana0"] == found["home0"] is not None
    else:
        assert found["Kenya0"] == found["Kenya2"] is not None and found["Ghana0"] is None
        assert found["Nepal0"] == found["placed"] != found["Kenya0"]


def test_two_kings_whose_names_are_one_in_translation_stay_two(news):
    load(news, stories("k", 6, "The ~ when King [Filipe] of <Spain> met King [Philippe] of <Belgium> ~ end."))
    assert not same(news, "Filipe", "Philippe")


@pytest.mark.parametrize(
    ("marked", "kept"),
    [
        ("So {Health} Secretary [Ana Roe] said.", ["Ana Roe"]),
        ("So the Minister for {Foreign Affairs} and {Quillon} said.", ["Quillon"]),
        ("So {US Defense} Secretary [Ana Roe] said.", ["US", "Ana Roe"]),
        (
            "So a {Labour} minister and the {Navy} secretary told the {Treasury}.",
            ["Labour", "Navy", "Treasury"],
        ),
    ],
)
def test_a_portfolio_in_a_title_is_no_organisation(marked, kept):
    article = story("a", marked)
    spans = [Span(each["start"], each["end"], each["type"]) for each in article["mentions"]]
    (mended,) = mend_spans([article["text"]], [spans])
    assert [article["text"][start:end] for start, end, _ in mended] == kept


@pytest.mark.parametrize(
    "credit",
    ["(Reporting By [Cy Ormrod])", "( Editing by Al Vane,\n[Cy Ormrod] )", "(Reporting [Cy Ormrod])"],
)
def test_a_sign_off_is_known_however_it_is_typed(news, credit):
    load(news, [story("a", f"The ~ of [Di Vexley] ~ end. {credit}")])
    assert news.entities()["name"].to_list() == ["Di Vexley"]


@pytest.mark.parametrize(
    ("marked", "chains"),
    [
        ("{Societe Quillon} fell. {SocQuil} rose.", 1),
        ("{Ormrod United} won. {Orm Utd} lost.", 1),
        ("{Vexlagroup} ({VX.N}) fell. {Vexla} rose.", 1),
        ("{Vexlagroup} fell. {Vexla} rose.", 2),
        ("{Tal Obuya} fell. {TO} rose.", 1),
        ("{Mara Tolvane} fell. {MT} rose.", 1),
        ("{Ormrod Red Kites} won. The {Red Kites} lost.", 1),
        ("{Quillon Post} sued. The {Post} lost.", 1),
        ("{Vexley's Rating Service} cut it. {Vexley}'s said so.", 1),
        ("{Quillon} fell. {Quillon Maps} rose. {Quillon} said so.", 2),
        ("{West Tarrant Rovers} won. {Tarrant Rovers} lost.", 2),
        ("{TO} rose. {Tal Obuya} fell.", 2),
        ("{TRX Obuya} fell. {TO} rose.", 2),
        ("{Tal Obuya} fell. {TO} ({TO.L}) rose.", 2),
    ],
)
def test_short_forms_within_an_article(marked, chains):
    article = story("a", marked)
    spans = [Span(each["start"], each["end"], each["type"]) for each in article["mentions"]]
    assert len(chain_mentions(("", article["text"]), ([], spans))) == chains


@pytest.mark.parametrize("by_update", [False, True])
def test_a_former_name_or_a_recurring_title_joins_names_that_share_no_letters(news, monkeypatch, by_update):
    monkeypatch.setattr(build, "SMALL", 0)
    names = ["Ana Roe", "Lil Quillon", "Duchess of Ely", "Cy Ormrod", "Earl of Tarrant"]
    defining = [
        *stories("nee", 1, "The ~ of [Ana Roe], née [Lil Quillon], ~ end."),
        *stories("title", 2, "The ~ of [Ana Roe], 39, the [Duchess of Ely], ~ end."),
        *stories("once", 1, "The ~ of [Cy Ormrod], the [Earl of Tarrant], ~ end."),
    ]
    load(news, *(about(name, 3) for name in names), [] if by_update else defining)
    if by_update:
        news.import_articles(defining, use_mentions=True, workers=1)
        assert not news.update().full
    assert same(news, "Ana Roe", "Lil Quillon") and same(news, "Ana Roe", "Duchess of Ely")
    assert not same(news, "Cy Ormrod", "Earl of Tarrant")


def test_an_office_goes_to_its_holder_at_that_date_or_to_nobody(news):
    held, bare = "On the ~ now, Prime Minister [%s] said that the ~ way.", "So the Prime Minister said ~ no."
    load(
        news,
        stories("a", 12, held % "Ana Roe", published="2020-03-01"),
        stories("b", 12, held % "Cy Ormrod", published="2024-03-01"),
        [story("early", bare, published="2020-03-05"), story("late", bare, published="2024-03-05")],
        [story("elsewhere", bare, "science", "2024-03-05"), story("unheld", "So the Governor said ~ no.")],
        [story("film", "A prize for The Prime Minister was ~ no.", published="2024-03-05")],
        background(),
    )
    assert entities_of(news, "Prime Minister") == {
        "early": entities_of(news, "Ana Roe")["a0"],
        "late": entities_of(news, "Cy Ormrod")["b0"],
    }
    assert entities_of(news, "Governor") == {} and sorted(news.entities()["articles"]) == [13, 13]
    assert news.build(method="paper").statistics["references"] == 2


def test_a_usual_role_joins_groups_unless_their_employers_differ():
    labels = np.array([0, 0, 0, 0, 0, 1, 2, 3, 4])
    posts = np.array([(1, 7)] * 4 + [(2, 0), (1, 0), (1, 8), (2, 0), (0, 0)])
    assert join_by_post(labels, posts).tolist() == [0, 0, 0, 0, 0, 0, 2, 3, 4]


@pytest.mark.parametrize(("later", "role", "people"), [(0, 2, 2), (400, 2, 1), (0, 1, 1)])
def test_two_posts_are_two_peoples_only_if_held_at_once_under_other_roles(later, role, people):
    days = np.tile(np.arange(1, 400, 100), 2) + np.repeat([0, later], 4)
    posts = np.column_stack([np.repeat([1, role], 4), np.repeat([7, 8], 4), days])
    cosines = np.kron(np.eye(2), np.full((4, 4), 0.2)) + 0.03
    assert len(set(part_by_post(np.zeros(8, int), posts, cosines))) == people


def test_an_entity_is_shown_by_neither_a_ticker_nor_an_initial(news):
    firm = [
        story(f"f{n}", f"~ {{Quillon Oil{form}}} ({{QO.N}}) ~") for n, form in enumerate(["", "", " Inc"])
    ]
    load(news, firm, stories("a", 1, "~ [Dara Vexley] and ~ [D Vexley] ~"), about("D Vexley", 3), types="all")
    assert sorted(news.entities()["name"]) == ["Dara Vexley", "Quillon Oil"]


@pytest.mark.parametrize(
    ("marked", "name"),
    [
        ('Then Daniel "the [Rock" Vexley] won.', "Daniel Vexley"),
        ("[Daniel Vexley] won. So ['Rock' Vexley] left.", "Daniel Vexley"),
    ],
)
def test_a_nickname_in_quotes_is_no_given_name(news, marked, name):
    load(news, [story("a", marked)])
    assert set(news.mentions()["entity_id"]) == set(news.entities().filter(name=name)["id"])


def test_an_organisation_turns_round_only_about_a_link(news):
    names = ["Radio Quillon", "Quillon Radio", "Tarrant University", "University of Tarrant"]
    load(
        news, *(stories(name, 3, f"The ~ of {{{name}}} ~ end.") for name in names), background(), types="org"
    )
    assert same(news, *names[2:]) and "another word order" in str(news.explain(*names[:2]))


def test_a_senior_who_is_named_beside_his_son_is_another_man(news):
    both = story("both", "The ~ of [Cy Ormrod] and ~ of [Cy Ormrod Sr.] ~ end.")
    load(news, about("Cy Ormrod", 4), [both], background())
    assert not same(news, "Cy Ormrod", "Cy Ormrod Sr.")


def test_a_name_does_not_stop_at_its_digits():
    text = "The Tarrant 58ers won."
    assert [text[start:end] for start, end, _ in tidy_spans(text, [(4, 14, "ORG")])] == ["Tarrant 58ers"]


@pytest.mark.parametrize(
    ("marked", "types"),
    [
        ("[Di Vexley] won. [Vexley] beat them. {Vexley} left.", "PERSON PERSON PERSON"),
        ("{Ormrod Vale} won. {Ormrod Vale} drew. [Ormrod Vale] lost.", "ORG ORG ORG"),
        ("[Di Vexley] runs {Vexley}. [Vexley] sold {Vexley} and {Vexley}.", "PERSON ORG PERSON ORG ORG"),
    ],
)
def test_an_article_outvotes_a_stray_tag_unless_a_firm_has_its_founders_name(marked, types):
    article = story("a", marked)
    spans = [Span(each["start"], each["end"], each["type"]) for each in article["mentions"]]
    assert [span.type for span in mend_spans([article["text"]], [spans])[0]] == types.split()
