import csv
import math

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.sample import copy_sample
from support.stories import about, crowd, entities_of, load, same, stories

import newsgraph
from newsgraph import NewsgraphError
from newsgraph.pipeline import touched
from newsgraph.store import results


def ids(news):
    return dict(news.entities().select("name", "id").rows())


def test_a_merge_brings_both_sides_variants_and_its_undo_gives_the_id_back(news):
    load(news, about("Bruce Jenner", 3), about("Bruce Jener", 1), about("Caitlyn Jenner", 5))
    before = ids(news)
    news.merge("Bruce Jenner", "Caitlyn Jenner", author="Kim", note="one person")
    assert ids(news) == {"Caitlyn Jenner": before["Caitlyn Jenner"]}
    assert news.people(before["Bruce Jenner"])["name"].to_list() == ["Caitlyn Jenner"]
    news.undo()
    assert ids(news) == before
    (row,) = news.verdicts().rows(named=True)
    assert (row["kind"], row["author"], row["note"]) == ("merge", "Kim", "one person") and row["retired"]


@pytest.mark.parametrize("other", ["Ann Quillon", "Bo Tarrant", "Yves Ormrod", "Zara Vexley"])
def test_undoing_a_merge_of_equals_gives_each_their_own_id(news, other):
    load(news, about("Milo Haddawi", 3), about(other, 3))
    before = ids(news)
    news.merge("Milo Haddawi", other)
    news.undo()
    assert ids(news) == before


def test_ids_last_as_earlier_articles_arrive_and_across_methods(news):
    load(news, about("Mahmud Abbas", 2, prefix="m"))
    (issued,) = ids(news).values()
    load(news, about("Mahmoud Abbas", 9, prefix="a"))
    assert ids(news) == {"Mahmoud Abbas": issued}
    news.build(types="org")
    news.build()
    assert ids(news) == {"Mahmoud Abbas": issued}


def test_a_split_reaches_inside_articles(news):
    load(news, stories("a", 3, "The ~ adviser [Michael Flynn] left. Later ~ [Mike Flynn] wrote."))
    assert same(news, "Michael Flynn", "Mike Flynn")
    news.split("Mike Flynn")
    assert not same(news, "Michael Flynn", "Mike Flynn")
    assert news.entities()["articles"].to_list() == [3, 3]
    news.undo()
    assert same(news, "Michael Flynn", "Mike Flynn")


def test_namesakes_are_split_by_article_and_can_be_merged_again(news):
    load(news, about("Zbigniew Okonjo", 5, prefix="z"))
    news.split("Zbigniew Okonjo", articles=["z1", "z3"])
    found = entities_of(news, "Zbigniew Okonjo")
    assert found["z1"] == found["z3"] != found["z0"] == found["z2"] == found["z4"]
    with pytest.raises(NewsgraphError, match="could be several"):
        news.rename("Zbigniew Okonjo", "Z")
    news.rename(found["z1"], "Zbigniew Okonjo (painter)")
    assert ids(news) == {"Zbigniew Okonjo": found["z0"], "Zbigniew Okonjo (painter)": found["z1"]}
    news.merge(found["z0"], found["z1"])
    assert len(news.entities()) == 1


def test_a_bare_nickname_can_be_merged(news):
    load(news, about("Benjamin Netanyahu", 3), about("Bibi", 1, "football"))
    news.merge("Bibi", "Benjamin Netanyahu")
    assert same(news, "Bibi", "Benjamin Netanyahu")
    assert news.entities()["name"].to_list() == ["Benjamin Netanyahu"]


def test_a_bare_name_is_an_alias_only_while_a_verdict_names_it(news):
    load(news, about("Zbigniew Okonjo", 8, prefix="z"), about("Okonjo", 1, prefix="bare"))
    assert same(news, "Okonjo", "Zbigniew Okonjo")
    first = results_of(news)
    news.split("Zbigniew Okonjo", articles=["z1", "bare0"])
    assert news.entities()["aliases"].to_list() == [["Zbigniew Okonjo"]] * 2
    news.undo()
    news.merge("Okonjo", "Zbigniew Okonjo")
    news.undo()
    assert results_of(news) == first


