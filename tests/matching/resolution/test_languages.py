"""One person across languages. The articles bring their own mentions, so no tagger has a say."""

import re

import pytest

import newsgraph
from newsgraph.pipeline.update import update

TEXTS = {
    "en": "The talks on the harbour failed again on Monday, [{}] told [{}] after the meeting number {}.",
    "de": "Die Gespräche über den Hafen sind erneut gescheitert, sagte [{}] zu [{}] nach der Sitzung {}.",
    "fr": "Les discussions sur le port ont encore échoué lundi, a dit [{}] à [{}] après la réunion {}.",
    "es": "Las conversaciones sobre el puerto fracasaron otra vez, dijo [{}] a [{}] tras la reunión {}.",
    "nl": "Het overleg over de haven is maandag opnieuw mislukt, zei [{}] tegen [{}] na vergadering {}.",
    "it": "I colloqui sul porto sono falliti di nuovo lunedì, ha detto [{}] a [{}] dopo la riunione {}.",
}


def article(id, language, name, company, published="2024-05-02"):
    marked = TEXTS[language].format(name, company, id)
    mentions = [
        {"start": match.start() - 2 * n, "end": match.end() - 2 * n - 2, "type": "PERSON"}
        for n, match in enumerate(re.finditer(r"\[.*?\]", marked))
    ]
    text = re.sub(r"[][]", "", marked)
    return {"id": str(id), "language": language, "published": published, "text": text, "mentions": mentions}


def bearers(tmp_path, rows):
    """The entity of each article's first name, numbered in order of appearance."""
    with newsgraph.open(tmp_path / "news.db") as news:
        news.import_articles([article(n, *row) for n, row in enumerate(rows)], use_mentions=True, workers=1)
        news.build(workers=1)
        first = news.mentions().sort("start").unique("article_id", keep="first")
    ids = dict(first.select("article_id", "entity_id").rows())
    found = [ids[str(number)] for number in range(len(rows))]
    assert None not in found
    return [list(dict.fromkeys(found)).index(id) for id in found]


@pytest.mark.parametrize(
    "company", [["Ana Roe"] * 5, ["Ana Roe", "Eva Lind", "Tom Reed", "Ida Falk", "Leo Sand"]]
)
def test_each_languages_spelling_is_one_person(tmp_path, company):
    names = ["Mikhail Shoukin", "Michail Schukin", "Mikhaïl Choukine", "Mijaíl Shukin", "Michail Sjoekin"]
    rows = list(zip(TEXTS, names, company, strict=False))
    assert bearers(tmp_path, [*rows, ("de", "Michail Schubert", "Ana Roe")]) == [0, 0, 0, 0, 0, 1]


def test_namesakes_part_by_their_company_and_not_by_language(tmp_path):
    rows = [("en", "John Smith", "Ana Roe"), ("de", "John Smith", "Ana Roe"), ("it", "John Smith", "Ana Roe")]
    assert bearers(tmp_path, [*rows, ("fr", "John Smith", "Eva Lind")]) == [0, 0, 0, 1]


def test_a_monarchs_name_is_translated(tmp_path):
    rows = [
        ("en", "King Charles", "Ana Roe"),
        ("es", "rey Carlos", "Eva Lind", "2023-01-09"),
        ("es", "rey Felipe", "Ana Roe"),
    ]
    assert bearers(tmp_path, rows) == [0, 0, 1]


def test_an_update_joins_a_new_spelling_to_the_old(news):
    news.import_articles([article(0, "en", "Sergei Shoukin", "Ana Roe")], use_mentions=True, workers=1)
    news.build(workers=1)
    news.import_articles([article(1, "nl", "Sergej Sjoekin", "Ana Roe")], use_mentions=True, workers=1)
    update(news._store)
    assert sorted(news.entities()["articles"]) == [2, 2]
