import random

import polars as pl
import pytest
from support.sample import built_sample, copy_sample
from support.stories import about, background, crowd, edges, entities_of, load, same, stories, story

import newsgraph
from newsgraph.demo import sample_articles
from newsgraph.matching.resolution.parameters import PARAMETERS
from newsgraph.matching.resolution.references import References


def test_the_sample_is_resolved_as_its_cast_says():
    with newsgraph.open(built_sample(), readonly=True) as news:
        # Reporters are only in bylines, so they are nobody.
        told = [
            each | {"mentions": each["mentions"][each["text"].startswith("By ") :]}
            for each in sample_articles()
        ]
        score = news.eval_entities(told).b_cubed
    assert score.precision > 0.999 and score.recall > 0.97


def test_well_known_look_alikes_are_recorded_with_the_reason_why_they_are_two():
    with newsgraph.open(built_sample(), readonly=True) as news:
        apart = news.matches().filter(merged=False).select("name_a", "name_b", "reason").rows()
    assert ("Daniel Moravchek", "Daniela Moravchek", "a man and a woman") in apart


def test_look_alikes_do_not_join_crowded_blocks_and_nobody_moves(tmp_path, monkeypatch):
    monkeypatch.setitem(vars(PARAMETERS), "look_alike_block", 1)
    with newsgraph.open(copy_sample(tmp_path)) as news:
        entities, matches = news.entities(), news.matches()
        news.build(workers=1)
        assert news.entities().equals(entities)
        assert news.matches().filter("merged").equals(matches.filter("merged"))
        assert "a man and a woman" not in news.matches()["reason"]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Mahmoud Abbas", "Mahmud Abbas"),
        ("Muammar Gaddafi", "Moammar Gadhafi"),
        ("Robert Menendez", "Bob Menendez"),
        ("Shinzo Abe", "Abe Shinzo"),
        ("José Zapatero", "JOSE ZAPATERO"),
        ("Kirstjen Nielsen", "Kirstjen M. Nielsen"),
    ],
)
def test_variants_in_one_context_merge(news, a, b):
    load(news, about(a, 5), about(b, 1))
    assert same(news, a, b)
    assert news.entities()["name"].to_list() == [a]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Tim Johnson", "Jim Johnson"),
        ("Warren Taylor", "Karen Taylor"),
        ("George W. Bush", "George H. W. Bush"),
        ("Walter Pemberlake Jr.", "Walter Pemberlake Sr."),
        ("Walter Pemberlake Jr.", "Walter Pemberlake"),
    ],
)
def test_no_context_outvotes_a_conflict(news, a, b):
    load(news, about(a, 6), about(b, 6), stories("both", 6, f"On ~ days [{a}] met ~ [{b}]."), threshold=0.01)
    assert not same(news, a, b)


@pytest.mark.parametrize(("articles", "merged"), [(2, True), (12, False)])
def test_a_near_spelling_too_common_to_be_a_typo_needs_more_than_the_threshold(news, articles, merged):
    load(news, about("Peter Halvorsen", 14), about("Peter Halversen", articles))
    news.build(threshold=news.matches()["probability"].item() - 0.001)
    assert same(news, "Peter Halvorsen", "Peter Halversen") == merged
    assert ("established" in news.matches()["reason"].item()) != merged


def test_typos_of_a_famous_name_need_not_resemble_each_other():
    # 0 is the name, 1 to 3 its typos. The last typo scores well with the name and badly with the others.
    pairs = pl.DataFrame({"a": [0, 0, 0, 1, 2], "b": [1, 2, 3, 3, 3], "probability": [1.0, 1, 0.9, 0.1, 0.1]})
    for articles, clusters in ((400, 1), (1, 2)):
        references = References(None, pl.DataFrame({"articles": [articles, 1, 1, 1], "type": 0}), None)
        assert len(set(references.cluster(pairs, 0.7))) == clusters


def test_somebody_known_by_initials_is_not_the_bearer_of_a_given_name(news):
    load(news, about("H.R. Okonjo", 10), about("Henry Okonjo", 10), threshold=0.01)
    assert not same(news, "H.R. Okonjo", "Henry Okonjo")


def test_a_shared_name_goes_to_father_or_son_and_never_joins_them(news):
    father, son = about("George H. W. Bush", 6, "war"), about("George W. Bush", 6, "senate")
    load(news, father, son, about("George Bush", 3, "war", "f"), about("George Bush", 3, "senate", "s"))
    found = entities_of(news, "George Bush")
    assert {found["f0"], found["f2"]} == set(entities_of(news, "George H. W. Bush").values())
    assert {found["s0"], found["s2"]} == set(entities_of(news, "George W. Bush").values())
    assert found["f0"] != found["s0"]


def test_a_common_name_is_split_by_context_and_a_rare_one_is_not(news):
    topics = ("football", "science")
    load(
        news,
        *(
            about(name, 4, topic, name + topic)
            for name in ("John Smith", "Zbigniew Okonjo")
            for topic in topics
        ),
    )
    smiths = entities_of(news, "John Smith")
    assert [len({smiths[f"John Smith{topic}{n}"] for n in range(4)}) for topic in topics] == [1, 1]
    assert len(set(smiths.values())) == 2
    assert len(set(entities_of(news, "Zbigniew Okonjo").values())) == 1


