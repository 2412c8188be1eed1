"""What the names of two references say: whether they conflict, and how far they agree."""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np
import polars as pl

from newsgraph import names
from newsgraph.arrays import Indices
from newsgraph.matching.resolution.corpus import PERSON
from newsgraph.matching.resolution.network import STRING_MEASURES
from newsgraph.matching.resolution.parameters import PARAMETERS
from newsgraph.model import TYPES
from newsgraph.names.grades import INITIAL, SPELLING
from newsgraph.names.scores import judge
from newsgraph.names.transliteration import is_transliteration

_LINK = re.compile(r" (?:[a-z]{2,3} (?<!and )|OF |\()|,")


class Name(NamedTuple):
    """The fields of a reference that the filter uses."""

    text: str
    folded: str
    type: int
    titled: int
    """Its gender, if its titles agree on one."""
    articles: int
    language: str
    """That of most of its chains."""


class Pairs(NamedTuple):
    """A batch of candidates, as positions in a list of the fields of :class:`Name`."""

    names: list[tuple[str, str, int, int, int, str]]
    a: Indices
    b: Indices


def compare(one: Name, other: Name) -> tuple[names.Agreement, str | None]:
    """How far two references' names agree, and why they cannot be one, if so."""
    agreement = names.compare_names(one.text, other.text, TYPES[one.type])
    if is_transliterated(one, other):
        given, surname = (max(grade, SPELLING) for grade in (agreement.given, agreement.surname))
        agreement = agreement._replace(given=given, surname=surname, weakest=SPELLING, edits=1, conflict=None)
    if one.titled * other.titled < 0:
        return agreement, "a man and a woman"
    if one.folded == other.folded:
        return agreement, "namesakes"
    if agreement.conflict:
        return agreement, agreement.conflict
    if is_by_initials(agreement, one.type):
        return agreement, "an acronym that the articles do not define so"
    if is_turned(agreement, one.text, other.text, one.type):
        return agreement, "another word order"
    if agreement.given == INITIAL and min(one.articles, other.articles) >= PARAMETERS.established_size:
        return agreement, "one is known by initials and the other by a given name"
    return agreement, None


def is_by_initials(agreement: names.Agreement, kind: int) -> bool:
    """Whether two organisations or places have only an acronym's letters in common."""
    return kind != PERSON and agreement.alias == 1


def is_turned(agreement: names.Agreement, a: str, b: str, kind: int) -> bool:
    """Whether words change places with no link: Radio Ely is not Ely Radio, unlike the University of Ely."""
    return kind != PERSON and bool(agreement.reordered) and not _LINK.search(f"{a}|{b}")


def is_transliterated(one: Name, other: Name) -> bool:
    is_across = one.language != other.language and one.type == PERSON
    return is_across and is_transliteration(one.text, one.language, other.text, other.language)


def filter_by_names(pairs: Pairs) -> pl.DataFrame:
    """The ``position`` of each pair that does not conflict, and the features of its names."""
    named = list(map(Name._make, pairs.names))
    positions, left, right, parts = [], [], [], []
    for position, (a, b) in enumerate(zip(pairs.a.tolist(), pairs.b.tolist(), strict=True)):
        agreement, conflict = compare(named[a], named[b])
        if not conflict:
            positions.append(position)
            left.append(named[a])
            right.append(named[b])
            parts.append(agreement.features)
    features = np.array(parts, np.float64).reshape(-1, len(names.FEATURES))
    columns = dict(zip(names.FEATURES, features.T, strict=True))
    folded = [[name.folded for name in side] for side in (left, right)]
    columns |= {name: measure(*folded) for name, measure in STRING_MEASURES.items()}
    columns["transliterated"] = np.fromiter(map(is_transliterated, left, right), bool)
    columns["names_alone"] = np.zeros(len(positions))
    for kind in {name.type for name in left}:
        texts = [(one.text, other.text) for one, other in zip(left, right, strict=True) if one.type == kind]
        columns["names_alone"][[name.type == kind for name in left]] = judge(texts, TYPES[kind])[0]
    return recorded(columns).with_columns(position=np.array(positions, np.uint32))


def recorded(features: dict[str, np.ndarray]) -> pl.DataFrame:
    """Features to the four places that the store keeps, in half the memory. :data:`EXACT` reads them."""
    return pl.DataFrame(features).select(pl.all().cast(pl.Float64).round(4).cast(pl.Float32))


EXACT = pl.col(pl.Float32).cast(pl.Float64).round(4)
"""Pairs are scored on the recorded figures, so that an explanation adds up to the same probability."""