def results_of(news):
    tables = ("entities", "aliases", "appearances", "matches", "pairs", "edges", "margins", "moved_mentions")
    return {table: results.load(news._store, table).rows() for table in tables}


def test_verdicts_move_nobody_else_and_give_what_a_full_build_gives(tmp_path):
    with newsgraph.open(copy_sample(tmp_path)) as news:
        first, people = results_of(news), news.entities()
        varied = people.filter(pl.col("name") == "Mahmoud Darwazani").row(0, named=True)
        others = people.filter(pl.col("id") != varied["id"], pl.col("name").is_unique())
        a, b, c, d = others["name"][:4]
        strangers = pl.col("entity_id").is_in(others["id"][4:].implode())
        theirs = news.mentions().filter(strangers)
        news.merge(a, b), news.split(a, c), news.ignore(d), news.split("Mahmud Darwazani")
        assert not news.last_build().full and news.mentions().filter(strangers).equals(theirs)
        obeyed = results_of(news)
        assert all(obeyed[table] != first[table] for table in list(first)[:-1])
        news.build()
        assert results_of(news) == obeyed
        for _ in range(4):
            news.undo()
        assert results_of(news) == first


def test_a_split_of_two_who_are_apart_moves_nothing(news):
    text = "The ~ adviser [Zbigniew K. Okonjo] left. Later ~ [Zbigniew Okonjo] wrote."
    load(news, stories("a", 3, text), about("Zbigniew Okonjo", 2), about("Salam Fayyad", 2))
    before = news.mentions()
    news.split("Zbigniew Okonjo", "Salam Fayyad")
    assert news.mentions().equals(before)


NAMES = ["Mahmoud Abbas", "Mahmud Abbas", "Mahmood Abbas", "Salam Fayyad", "Saeb Erekat"]


@pytest.mark.filterwarnings("ignore:Verdict")
@settings(max_examples=8)
@given(
    st.lists(st.tuples(st.booleans(), st.permutations(NAMES)), min_size=2, max_size=4),
    st.sampled_from(["learned", "paper"]),
)
def test_the_latest_verdict_is_always_obeyed_and_all_can_be_undone(tmp_path_factory, decisions, method):
    with newsgraph.open(tmp_path_factory.mktemp("verdicts") / "news.db") as news:
        load(news, *(about(name, 6 - rank) for rank, name in enumerate(NAMES)), method=method)
        before = news.entities()["aliases"].to_list()
        for merging, (a, b, *_) in decisions:
            (news.merge if merging else news.split)(a, b)
            assert same(news, a, b) == merging
        for _ in decisions:
            news.undo(rebuild=False)
        news.build(method)
        assert news.entities()["aliases"].to_list() == before


THREE = MERKEL, JOHNSON, ROBERTS = "Angela Merkel", "Boris Johnson", "John Roberts"


def test_the_command_says_which_verdict_goes_and_which_comes_back(cli, news):
    load(news, *(about(name, 2) for name in THREE))
    cli("split", MERKEL, JOHNSON, "--store", news.path)
    assert not cli("merge", MERKEL, ROBERTS, "--store", news.path).stderr
    told = cli("merge", ROBERTS, JOHNSON, "--store", news.path).stderr
    assert f"{MERKEL} and {JOHNSON} are two) is withdrawn" in told and "undo 3" in told
    assert "Back in force: verdict 1" in cli("undo", "--store", news.path).stdout
    assert same(news, MERKEL, ROBERTS) and not same(news, MERKEL, JOHNSON)


@pytest.mark.parametrize("rebuild", [True, False])
@pytest.mark.parametrize("split_first", [True, False])
def test_no_verdict_is_overruled_in_silence(news, rebuild, split_first):
    load(news, *(about(name, 2) for name in THREE))
    merges = [(news.merge, MERKEL, ROBERTS), (news.merge, ROBERTS, JOHNSON)]
    split = [(news.split, MERKEL, JOHNSON)]
    *earlier, (rule, a, b) = split + merges if split_first else merges + split
    made = [each(*pair, rebuild=rebuild) for each, *pair in earlier]
    with pytest.warns(UserWarning, match="is withdrawn"):
        last = rule(a, b)
    assert last.withdrew == (made[0 if split_first else 1],)
    assert same(news, MERKEL, JOHNSON) == split_first and same(news, MERKEL, ROBERTS)
    assert news.undo().restored == last.withdrew
    assert same(news, MERKEL, JOHNSON) != split_first


