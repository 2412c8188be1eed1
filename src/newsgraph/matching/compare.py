"""How likely two names are to be one, judged by the names alone."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, lru_cache
from math import exp, nan
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from numpy.typing import NDArray
from rapidfuzz.distance import Indel, JaroWinkler

from newsgraph import names, tables
from newsgraph.errors import NewsgraphError
from newsgraph.matching.trees import Trees
from newsgraph.model import parse_types
from newsgraph.names.compare_people import GENDERS, GENERATIONS, MIDDLE_NAMES, SEVERAL, TITLES
from newsgraph.names.folding import outline, readings, sound, spelling
from newsgraph.names.frequency import currency, is_given_name
from newsgraph.names.lexicon import GIVEN_GENDER
from newsgraph.names.words import INITIAL, SPELLING

if TYPE_CHECKING:
    from newsgraph.tables import TableSource

MODEL = Path(__file__).with_name("compare_model.json")
FEATURES = (
    *names.FEATURES,
    "conflict",
    "shared_currency",
    "shared_letters",
    "rest_spelling",
    "rest_sound",
    "rest_start",
    "rest_currency",
    "rest_top_currency",
    "rest_given",
    "rest_length",
    "whole_sound",
    "whole_spelling",
    "closest_rest",
)
"""The rest of a name is what is left when the words that it shares with the other are taken away."""

VETOED = 0.01
"""The highest score of a pair with a conflict that no likeness can excuse."""
_BATCH = 50_000
_NO_LIKENESS: tuple[float, ...] = (nan,) * 7


def compare(pairs: TableSource, *, type: str = "people", threshold: float = 0.5) -> pl.DataFrame:
    """Score pairs of names with no corpus, for lists that come with no articles.

    Args:
        pairs: A file, data frame or rows with the columns ``name_a`` and ``name_b``. A ``type`` column
            sets the type row by row.
        type: "people", "orgs" or "places".
        threshold: The score from which two names count as the same.

    Returns:
        The table with ``score`` (a probability), ``same`` (1 or 0) and ``conflict`` (why not, where there
        is a plain reason) added. Columns of those names that it already had are kept as ``input_score``
        and so on. A row that lacks a name scores 0.

    Raises:
        NewsgraphError: The table cannot be read, lacks a name column, or has an unknown type.
    """
    if not 0 <= threshold <= 1:
        raise NewsgraphError(f"The threshold must be from 0 to 1, not {threshold}.")
    table = tables.read_table(pairs)
    a, b = (table[_name_column(table, side)].fill_null("") for side in ("a1", "b2"))
    types = _types(table, type)
    scores = np.zeros(len(table))
    conflicts = np.full(len(table), None, object)
    for kind in types.unique():
        rows = (types == kind).arg_true()
        scores[rows], conflicts[rows] = _judge(a.gather(rows).to_list(), b.gather(rows).to_list(), kind)
    scores = scores.round(4)
    conflicts[scores >= 0.5] = None
    conflicts[((a == "") | (b == "")).to_numpy()] = "a name is missing"
    added = pl.DataFrame(
        {"score": scores, "same": (scores >= threshold).astype(np.int8), "conflict": conflicts.tolist()},
        schema_overrides={"conflict": pl.String},
    )
    return _make_room(table, added.columns).hstack(added)


def name_probabilities(a: Sequence[str], b: Sequence[str], type: str = "PERSON") -> NDArray[np.float64]:
    """The probability that each ``a[i]`` and ``b[i]`` name the same one, among pairs that look alike."""
    return _judge(a, b, type)[0]


def _name_column(table: pl.DataFrame, side: str) -> str:
    column = tables.find_column(table, *(f"name_{mark}" for mark in side))
    if column is None:
        raise NewsgraphError(
            f"There is no name_{side[0]} column. The columns are: {', '.join(table.columns)}."
        )
    return column


def _types(table: pl.DataFrame, default: str) -> pl.Series:
    usual = _one_type(default)
    column = tables.find_column(table, "type")
    if column is None:
        return pl.repeat(usual, len(table), eager=True)
    given = table[column].fill_null(usual)
    return given.replace({value: _one_type(value) for value in given.unique()})


def _one_type(text: str) -> str:
    types = parse_types(text)
    if len(types) != 1:
        raise NewsgraphError(f"A pair has one type (people, orgs or places), not {text!r}.")
    return types[0]


def _make_room(table: pl.DataFrame, wanted: list[str]) -> pl.DataFrame:
    for column in wanted:
        if taken := tables.find_column(table, column):
            moved = f"input_{taken}"
            while moved in table.columns:
                moved = f"input_{moved}"
            table = table.rename({taken: moved})
    return table


def _judge(a: Sequence[str], b: Sequence[str], type: str) -> tuple[NDArray[np.float64], list[str | None]]:
    scores = np.zeros(len(a))
    conflicts: list[str | None] = []
    for start in range(0, len(a), _BATCH):
        part = slice(start, start + _BATCH)
        pairs = list(zip(a[part], b[part], strict=True))
        agreements = [names.compare_names(x, y, type) for x, y in pairs]
        conflicts += [agreement.conflict for agreement in agreements]
        if type == "PERSON":
            scores[part] = _score_people(pairs, agreements)
        else:
            scores[part] = [_score_bodies(agreement, type) for agreement in agreements]
    return scores, conflicts


@cache
def _model() -> Trees:
    return Trees.load(MODEL)


def _score_people(pairs: list[tuple[str, str]], agreements: list[names.Agreement]) -> NDArray[np.float64]:
    rows = np.array([describe(*pair, agreement) for pair, agreement in zip(pairs, agreements, strict=True)])
    scores = _model().predict(rows)
    vetoed = rows[:, FEATURES.index("conflict")] == 2
    scores[vetoed] = np.minimum(scores[vetoed], VETOED)
    scores[[not (names.parse_person(a).core and names.parse_person(b).core) for a, b in pairs]] = 0
    return scores


def describe(a: str, b: str, agreement: names.Agreement) -> tuple[float, ...]:
    """The :data:`FEATURES` of two people's names."""
    one, other = names.parse_person(a).core, names.parse_person(b).core
    rest_a, rest_b = [word for word in one if word not in other], [word for word in other if word not in one]
    shared = [word for word in one if word in other and len(word) > 1]
    worst = best = _NO_LIKENESS
    if rest_a and rest_b:
        if (len(rest_a), rest_a) > (len(rest_b), rest_b):
            rest_a, rest_b = rest_b, rest_a
        closest = [max([_likeness(x, y) for y in rest_b]) for x in rest_a]
        worst, best = min(closest), max(closest)
    whole = Indel.normalized_similarity("".join(sorted(map(sound, one))), "".join(sorted(map(sound, other))))
    spelt = Indel.normalized_similarity(" ".join(map(spelling, one)), " ".join(map(spelling, other)))
    conflict = 0 if agreement.conflict is None else 1 + _is_beyond_doubt(agreement, rest_a, rest_b)
    in_common = min(map(currency, shared), default=nan), sum(map(len, shared))
    return (*agreement.features, conflict, *in_common, *worst, whole, spelt, best[0])


