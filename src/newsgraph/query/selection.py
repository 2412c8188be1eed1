"""What a slice takes in: its articles, types and window, and the filter on its edges."""

from __future__ import annotations

import fnmatch
import os
import re
import warnings
from collections.abc import Iterable, Mapping
from datetime import UTC, date, datetime
from typing import Any, Literal

import polars as pl

from newsgraph.errors import NewsgraphError
from newsgraph.graph.significance import EdgeFilter
from newsgraph.language import language_code
from newsgraph.model import TYPES, parse_types
from newsgraph.settings import load_settings
from newsgraph.store import Store, queries, results, selecting
from newsgraph.store.results import Build


class Selection(EdgeFilter, frozen=True, kw_only=True):
    """The settings of a slice, checked. The filter and the types default to the build's."""

    since: str | None = None
    until: str | None = None
    """Included whole: ``2018`` runs to the end of that year."""
    sources: tuple[str, ...] = ()
    language: tuple[str, ...] = ()
    text: str | None = None
    naming: tuple[str, ...] = ()
    """Entities' ids."""
    article_ids: tuple[str, ...] = ()
    types: tuple[str, ...] = ("PERSON",)
    window: Literal["article", "paragraph", "sentence"] = "article"

    @property
    def bounds(self) -> selecting.Bounds:
        return selecting.Bounds(*(getattr(self, name) for name in selecting.Bounds._fields))


def select(store: Store, build: Build | None, options: Mapping[str, Any]) -> Selection:
    """Check a user's options. Beside the fields of :class:`Selection` there is ``during``, for both dates."""
    given = {name: value for name, value in options.items() if value is not None}
    if (during := given.pop("during", None)) is not None:
        if given.keys() & {"since", "until"}:
            raise NewsgraphError("Give either during, or since and until.")
        ends = during.split("..", 1) if isinstance(during, str) and ".." in during else (during, during)
        given |= {name: end for name, end in zip(("since", "until"), ends, strict=True) if end != ""}
    given |= {name: iso_prefix(given[name]) for name in given.keys() & {"since", "until"}}
    if given.get("since", "") > given.get("until", "~") + "~":
        raise NewsgraphError(f"The dates run backwards, from {given['since']} to {given['until']}.")
    readers = {"sources": _sources, "language": _languages, "naming": _named, "article_ids": _article_ids}
    for name in [name for name in readers if name in given]:
        given[name] = readers[name](store, given[name])
        if not given[name]:
            raise NewsgraphError(f"The list of {name} is empty. Leave it out to take all articles.")
    if "text" in given:
        given["text"] = str(given["text"])
        selecting.prepare_search(store, given["text"])
    if "types" in given:
        given["types"] = types_meant(given["types"], build)
    inherited = (*EdgeFilter.__struct_fields__, "types")
    defaults = {name: build.settings[name] for name in inherited} if build else {}
    return load_settings(Selection, "slice", None, **defaults | given)


def picked_ids(
    store: Store, ids: str | Iterable[str], options: Mapping[str, Any], naming: str | None = None
) -> list[str]:
    """The articles that a command is to change: those listed, those of a slice, or those that are both.

    Args:
        naming: Keep only the articles that name this entity, if only in boilerplate.
    """
    from newsgraph.store.search import one_entity

    listed = sorted({str(id) for id in _each(ids)})
    given = {name: value for name, value in options.items() if value is not None}
    if others := sorted(given.keys() - {"during", *selecting.Bounds._fields}):
        raise NewsgraphError(f"{others[0]!r} does not choose articles.")
    with store.snapshot():
        bounds = select(store, None, given).bounds
        if not listed and bounds == selecting.Bounds():
            raise NewsgraphError("Say which articles: give their ids, or a slice.")
        if unknown := selecting.unknown_ids(store, listed):
            raise NewsgraphError(f"No article has the id {unknown[0][:200]!r}.")
        entity = one_entity(store, naming) if naming else None
        return selecting.ids_within(store, bounds, listed, entity)


