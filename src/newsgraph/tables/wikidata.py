"""Wikidata as it is handed out: the query service's results, the JSON dump and the API's replies."""

from __future__ import annotations

import re
import tempfile
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import msgspec

from newsgraph.errors import NewsgraphError
from newsgraph.tables.limits import MAX_RECORD, TOO_LONG
from newsgraph.tables.streams import File

ITEM = r"^https?://www\.wikidata\.org/(?:entity|wiki)/(Q\d+)$"
"""An item's address, with its id as the one group."""
HUMAN = "Q5"
LANGUAGES = ("en", "mul", "de", "fr", "es", "nl", "pt")
"""In order of preference. ``mul`` is the label that many languages share."""
PROPERTIES = {
    "born": ["P569"],
    "died": ["P570"],
    "gender": ["P21"],
    "occupation": ["P106", "P39"],
    "country": ["P27"],
    "party": ["P102"],
    "employer": ["P108", "P54"],
}
COLUMNS = ("item", "name", "aliases", "description", *PROPERTIES, "sitelinks")

_ENTITIES = re.compile(
    rb"(?s)(?:\xef\xbb\xbf)?\[?\s*\{"
    rb'(?:\s*"entities": ?\{\s*"Q|\s*"(?:aliases|claims|sitelinks)": ?[{\[].*"mainsnak"'
    rb'|[^{]{0,200}"type": ?"(?:item|property)"[^{]{0,200}"labels": ?[{\[])'
)
_TERMS = ("uri", "literal", "typed-literal", "bnode")
_REFERENCE = re.compile(r"Q\d+")


class _Text(msgspec.Struct):
    value: str


class _Value(msgspec.Struct):
    value: Any


class _Snak(msgspec.Struct):
    datavalue: _Value | None = None


class _Claim(msgspec.Struct):
    mainsnak: _Snak
    rank: str = "normal"


_CLAIMS = msgspec.json.Decoder(list[_Claim])


class Entity(msgspec.Struct):
    """The parts that are used, each parsed only when needed. Older dumps write an empty object as ``[]``."""

    id: str = ""
    labels: dict[str, _Text] | tuple[()] = ()
    descriptions: dict[str, _Text] | tuple[()] = ()
    aliases: dict[str, list[_Text]] | tuple[()] = ()
    claims: dict[str, msgspec.Raw] | tuple[()] = ()
    sitelinks: dict[str, msgspec.Raw] | tuple[()] = ()
    entities: dict[str, Entity] = {}
    """A reply of the API holds several."""

    @property
    def label(self) -> str:
        labels = self.labels or {}
        return next((labels[code].value for code in (*LANGUAGES, *labels) if code in labels), "")

    def values(self, property: str) -> list[str]:
        """The items' ids or the dates that are claimed and not deprecated, the preferred first."""
        claims = _CLAIMS.decode((self.claims or {}).get(property, b"[]"))
        values = [
            claim.mainsnak.datavalue.value
            for claim in sorted(claims, key=lambda claim: claim.rank != "preferred")
            if claim.mainsnak.datavalue and claim.rank != "deprecated"
        ]
        return [
            f"Q{value['numeric-id']}"
            if "numeric-id" in value
            else value["time"].lstrip("+").partition("T")[0]
            for value in values
            if isinstance(value, dict) and value.keys() & {"numeric-id", "time"}
        ]

    def person(self) -> list[list[str]] | None:
        """The values in each of :data:`COLUMNS`, with other items still as ids. None if it is no person."""
        if not self.label or HUMAN not in self.values("P31"):
            return None
        labels, aliases, descriptions = self.labels or {}, self.aliases or {}, self.descriptions or {}
        others = [labels[code].value for code in LANGUAGES if code in labels]
        others += [alias.value for code in LANGUAGES[:2] for alias in aliases.get(code, ())]
        return [
            [f"http://www.wikidata.org/entity/{self.id}"],
            [self.label],
            [other for other in dict.fromkeys(others) if other != self.label],
            [descriptions["en"].value] if "en" in descriptions else [],
            *([value for each in some for value in self.values(each)] for some in PROPERTIES.values()),
            [str(len(self.sitelinks))],
        ]


def references(person: list[list[str]]) -> set[str]:
    """The items whose labels a person's row needs."""
    return {value for values in person[4:] for value in values if _REFERENCE.fullmatch(value)}


def labelled(person: list[list[str]], labels: Mapping[str, str]) -> dict[str, str]:
    """A person as a row of text. An item with no known label is left out."""
    unknown = dict.fromkeys(references(person), "")
    return {
        column: "; ".join(
            filter(None, (labels.get(value, "") if value in unknown else value for value in values))
        )
        for column, values in zip(COLUMNS, person, strict=True)
    }


def holds_entities(file: File) -> bool:
    return bool(_ENTITIES.match(file.stream.peek(2**16)))


def read_people(file: File) -> Iterator[dict[str, str]]:
    """The people of a dump, in one pass. They and all labels wait on disk, since either may come first."""
    wanted: set[str] = set()
    with tempfile.TemporaryFile() as people, tempfile.TemporaryFile() as others:
        for entity in _entities(file):
            if person := entity.person():
                wanted |= references(person)
                people.write(msgspec.json.encode(person) + b"\n")
            else:
                others.write(msgspec.json.encode([entity.id, entity.label]) + b"\n")
        if not people.tell():
            raise NewsgraphError(f"{file.name} holds Wikidata's items, but no people.")
        people.seek(0)
        others.seek(0)
        labels = {id: label for id, label in map(msgspec.json.decode, others) if id in wanted}
        for line in people:
            yield labelled(msgspec.json.decode(line), labels)


def _entities(file: File) -> Iterable[Entity]:
    """One to a line, as in a dump; or all in one piece, as jq or an editor leaves a small file."""
    decoder = msgspec.json.Decoder(Entity)
    head: bytes | None = b""
    for number, line in enumerate(iter(lambda: file.stream.readline(MAX_RECORD + 1), b""), 1):
        if len(line) > MAX_RECORD:
            raise NewsgraphError(f"{file.name}, line {number}: {TOO_LONG}.")
        head = None if head is None else head.strip()[:16] + line  # at most a bracket so far
        if line := line.strip(b"\xef\xbb\xbf[], \t\r\n"):
            try:
                found, head = [decoder.decode(line)], None
            except (ValueError, RecursionError) as error:
                if not (head and (found := _in_one_piece(head + file.stream.read(MAX_RECORD)))):
                    raise NewsgraphError(
                        f"{file.name}, line {number}: it is not one whole entity, as in a dump ({error})."
                    ) from None
            for entity in found:
                yield from entity.entities.values() or [entity]


def _in_one_piece(content: bytes) -> list[Entity]:
    try:
        found = msgspec.json.decode(content.removeprefix(BOM_UTF8), type=list[Entity] | Entity)
    except (ValueError, RecursionError):
        return []
    return found if isinstance(found, list) else [found]


def plain_result(record: dict[str, Any]) -> dict[str, Any]:
    """A record as it is, unless it is a SPARQL result, whose every value is wrapped with its type."""
    terms = (isinstance(cell, dict) and cell.get("type") in _TERMS for cell in record.values())
    return {name: cell.get("value") for name, cell in record.items()} if all(terms) else record