@lru_cache(1 << 16)
def _likeness(a: str, b: str) -> tuple[float, ...]:
    both = [(x, y) for x in readings(a) for y in readings(b)]
    return (
        max([Indel.normalized_similarity(x, y) for x, y in both]),
        max([Indel.normalized_similarity(outline(x), outline(y)) for x, y in both]),
        JaroWinkler.similarity(a, b),
        *sorted((currency(a), currency(b))),
        is_given_name(a) + is_given_name(b),
        min(len(a), len(b)),
    )


def _is_beyond_doubt(agreement: names.Agreement, rest_a: list[str], rest_b: list[str]) -> bool:
    """Tim is not Jim, whereas an unfamiliar word may be a spelling that no rule foresaw."""
    if agreement.conflict in (GENERATIONS, GENDERS, SEVERAL, TITLES):
        return True
    if agreement.conflict == MIDDLE_NAMES and agreement.weakest >= INITIAL:
        return True
    return all(len(word) == 1 or word in GIVEN_GENDER for word in rest_a + rest_b)


def _score_bodies(agreement: names.Agreement, type: str) -> float:
    """Weights set by judgement, in log-odds: there are too few labelled pairs to learn them from."""
    if agreement.conflict:
        return VETOED
    if agreement.alias:
        return 0.99 if agreement.alias == 2 else 0.7
    extra = agreement.extra_first + agreement.extra_middle + agreement.extra_last
    odds = (
        4.0
        - 0.8 * agreement.reordered
        - {-1: 0.7, -2: 2.5}.get(agreement.suffix, 0)
        - 0.5 * agreement.inexact
    )
    if agreement.weakest < SPELLING:
        odds -= 10 * (1 - agreement.word_similarity) + (0 if agreement.shared else 2.0)
    if extra:
        odds -= 2.2 if agreement.generic and type == "ORG" else 3.5 + extra
    return 1 / (1 + exp(-odds))