def types_meant(wanted: str | Iterable[str], build: Build | None) -> tuple[str, ...]:
    """The types that a user names; "all" is all that were built."""
    types = parse_types(wanted)
    return tuple(build.settings["types"]) if build and types == TYPES else types


def require_types(build: Build, types: Iterable[str]) -> None:
    """Refuse a type that was not built, where an empty answer would suggest that the news has none."""
    if missing := sorted(set(types) - set(build.settings["types"])):
        needed = ",".join([*build.settings["types"], *missing]).lower()
        raise NewsgraphError(
            f"The last build left out the type {missing[0]}. Run `newsgraph build --types {needed}` first."
        )


def iso_prefix(when: str | int | date) -> str:
    """A year, month, day or instant as the start of a UTC time in ISO 8601, which sorts as time does."""
    text = str(when).strip()
    try:
        if period := re.fullmatch(r"(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?))?)?", text):
            year, month, day = (int(part or 1) for part in period.groups())
            return "-".join(date(year, month, day).isoformat().split("-")[: period.lastindex])
        instant = datetime.fromisoformat(text)
        if ":" not in text:
            return instant.date().isoformat()
        return instant.replace(tzinfo=instant.tzinfo or UTC).astimezone(UTC).isoformat()[:19]
    except (ValueError, OverflowError):
        raise NewsgraphError(
            f"Cannot read the date {text!r}. Put the year first: 2018, 2018-03-05 or 2018-03-05T09:30."
        ) from None


def _sources(store: Store, wanted: str | Iterable[str]) -> tuple[str, ...]:
    """The outlets meant by names in any letter case, where ``*`` stands for anything."""
    known = sorted(selecting.outlet_names(store))
    found: set[str] = set()
    for name in _each(wanted):
        pattern = str(name).strip().casefold().replace("[", "[[]")
        if not (meant := [source for source in known if fnmatch.fnmatchcase(source.casefold(), pattern)]):
            from rapidfuzz import process, utils

            near = process.extract(str(name), known, processor=utils.default_process, score_cutoff=60)
            hint = f" The nearest: {', '.join(repr(source) for source, *_ in near)}." if near else ""
            raise NewsgraphError(f"No article is from {name!r}.{hint} `newsgraph outlets` lists them all.")
        found.update(meant)
    return tuple(sorted(found))


def _languages(_: Store, wanted: str | Iterable[str]) -> tuple[str, ...]:
    codes = {name: language_code(name) for names in _each(wanted) for name in str(names).split(",")}
    if unknown := [name for name, code in codes.items() if code is None]:
        raise NewsgraphError(f"{unknown[0]!r} is no language. Give a code such as en or de.")
    return tuple(sorted(set(filter(None, codes.values()))))


def _named(store: Store, wanted: str | Iterable[str]) -> tuple[str, ...]:
    from newsgraph.store.search import one_entity

    results.require_build(store)
    return tuple(queries.labels(store, [one_entity(store, name) for name in _each(wanted)])["id"].sort())


def _article_ids(store: Store, wanted: str | os.PathLike[str] | Iterable[Any]) -> tuple[str, ...]:
    from newsgraph.tables.id_lists import read_ids

    ids = sorted(set(stored_ids(store, pl.Series(read_ids(wanted), dtype=pl.String))))
    if unknown := selecting.unknown_ids(store, ids):
        if len(unknown) == len(ids):
            raise NewsgraphError(f"No article has any of the listed ids, such as {unknown[0][:200]!r}.")
        warnings.warn(
            f"No article has {len(unknown):,} of the {len(ids):,} listed ids, such as {unknown[0][:200]!r}.",
            stacklevel=2,
        )
    return tuple(sorted(set(ids).difference(unknown)))


def stored_ids(store: Store, ids: pl.Series) -> pl.Series:
    """The articles' own ids for those in a table, where a spreadsheet has made 7.0 of 7."""
    written = ids.filter(ids.str.contains(r"^\d+[.,]0+$")).unique().to_list()
    return ids.replace({id: re.split("[.,]", id)[0] for id in selecting.unknown_ids(store, written)})


def _each(wanted: str | Iterable[str]) -> Iterable[str]:
    return [wanted] if isinstance(wanted, str) else wanted
