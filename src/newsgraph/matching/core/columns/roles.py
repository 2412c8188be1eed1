"""What each column of a table holds, judged by its header and its values."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable, Mapping
from itertools import permutations
from pathlib import Path
from typing import Literal, cast, get_args

import polars as pl

from newsgraph import names
from newsgraph.errors import NewsgraphError
from newsgraph.names.frequency import RARE, commonness
from newsgraph.names.lexicon import word_set
from newsgraph.tables import find_column
from newsgraph.tables.columns import column_key
from newsgraph.tables.hashing import stable_sample

Role = Literal[
    "person", "given", "middle", "surname", "suffix", "organisation", "title", "address", "place", "postcode",
    "birthdate", "date", "phone", "email", "identifier", "amount", "category", "variant", "text",
    "note", "ignore",
]  # fmt: skip
ROLES: tuple[Role, ...] = get_args(Role)
NAME_PARTS: tuple[Role, ...] = ("given", "middle", "surname", "suffix")

_LEXICON = tomllib.loads(Path(__file__).with_name("lexicon.toml").read_text("utf-8"))
_HEADERS = {word: cast(Role, role) for role, words in _LEXICON["headers"].items() for word in words.split()}
WORDS: dict[str, list[str]] = {kind: words.split() for kind, words in _LEXICON["words"].items()}
WORDS["legal"] += sorted(word_set("organisations", "unambiguous_legal"))
WORDS["organisation"] += sorted(word_set("organisations", "unambiguous_legal", "common_legal"))
SPELLINGS: dict[str, str] = _LEXICON["spellings"]

REGIONS = dict(entry.strip().split(" ", 1) for entry in _LEXICON["regions"]["codes"].split(","))

MAX_COLUMNS = 1_000
_MAKERS = [[word] for word in WORDS["maker"]]
_NOT_OF_WORKS = {"person", "given", "surname", "address", "postcode", "phone", "email"}
_SAMPLE = 300
_MOST_COMPARED = 20
_ENOUGH_TO_GUESS = 10
"""A few colours or towns are as likely as not to be somebody's names too."""
_EMAIL = r"^[^@\s]+@[^@\s]+\.\w+$"
_DATE = (
    r"^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d){1,2}|(1[5-9]|20)\d\d[01]\d[0-3]\d"
    r"|\d\d?[ -]\p{L}{3,9}[ -]\d{2,4}|\p{L}{3,9}\.? \d\d?,? \d{4})([T ]\d\d?:.*)?$"
)
_PHONE = r"^[+(]?\d{1,4}([ ()./-]{1,2}\d{2,8}){2,}$"
_DECIMAL = r"^[-$€£]? ?\d[\d,]*[.,]\d*[1-9]\d*$"
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])|\d+")


def infer_roles(table: pl.DataFrame, given: Mapping[str, str] | None = None) -> dict[str, Role]:
    """A role for every column; those in ``given`` are checked and kept."""
    chosen: dict[str, Role] = {}
    for name, role in (given or {}).items():
        if role not in ROLES:
            raise NewsgraphError(
                f"{role!r} is not a role for column {name!r}. The roles: {', '.join(ROLES)}."
            )
        if (column := find_column(table, name)) is None:
            raise NewsgraphError(f"There is no column {name!r}. The columns: {', '.join(table.columns)}.")
        chosen[column] = role
    roles = {column.name: chosen.get(column.name) or _infer(column.drop_nulls()) for column in table}
    # "Name" beside "Vorname" is a surname, and "nome" beside "cognome" a given name.
    parts = set(roles.values()) & {"given", "surname"}
    for name, role in roles.items():
        if len(parts) == 1 and role == "title" and name not in chosen and _mean_words(table[name]) < 1.7:
            roles[name] = "surname" if "given" in parts else "given"
            break
    # Beside a title, an author is something that the work has, and not what the row is about.
    for name, role in roles.items():
        is_maker = role == "person" and name not in chosen and header_words(name)[:1] in _MAKERS
        if is_maker and "title" in roles.values():
            roles[name] = "text"
    # A size or a colour makes another product, but not another company or person.
    if "title" not in roles.values() or not _NOT_OF_WORKS.isdisjoint(roles.values()):
        roles |= {
            name: "category" for name, role in roles.items() if role == "variant" and name not in chosen
        }
    free = [
        name for name, role in roles.items() if role in ("text", "title", "person", "place", "organisation")
    ]
    inside = _contained(table.select(free[:_MOST_COMPARED]))
    for (name, other), (whole, part) in inside.items():
        if name in chosen or "ignore" in (roles[name], roles[other]):
            continue
        # A column whose words are nearly always in another would count twice; but a description only
        # repeats a title, and a tidied name is a company's if the raw one is.
        if whole >= 0.9 and not (roles[name] in ("title", "organisation") and roles[other] == "text"):
            roles[name] = "ignore"
        elif part >= 0.7 and (roles[name], roles[other]) == ("title", "organisation"):
            roles[name] = "organisation"
    return roles