def test_a_merge_says_which_of_two_chosen_names_goes(news):
    load(news, *(about(name, 2) for name in THREE))
    news.rename(MERKEL, "The Chancellor")
    news.rename(JOHNSON, "The Premier")
    with pytest.warns(UserWarning, match="shown as The Chancellor"):
        news.merge(MERKEL, JOHNSON)
    news.undo()
    assert set(ids(news)) == {"The Chancellor", "The Premier", ROBERTS}


def test_a_split_of_many_articles_counts_them(cli, news):
    load(news, about("Zbigniew Okonjo", 12, prefix="a"))
    chosen = [word for n in range(11) for word in ("--article", f"a{n}")]
    assert "somebody else in 11 articles" in cli("split", "Zbigniew Okonjo", *chosen).stdout


def test_ignoring_drops_the_entity_and_its_edges(news):
    load(news, stories("a", 6, "The ~ plan of [Cy Ormrod] pleased ~ [Getty Images]."), crowd())
    assert len(news.edges()) == 1
    news.ignore("getty images")
    assert "Cy Ormrod" in ids(news) and "Getty Images" not in ids(news) and news.edges().is_empty()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["merge", "Tim Halvorsbi", "Jim Halvorsby"], "The nearest: 'Tim Halvorsby'"),
        (["merge", "Tim Halvorsby", "tim halvorsby"], "nothing to merge"),
        (["split", "Jim Halvorsby"], "is one name"),
        (["split", "Jim Halvorsby", "--article", "nowhere"], "'nowhere'"),
        (["rename", "Jim Halvorsby", " "], "empty"),
        (["rename", "Marlbeck", "K. Marlbeck"], "The nearest: 'Katherine Marlbeck'"),
        (["ignore", "Marlbeck"], "The nearest: 'Katherine Marlbeck'"),
        (["undo"], "no verdict"),
    ],
)
def test_a_verdict_that_makes_no_sense_is_refused(tmp_path, cli, arguments, cause):
    copy_sample(tmp_path)
    assert cause in cli(*arguments, status=1).stderr


@pytest.fixture
def doubtful(news):
    groups = [
        about("Steve Warren", 4),
        about("Steven Warren", 3, "war"),
        about("Dan Webb", 1),
        about("Daniel Webb", 1, "war"),
    ]
    load(news, *groups)
    return news


def test_a_review_sheet_is_filled_in_and_applied(tmp_path, cli, doubtful):
    cli("review", "-o", "sheet.csv")
    with (tmp_path / "sheet.csv").open() as sheet:
        rows = list(csv.DictReader(sheet))
    assert {row["name_a"] for row in rows} == {"Steve Warren", "Dan Webb"}
    at_stake = [
        int(row["articles"]) * abs((row["merged"] == "true") - float(row["probability"])) for row in rows
    ]
    assert at_stake[0] > at_stake[1]
    rows.sort(key=lambda row: row["name_a"], reverse=True)
    assert all(row["name_b"] in row["snippet_b"] for row in rows)
    assert "may hold answers" in cli("review", "-o", "sheet.csv", status=1).stderr

    def fill(*answers):
        with (tmp_path / "sheet.csv").open("w") as sheet:
            writer = csv.DictWriter(sheet, list(rows[0]), delimiter=";")
            writer.writeheader()
            writer.writerows(row | {"same": answer} for row, answer in zip(rows, answers, strict=True))

    fill("Yes", "perhaps")
    assert "'perhaps'" in cli("review", "--apply", "sheet.csv", status=1).stderr
    assert doubtful.verdicts().is_empty()
    fill("Yes", "0")
    cli("review", "--apply", "sheet.csv")
    assert same(doubtful, "Steve Warren", "Steven Warren") and not same(doubtful, "Dan Webb", "Daniel Webb")
    assert doubtful.review().is_empty()


