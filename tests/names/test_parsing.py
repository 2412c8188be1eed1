import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsgraph import names


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("José O'Neill-Díaz", "jose oneill diaz"),
        ("Jose\u0301 O’Neill", "jose oneill"),
        ("Recep Tayyip ERDOĞAN", "recep tayyip erdogan"),
        ("Łukasz Weiß", "lukasz weiss"),
        ("Владимир Путин", "vladimir putin"),
        ("习近平", "xi jin ping"),
    ],
)
def test_fold(text, folded):
    assert names.fold(text) == folded


@pytest.mark.parametrize(
    ("text", "bare"),
    [
        ("Former Vice President Joe Biden's", "Joe Biden"),
        ("House Speaker Nancy Pelosi", "Nancy Pelosi"),
        ("Secretary of State Hillary Clinton", "Hillary Clinton"),
        ("President-elect Obama", "Obama"),
        ("Sen. Ted Cruz, R-Texas", "Ted Cruz"),
        ("Rev. Dr. Martin Luther King, Jr.", "Martin Luther King Jr."),
        ("Mr. King", "King"),
        ("Prince", "Prince"),
        ("President", "President"),
        ("Prince of Wales", "Prince of Wales"),
        ("Major Garrett", "Major Garrett"),
        ("Maj. Hasan", "Hasan"),
        ("Hun Sen", "Hun Sen"),
        ("Malcolm X", "Malcolm X"),
        ("President Xi", "Xi"),
        ("Merkel, Angela", "Angela Merkel"),
        ("Bush, George H. W.", "George H. W. Bush"),
        ("van der Bellen, Alexander", "Alexander van der Bellen"),
        ("Dra. Evita Nursanty, M.Sc", "Evita Nursanty"),
        ('I. Lewis "Scooter" Libby', "I. Lewis Libby"),
        ("William Allen (congressman)", "William Allen"),
    ],
)
def test_titles_go_by_position_and_never_empty_a_name(text, bare):
    assert names.strip_titles(text) == bare


def test_parts():
    name = names.parse_person("Mrs. Ursula Gertrud von der Leyen")
    assert (name.titles, name.given, name.middle) == (("mrs",), "ursula", ("gertrud",))
    assert (name.particles, name.surname, name.gender) == (("von", "der"), "leyen", -1)
    assert names.parse_person("George HW Bush Sr").middle == ("h", "w")
    assert names.parse_person("Al Gore").given == "al"


@pytest.mark.parametrize("text", ["Clinton", "Mrs. Clinton", "de Blasio", "al-Assad", "Trump Jr.", "Hillary"])
def test_partial_names(text):
    assert names.is_partial(text)


@pytest.mark.parametrize(
    "text", ["Al Gore", "Pope Francis", "Lady Gaga", "Elizabeth II", "Malcolm X", "J. Smith"]
)
def test_whole_names(text):
    assert not names.is_partial(text)


def test_key_is_equal_only_for_plainly_the_same_string():
    assert names.name_key("President JOSÉ MUJICA’s") == names.name_key("Jose Mujica")
    assert names.name_key("the U.S.", "PLACE") == names.name_key("US", "PLACE")
    assert names.name_key("The Bank of England", "ORG") == names.name_key("Bank of England", "ORG")
    different = ["Ken Griffey", "Ken Griffey Jr.", "Kenneth Griffey", "Francis", "Pope Francis"]
    assert len(set(map(names.name_key, different))) == len(different)


@pytest.mark.parametrize(
    ("text", "type", "printed"),
    [
        ("SEN. JOHN MCCAIN'S", "PERSON", "John McCain"),
        ("BETO O'ROURKE", "PERSON", "Beto O'Rourke"),
        ("URSULA VON DER LEYEN", "PERSON", "Ursula von der Leyen"),
        ("QUEEN ELIZABETH II", "PERSON", "Queen Elizabeth II"),
        ("Carter PAGE", "PERSON", "Carter Page"),
        ("JD Vance", "PERSON", "JD Vance"),
        ("Ban Ki-moon", "PERSON", "Ban Ki-moon"),
        ("NEW YORK", "PLACE", "New York"),
        ("the UNHCR's", "ORG", "UNHCR"),
    ],
)
def test_display_form(text, type, printed):
    assert names.display_form(text, type) == printed


def test_commonness():
    assert names.commonness("john", "given") > names.commonness("smith", "surname") > 0.001
    assert 0 < names.commonness("zzyzx", "surname") < 0.0001


PIECES = st.sampled_from(
    [
        *[
            "Mr.",
            "King",
            "of",
            "Jr.",
            "II",
            "al-",
            "bin",
            "de",
            "y",
            "J.",
            ",",
            "(",
            ")",
            '"',
            "'",
            "-",
            ".",
            "Xi",
            "Anna",
            "习",
            "عبد",
            "The",
            "Inc",
            "&",
            "’s",
        ],
        "",
    ]
)
ANY_NAME = st.text(max_size=20) | st.lists(PIECES, max_size=6).map(" ".join)


@given(ANY_NAME, ANY_NAME, st.sampled_from(["PERSON", "ORG", "PLACE"]))
def test_any_text_is_handled_and_order_does_not_matter(a, b, type):
    assert bool(names.name_key(a, type)) == bool(a)
    assert all(names.blocking_keys(a, type))
    assert names.display_form(a, type) or not names.fold(a)
    assert names.compare_names(a, b, type) == names.compare_names(b, a, type)