def check_width(table: pl.DataFrame, source: str, given: Mapping[str, str]) -> None:
    ignored = {column_key(name) for name, role in given.items() if role == "ignore"}
    used = sum(column.count() > 0 and column_key(column.name) not in ignored for column in table)
    if used > MAX_COLUMNS:
        raise NewsgraphError(
            f"There are {used:,} filled columns in {source}, past the limit of {MAX_COLUMNS:,}. "
            "Keep those that tell who or what a row is."
        )


def _contained(table: pl.DataFrame) -> dict[tuple[str, str], tuple[float, float]]:
    """For each two columns, the last first: how often all one's words are in the other, and half."""
    if table.width < 2:
        return {}
    words = {
        c.name: [set(names.fold(value or "").split()) for value in c] for c in stable_sample(table, _SAMPLE)
    }
    found = {}
    for name, other in permutations(reversed(words), 2):
        shares = [len(x & y) / len(x) for x, y in zip(words[name], words[other], strict=True) if x]
        if len(shares) >= 20:
            found[name, other] = shares.count(1) / len(shares), sum(s >= 0.5 for s in shares) / len(shares)
    return found


def header_words(header: str) -> list[str]:
    return names.fold(_CAMEL.sub(" ", header)).split()


def _infer(values: pl.Series) -> Role:
    if values.is_empty():
        return "ignore"
    distinct = values.unique()
    sample = stable_sample(distinct, _SAMPLE)

    def share(pattern: str) -> float:
        return cast(float, sample.str.contains(pattern).mean())

    header = _by_header(values.name)
    numeric = share(r"\p{L}{3}") < 0.3 and share(r"\d") > 0.7
    if share(_EMAIL) > 0.6:
        return "email"
    if share(_DATE) > 0.7 and header not in ("phone", "identifier"):
        if header != "birthdate" and not set(WORDS["bookkeeping"]).isdisjoint(header_words(values.name)):
            return "ignore"
        return (
            "birthdate"
            if "birthdate" in map(_HEADERS.get, header_words(values.name)) or header == "birthdate"
            else "date"
        )
    # A spreadsheet's day numbers from 1927 on.
    if header == "variant" or (header == "birthdate" and share(r"^[1-4]\d{4}(\.0)?$") > 0.7):
        return header
    if header in ("postcode", "phone", "date", "amount") and share(r"\d") > 0.5:
        return header
    if header == "identifier" or share(r"^(https?://|www\.)") > 0.6:
        return "identifier"
    if numeric:
        is_phone = share(_PHONE) > 0.7 and cast(float, sample.str.len_chars().mean()) > 11
        return "amount" if share(_DECIMAL) > 0.5 else "phone" if is_phone else "identifier"
    if header in (*NAME_PARTS, "organisation", "address", "place", "category"):
        return header
    if len(distinct) <= min(20, len(values) / 10) and header not in ("person", "title"):
        return "category"
    if share(r"^\S*\d\S*$") > 0.8 and header != "title":
        return "identifier"
    if _mean_words(sample) > 15:
        return "title" if header == "title" else "text"
    is_work = header == "title" and not set(WORDS["work"]).isdisjoint(header_words(values.name))
    return _by_words(sample, header, may_be_person=not is_work and share(";|,.+,| and | & ") <= 0.15)


def _by_header(header: str) -> Role | None:
    words = header_words(header)
    if whole := _HEADERS.get("".join(words)):
        return whole
    found = [_HEADERS[word] for word in words if word in _HEADERS]
    if len(parts := set(found) & set(NAME_PARTS)) > 1:
        return "person"
    if parts and ("name" in words or not {"first", "last", "family", "middle"} & set(words)):
        return parts.pop()
    specific = [role for role in found if role not in ("title", *NAME_PARTS)]
    if "birthdate" in specific and "place" in specific:
        return "place"
    return specific[-1] if specific else "title" if "title" in found else None


def _by_words(sample: pl.Series, header: Role | None, may_be_person: bool) -> Role:
    values = [words for value in sample if (words := names.fold(value).split())] or [[""]]

    def share(test: Callable[[list[str]], bool]) -> float:
        return sum(map(test, values)) / len(values)

    def known(word: str, part: Literal["given", "surname"]) -> bool:
        return commonness(word, part) > RARE

    marks = {*WORDS["institution"], *WORDS["organisation"], *WORDS["establishment"]}
    if share(lambda words: not marks.isdisjoint(words)) > 0.25 and header != "person":
        return "organisation"
    streets = set(WORDS["street"])
    if not header and share(lambda w: not streets.isdisjoint(w) and any(map(str.isdigit, w))) > 0.3:
        return "address"
    if share(lambda words: len(words) == 1) > 0.7 and header != "person":
        given, surname = share(lambda w: known(w[0], "given")), share(lambda w: known(w[0], "surname"))
        if max(given, surname) > 0.3 and not header and len(values) >= _ENOUGH_TO_GUESS:
            return "given" if given > surname else "surname"
    elif (
        may_be_person
        and share(lambda words: 2 <= len(words) <= 5 and "".join(words).isalpha()) > 0.7
        and (header == "person" or share(lambda w: known(w[0], "given") or known(w[-1], "given")) > 0.25)
    ):
        return "person"
    return "title" if header == "title" else "text"


def _mean_words(values: pl.Series) -> float:
    return cast(float, values.str.count_matches(r"\S+").mean() or 0)