@pytest.mark.parametrize(("titles", "people"), [(("spokeswoman", "spokesman"), 1), (("Mrs.", "Mr."), 2)])
def test_a_rare_name_is_parted_by_honorifics_but_not_by_the_wording_of_a_role(news, titles, people):
    marked = "On the ~ now, {} [Oxa Yarnell] said that the ~ way."
    load(news, *(stories(title, 3, marked.format(title)) for title in titles))
    assert len(set(entities_of(news, "Oxa Yarnell").values())) == people


def test_a_bare_surname_goes_to_the_person_of_its_moment_or_to_nobody(news):
    bill, hillary = (
        about("Bill Clinton", 30, "war", published="1996-05-01"),
        about("Hillary Clinton", 30, published="2016-05-01"),
    )
    bare = [
        *about("Clinton", 1, "war", "then", published="1996-05-02"),
        *about("Clinton", 1, "senate", "now", published="2016-05-02"),
        *about("Clinton", 1, "football", "unrelated", published="2006-05-02"),
    ]
    load(news, bill, hillary, bare)
    found = entities_of(news, "Clinton")
    assert found["then0"] == entities_of(news, "Bill Clinton")["Bill Clinton0"]
    assert found["now0"] == entities_of(news, "Hillary Clinton")["Hillary Clinton0"]
    assert found["unrelated0"] is None


def test_a_mononym_is_somebody_and_a_common_word_is_not(news):
    load(
        news,
        about("Ronaldinho", 3, "football"),
        about("Smith", 3),
        about("John", 3),
        about("Dodd-Frank", 3),
        about("Hauliers", 5),
    )
    assert news.entities()["name"].to_list() == ["Ronaldinho"]


def test_a_town_tagged_once_as_a_person_is_no_person(news):
    load(news, stories("town", 4, "It ~ rained in <Santa Teresa> on ~ Monday."), about("Santa Teresa", 1))
    assert news.entities().is_empty()
    news.build(types="all")
    assert news.entities().select("type", "articles").rows() == [("PLACE", 5)]


def test_organisations_and_places_have_their_own_rules(news):
    named = ["{Bank of America}", "{Bank of America Corp.}", "{Bank of England}", "<U.S.>", "<United States>"]
    load(
        news, *(stories(name, 4, f"On the ~ matter {name} has ~ views.") for name in named), types="org,place"
    )
    assert same(news, "Bank of America", "Bank of America Corp.") and same(news, "U.S.", "United States")
    assert not same(news, "Bank of America", "Bank of England")


def test_a_line_that_an_outlet_repeats_makes_no_edge(news):
    promotion = "\n\nEvery weekday our hosts [Ann Quillon] and [Bo Tarrant] bring you the best stories.\n\n"
    load(
        news,
        stories("a", 8, "The ~ plan of [Cy Ormrod] pleased the ~ aide [Di Vexley]." + promotion),
        crowd(),
    )
    assert edges(news) == {frozenset(["Cy Ormrod", "Di Vexley"]): 8}


def test_reprints_count_once_unless_articles_are_counted(news):
    wire = story(
        "wire", "The ~ plan of [Cy Ormrod] pleased the ~ aide [Di Vexley]. " + "There was more ~ talk. " * 8
    )
    load(news, [wire | {"id": f"copy{n}", "source": f"Outlet {n}"} for n in range(6)], crowd())
    assert edges(news) == {}
    news.build(count="articles")
    assert list(edges(news).values()) == [6]


def test_a_list_of_names_does_not_flood_the_graph(news):
    chance = random.Random(0)
    people = [
        " ".join("".join(chance.choices("bcdfgklmnprstvaeiou", k=8)).title() for _ in "ab")
        for _ in range(2_000)
    ]
    lists = [
        story(f"list{n}", " and the ".join(f"[{name}]" for name in chance.sample(people, 2_000)))
        for n in range(6)
    ]
    built = load(news, lists, background())
    assert built.statistics["entities"] > 1_900 and built.statistics["pairs"] == 0


@pytest.mark.parametrize("method", ["learned", "paper"])
def test_the_order_of_arrival_changes_nothing(tmp_path, method):
    results = []
    for seed in (1, 2):
        articles = random.Random(seed).sample(sample_articles()[:300], 300)
        with newsgraph.open(tmp_path / f"{seed}.db") as news:
            built = load(news, articles, method=method, types="all")
            results.append(
                [
                    built.fingerprint,
                    *(f.rows() for f in (news.entities(), news.edges(), news.mentions(), news.matches())),
                ]
            )
    assert results[0] == results[1] and all(results[0])


def test_a_build_says_which_settings_differ_from_the_last(news, cli):
    load(news, about("Mahmoud Abbas", 2), types="all")
    assert "differ from the last build's: types." in cli("build", "--store", news.path).stdout
    assert "differ" not in cli("build", "--store", news.path).stdout


@pytest.mark.parametrize("method", ["learned", "paper"])
def test_an_empty_store_and_one_without_names_build(news, method):
    assert news.build(method).statistics["entities"] == 0
    assert load(news, background(3), method=method).statistics["articles"] == 3
