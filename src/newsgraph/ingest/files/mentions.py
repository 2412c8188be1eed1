"""The mentions that come with a row of someone's file."""

from __future__ import annotations

import json
import re
import unicodedata
import warnings
from collections.abc import Iterator, Mapping
from typing import Any

from newsgraph.errors import NewsgraphError
from newsgraph.ingest.tagger.spans import LABEL_TYPES
from newsgraph.model import FIELDS, Span

_SHAPE = "its mentions must be a list of objects with start, end and type"
_OFFSET = re.compile(r"\s*(-?\d{1,12})(?:\.0*)?\s*")
_NO_NAMES = {
    *("", "MISC", "OTHER", "NORP", "PRODUCT", "EVENT", "WORK_OF_ART", "LAW", "LANGUAGE", "DATE", "TIME"),
    *("PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL"),
}
"""The other labels of CoNLL and OntoNotes, which are passed over without a warning."""


def listed_mentions(value: Any) -> Iterator[tuple[int, Span, Mapping[str, Any]]]:
    """Each mention of a name: the number of its field, its span, and the mention as given.

    Raises:
        NewsgraphError: With the cause, as a clause that follows the row's place.
    """
    if isinstance(value, str):
        try:
            value = json.loads(value.strip() or "[]")
        except (ValueError, RecursionError):
            raise NewsgraphError("its mentions are not valid JSON") from None
    if value is not None and (isinstance(value, str | Mapping) or not hasattr(value, "__iter__")):
        raise NewsgraphError(_SHAPE)
    for mention in () if value is None else value:
        if not isinstance(mention, Mapping) or ("type" not in mention and "label" not in mention):
            raise NewsgraphError(_SHAPE)
        start, end, field = _offset(mention, "start"), _offset(mention, "end"), mention.get("field") or "text"
        if mention.get("named") is False or not (type := _type(mention.get("type") or mention.get("label"))):
            continue
        if field not in FIELDS:
            raise NewsgraphError(f"a mention's field is {str(field)[:30]!r}, not title or text")
        yield FIELDS.index(field), Span(start, end, type), mention


def read_mentions(value: Any, fields: tuple[str, str]) -> tuple[list[Span], list[Span]]:
    """Only spans and types are taken: which mentions are of one person is ours to find out."""
    found: tuple[dict[tuple[int, int], str], ...] = ({}, {})
    adrift = []
    for position, (start, end, type), _ in listed_mentions(value):
        text = fields[position]
        if not 0 <= start < end <= len(text):
            raise NewsgraphError(
                f"the mention from {start} to {end} is not within its {len(text)} characters"
            )
        if not text[start:end].isspace():
            found[position].setdefault((start, end), type)
            if _is_adrift(text, start, end):
                adrift.append(text[start:end])
    if len(adrift) > 1 or len(adrift) * 2 >= sum(map(len, found)) > 0:
        raise NewsgraphError(
            f"its mentions do not fit its text, as in {adrift[0][:60]!r}; offsets count the characters of "
            "the text as it is saved, from 0, and not its bytes"
        )
    in_title, in_text = (sorted(Span(*place, type) for place, type in spans.items()) for spans in found)
    return in_title, in_text


def _offset(mention: Mapping[str, Any], name: str) -> int:
    if type(value := mention.get(name)) is int:
        return value
    if name not in mention:
        raise NewsgraphError(_SHAPE)
    if not (number := _OFFSET.fullmatch(str(value))):
        raise NewsgraphError(f"a mention's {name} is {str(value)[:30]!r}, not a whole number")
    return int(number[1])


def _type(label: object) -> str | None:
    plain = unicodedata.normalize("NFKC", str(label or "")[:60]).strip(" .").upper()
    if plain not in LABEL_TYPES and plain not in _NO_NAMES:
        warnings.warn(
            f"Mentions of the type {plain!r} are skipped. The types read are PERSON, ORG and PLACE.",
            stacklevel=1,
        )
    return LABEL_TYPES.get(plain)


def _is_adrift(text: str, start: int, end: int) -> bool:
    """Whether a span has slipped: one end cuts a word, and so does the other or it takes in a space."""
    opens, closes = (at > 0 and text[at - 1].isalpha() and text[at : at + 1].islower() for at in (start, end))
    return (opens or closes) and (opens or text[start].isspace()) and (closes or text[end - 1].isspace())
