"""The rows whose name an entity's could be, and how much the name alone says."""

from __future__ import annotations

from collections import defaultdict
from functools import cache
from math import log

import polars as pl

from newsgraph import names
from newsgraph.matching.records.authority.directory import Directory
from newsgraph.names.compare_people import GENERATIONS, MIDDLE_NAMES, compare_people
from newsgraph.names.folding import spelling
from newsgraph.names.frequency import RARE
from newsgraph.names.words import (
    DIFFERENT,
    INITIAL,
    NICKNAME,
    SAME,
    SHORTENED,
    SPELLING,
    formal_names,
    grade_given,
    grade_spelling,
)

_WRITTEN_AS = {SAME: 0.9, SPELLING: 0.03, NICKNAME: 0.15, INITIAL: 0.02, SHORTENED: 0.05}
"""How often a name is printed in each way; a typo is rarer than any."""
_TYPO = 0.002
_UNLIKELY = 0.01
_RAREST = 2e-8
_BODY = 1e6
"""The ratio for an organisation's or a place's own name."""


def find_namesakes(directory: Directory, aliases: pl.DataFrame) -> pl.DataFrame:
    """``entity, row, name``: the last is how much likelier that row is than a stranger to bear it, in logs.

    ``aliases`` has ``entity, type, alias, articles``.
    """
    aliases = aliases.with_columns(
        share=pl.col("articles") / pl.col("articles").sum().over("entity")
    ).fill_nan(1)
    people = aliases.filter(type="PERSON")
    forms = cache(directory.forms)
    ratios: defaultdict[tuple[int, int], float] = defaultdict(float)
    denied: defaultdict[tuple[int, int], float] = defaultdict(float)
    for entity, alias, share, row in _sharing_a_word(directory, people).iter_rows():
        ratio = _person_ratio(names.parse_person(alias), forms(row), directory.shares)
        if ratio is None:
            denied[entity, row] += share
        elif ratio:
            ratios[entity, row] += share * ratio
    if len(bodies := aliases.filter(pl.col("type") != "PERSON")):
        for entity, row, ratio in _bodies(directory, bodies):
            ratios[entity, row] = max(ratios[entity, row], ratio)
    found = [
        (*pair, log(ratio) - 4 * min(5 * denied[pair], 1)) for pair, ratio in ratios.items() if ratio > 50
    ]
    return pl.DataFrame(
        found, schema={"entity": pl.Int64, "row": pl.Int64, "name": pl.Float64}, orient="row"
    ).sort("entity", "row")


def _sharing_a_word(directory: Directory, people: pl.DataFrame) -> pl.DataFrame:
    """Each alias with the rows that have its surname, in any spelling, and might have its given name."""
    parsed = [(name.given, name.surname) for name in map(names.parse_person, people["alias"])]
    people = people.hstack(pl.DataFrame(parsed, schema={"given": pl.String, "word": pl.String}, orient="row"))
    words = directory.words
    spelt = {word: spelling(word) for word in people["word"].unique()}
    blocks = people.with_columns(pl.col("word").replace(spelt)).join(directory.spellings, on="word")
    blocks = blocks.select("entity", "alias", "share", "given", word="printed")

    # Each given name is graded once against the words that occur beside its surname.
    surnames = words.join(blocks, on="word", how="semi")
    beside = surnames.join(words.rename({"word": "other"}), on="row").filter(
        pl.col("other") != pl.col("word")
    )
    tried = blocks.select("word", "given").unique().join(beside.select("word", "other").unique(), on="word")
    given, other = pl.col("given"), pl.col("other")
    pets = [
        f"{word} {formal}"
        for word in {*tried["given"].unique(), *tried["other"].unique()}
        for formal in formal_names(word)
    ]
    tried = tried.filter(
        (given.str.head(1) == other.str.head(1))
        | (given.str.tail(4) == other.str.tail(4))
        | (given + " " + other).is_in(pets)
        | (other + " " + given).is_in(pets)
    )
    alike = [grade_given(x, y) != DIFFERENT for x, y in tried.select(given, other).iter_rows()]
    full = blocks.join(tried.filter(pl.Series(alike, dtype=pl.Boolean)), on=["word", "given"]).join(
        beside, on=["word", "other"]
    )
    single = blocks.filter(given="").join(words.filter(pl.len().over("row") == 1), on="word")
    columns = ["entity", "alias", "share", "row"]
    return pl.concat(part.select(columns) for part in (full, single)).unique().sort(columns)


def _person_ratio(name: names.PersonName, forms: list[str], shares: dict[str, float]) -> float | None:
    """How much likelier this row is than a stranger to be so called; None if a part denies it outright."""
    judged = [(form, compare_people(name, form)) for form in map(names.parse_person, forms)]
    middle = any(found.middle > 0 and not found.conflict for _, found in judged)
    if any(
        found.conflict == GENERATIONS or (found.conflict == MIDDLE_NAMES and not middle)
        for _, found in judged
    ):
        return None

    def common(word: str, part: str) -> float:
        if len(word) == 1:
            return 0.07
        listed = names.commonness(word, "given" if part == "given" else "surname")
        # The table knows the common names of its own country. Most unlisted words are well under the floor.
        return listed if listed > RARE else shares.get(word, RARE / 3)

    stranger = max(common(name.given, "given") * common(name.surname, "surname"), _RAREST)
    best = 0.0
    for form, found in judged:
        if found.conflict or bool(name.given) != bool(form.given):
            continue
        if not name.given:
            return 0.01 / common(name.surname, "surname")
        own = [grade_given(name.given, word) for word in (form.given, form.nickname) if word]
        if (grade := max(own)) != DIFFERENT:
            # A row that gives only an initial could be any name that fits it.
            written = (
                _WRITTEN_AS.get(grade, _TYPO) if len(form.given) > 1 else common(name.given, "given") / 0.07
            )
        else:
            written = 0.8 if len(form.given) == 1 else 0.05  # known by the middle name
        grade = grade_spelling(name.surname, form.surname)
        written *= _UNLIKELY if grade == DIFFERENT else _WRITTEN_AS.get(grade, _TYPO)
        if name.middle:
            written *= 15 if middle else 0.5 if len(name.middle[0]) == 1 else 0.1
        if name.suffix:
            written *= 10 if any(other.suffix for other, _ in judged) else 0.3
        elif form.suffix:  # the bare name is more often the father's
            written *= 0.6 if form.suffix in ("jr", "sr") else 0.1
        best = max(best, written / stranger)
    return best


def _bodies(directory: Directory, aliases: pl.DataFrame) -> list[tuple[int, int, float]]:
    from newsgraph.matching.compare import name_probabilities

    found: list[tuple[int, int, float]] = []
    for (kind,), group in aliases.group_by("type"):
        filed = directory.filed(kind)
        pairs = sorted(
            {
                (entity, row, alias, form)
                for entity, alias in group.select("entity", "alias").iter_rows()
                for key in names.blocking_keys(alias, kind)
                if len(block := filed.get(key, ())) <= 100
                for row, form in block
            }
        )
        if pairs:
            entities, rows, ours, theirs = zip(*pairs, strict=True)
            ratios = _BODY * name_probabilities(ours, theirs, kind) ** 6
            found += zip(entities, rows, ratios.tolist(), strict=True)
    return found