def test_a_review_in_the_terminal_keeps_the_answers_given(cli, doubtful):
    first = doubtful.review().row(0, named=True)
    answer = "n" if first["merged"] else "y"
    assert "Recorded 1 verdict." in cli("review", input=f"what\n{answer}\n").stdout
    assert same(doubtful, first["name_a"], first["name_b"]) != first["merged"]


def test_verdicts_refit_the_model(doubtful):
    before = doubtful.explain("Dan Webb", "Daniel Webb").steps[0].probability
    doubtful.merge("Steve Warren", "Steven Warren", rebuild=False)
    doubtful.build(refit=True)
    (step,) = doubtful.explain("Dan Webb", "Daniel Webb").steps
    assert step.probability != before
    assert 1 / (1 + math.exp(-step.evidence["weight"].sum())) == pytest.approx(step.probability, abs=1e-3)


def test_a_merge_of_many_is_undone_at_once_and_split_one_by_one(news):
    people = ["Milo Haddawi", "Ann Quillon", "Bo Tarrant", "Yves Ormrod"]
    load(news, *(about(name, 2) for name in people), stories("firm", 1, "~ {Vexley Oil} ~"), types="all")
    before = ids(news)
    with pytest.raises(NewsgraphError, match="cannot merge"):
        news.merge(*people, "Vexley Oil")
    assert news.verdicts().is_empty()
    news.merge(*people)
    assert sorted(news.entities()["articles"]) == [1, 8]
    news.undo()
    assert ids(news) == before
    news.merge(*people)
    with pytest.warns(UserWarning, match="withdrawn"):
        news.split("Milo Haddawi", "Bo Tarrant")
    assert sorted(news.entities()["articles"]) == [1, 2, 6]


@pytest.mark.parametrize("types", ["person", "all"])
def test_a_retype_holds_through_builds_and_is_undone(news, types):
    firm = stories("firm", 5, "The ~ of [Roe Harland] pleased the ~ aide [Di Vexley].")
    load(news, firm, about("Roe Harlandt", 1), stories("p", 2, "~ {Tal Obuya} ~"), crowd(), types=types)

    def state():
        return sorted(news.entities().select("name", "type", "articles").rows()), len(news.edges())

    before, issued = state(), ids(news)
    news.retype("Roe Harland", "org")
    news.retype("Tal Obuya", "person")
    after = state()
    assert not news.last_build().full and ("Tal Obuya", "PERSON", 2) in after[0]
    assert {kind for name, kind, _ in after[0] if "Harland" in name} == ({"ORG"} if types == "all" else set())
    assert ids(news)["Di Vexley"] == issued["Di Vexley"]
    assert set(news.mentions().filter(text="Roe Harland")["type"]) == {"ORG"}
    news.build(types=types)
    assert state() == after
    news.undo()
    news.undo()
    assert state() == before and ids(news) == issued
    for name, kind, problem in (("Di Vexley", "all", "not one type"), ("Nemo Nil", "org", "Nobody")):
        with pytest.raises(NewsgraphError, match=problem):
            news.retype(name, kind)


def test_undoing_a_retype_gives_back_the_id_and_all_the_bare_names(news, monkeypatch):
    monkeypatch.setattr("newsgraph.pipeline.build.SMALL", 0)
    bare = stories("bare", 3 * touched.MOST, "The ~ critics of [Harlandt] met at the ~.")
    load(news, about("Roe Harlandt", 400, prefix="m"), bare, crowd())
    load(news, about("Roe Harlandt", 1, prefix="a"))  # so that the id does not follow from the first article
    before = sorted(news.entities().select("id", "name", "articles").rows())
    assert news.people("Roe Harlandt")[0, "articles"] > 401 + 2 * touched.MOST
    news.retype("Roe Harlandt", "org")
    news.undo()
    assert not news.last_build().full
    assert sorted(news.entities().select("id", "name", "articles").rows()) == before
