"""Each distinct string: its type, its parts, and what it adds to the statistics."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsgraph import names
from newsgraph.arrays import batches, conform, schema
from newsgraph.matching.resolution.statistics import NAME_COUNTS, USES, Statistics, Tallies, counted
from newsgraph.matching.resolution.votes import settle_types
from newsgraph.model import TYPES
from newsgraph.model.annotations import text_key, text_keys
from newsgraph.names.offices import is_office
from newsgraph.parallel import Executor

_BATCH = 20_000
_PARSED = pl.Schema(
    schema(String="folded core printed", Boolean="partial", Int64="stored_as word")
    | {"words": pl.List(pl.Int64)}
)
SPELLINGS = pl.Schema(
    schema(UInt8="type respelt", Int64="name", UInt32="row fold chains", String="text") | _PARSED
)


class Catalogue(NamedTuple):
    """The names in some articles."""

    types: pl.DataFrame
    """``name, tagged, type``, by name, wherever the vote gives a wanted type."""
    spellings: pl.DataFrame
    """By type and folded name: see :func:`parse`. ``fold`` numbers those names, and ``row`` the rows.
    ``chains`` is how many have the spelling as their fullest, and ``respelt`` the position in
    ``RESPELLING`` of the language that prints that name most, English aside."""
    chained: pl.DataFrame
    """The rows of a chain's spelling (``a``) and of another in it (``b``), with the ``count`` of chains,
    and the weight of those that ``defined`` one as the other."""


def catalogue(
    tallies: Statistics, texts: pl.DataFrame, wanted: Collection[int], executor: Executor
) -> Catalogue:
    """From the ``tagged`` and ``forms`` of some articles, and the corpus's ``votes`` and ``retyped``."""
    tagged = (
        tallies["tagged"].filter(pl.col("value") < USES).select(name="key", tagged="value", chains="count")
    )
    typed = settle_types(tagged, texts, tallies["votes"], tallies["retyped"])
    typed = typed.filter(pl.col("type").is_in(list(wanted)))
    heads = typed.group_by("name", "type").agg(pl.col("chains").sum())
    forms = tallies["forms"].join(
        tallies["defined"].rename({"count": "defined"}), on=["key", "value"], how="left"
    )
    forms = forms.fill_null(0).join(heads.drop("chains"), left_on="key", right_on="name")
    used = pl.concat([heads, forms.select(name="value", type="type", chains=pl.lit(0, pl.Int64))])
    used = used.group_by("name", "type").sum().join(texts, on="name")
    spellings = parse(used, executor).sort("type", "folded", "text")
    spellings = spellings.with_row_index("row").with_columns(fold=pl.struct("type", "folded").rle_id())
    printings = tallies["respelt"].join(spellings.select("fold", key="name"), on="key")
    usual = counted(printings, "fold", "value", "count").sort("count", "value").unique("key", keep="last")
    spellings = spellings.with_columns(
        respelt=pl.col("fold").replace_strict(usual["key"], usual["value"], default=0, return_dtype=pl.UInt8)
    )
    chained = forms.join(spellings.select("type", key="name", a="row"), on=["key", "type"]).join(
        spellings.select("type", value="name", b="row"), on=["value", "type"]
    )
    return Catalogue(
        typed.select("name", pl.col("tagged").cast(pl.UInt8), "type").sort("name"),
        conform(spellings, SPELLINGS),
        chained.select("a", "b", "count", "defined"),
    )


def tally_names(found: Catalogue, known: pl.Series | None = None) -> Tallies:
    """What a catalogue adds to the statistics, if these references were counted before."""
    spellings = found.spellings.select("type", "partial", "stored_as", "word", "words", "chains")
    heads = spellings.filter(pl.col("chains") > 0)
    full = heads.filter(~pl.col("partial"))
    new = full.filter(pl.col("stored_as").is_first_distinct())
    if known is not None:
        new = new.filter(~pl.col("stored_as").is_in(known.implode()))
    head, form = (spellings.drop("words")[found.chained[side]] for side in "ab")
    called = head.select("stored_as", word=form["word"], chains=found.chained["count"])
    called = called.filter(form["partial"] & ~head["partial"])
    answers = pl.concat([full.select(called.columns).cast(called.schema), called]).filter(pl.col("word") != 0)
    others = head.select("stored_as", other=form["stored_as"], weight=defining(found))
    return {
        "called": counted(others.filter(pl.col("weight") > 0), "other", "stored_as", "weight"),
        "totals": counted(new, pl.col("type") + NAME_COUNTS),
        "bearers": counted(new.select("words").explode("words").drop_nulls(), "words"),
        "answers": counted(answers, "word", "stored_as", "chains"),
        "answered": counted(answers, "word", 0, "chains"),
        "bare": counted(heads.filter("partial"), "word", 0, "chains"),
    }


def defining(found: Catalogue) -> pl.Series:
    """How strongly each row of ``chained`` says that one full name stands for another.

    A person's name needs a definition. For any other, sharing a chain counts too.
    """
    head, form = (found.spellings.select("type", "fold", "partial")[found.chained[side]] for side in "ab")
    weight = found.chained["defined"] + found.chained["count"] * (head["type"] != TYPES.index("PERSON"))
    return weight * ((head["fold"] != form["fold"]) & ~head["partial"] & ~form["partial"])


def parse(typed: pl.DataFrame, executor: Executor = map) -> pl.DataFrame:
    """Add what parsing gives to each ``text, type``.

    That is the ``folded`` name; whether it is ``partial``; a person's ``core`` words; how it is ``printed``;
    the :func:`reference_key` that it is ``stored_as``; and the :func:`word_key` of each of its ``words`` and
    of the ``word`` that a person answers to.
    """
    work = (batch.select("text", "type") for batch in batches(typed, _BATCH))
    return typed.hstack(pl.concat(executor(_parse, work), rechunk=True))


def word_key(folded: str, kind: int) -> int:
    return text_key(f"{kind} {folded}")


def reference_key(name: str, kind: int) -> int:
    """How the store knows a name of one type, across builds."""
    return word_key(names.name_key(name, TYPES[kind]), kind)


def singulars(word: str) -> list[str]:
    """The surnames of which a word may be the plural."""
    return [word.removesuffix(ending) for ending in ("s", "es") if word.endswith(ending)]


def word_keys(folded: Iterable[str], kinds: Iterable[int]) -> NDArray[np.int64]:
    """:func:`word_key` for many."""
    return text_keys(map("{} {}".format, kinds, folded))


def _parse(typed: pl.DataFrame) -> pl.DataFrame:
    rows, sizes = [], []
    every: list[str] = []
    for text, number in typed.iter_rows():
        kind = TYPES[number]
        folded, core, partial, word = names.name_key(text, kind), None, False, ""
        words = folded.split(" ")
        if kind == "PERSON" and is_office(text):
            partial, word = True, folded
        elif kind == "PERSON":
            parts, partial = names.parse_person(text).core, names.is_partial(text)
            core, word = " ".join(parts), folded if partial or not parts else parts[-1]
            words += [folded, *singulars(folded)] if partial else parts
        rows.append((folded, core, names.display_form(text, kind), partial, word))
        every += (distinct := dict.fromkeys(words))
        sizes.append(len(distinct))
    *columns, last = list(zip(*rows, strict=True)) or [()] * 5
    kinds, owners = typed["type"].to_numpy(), np.repeat(np.arange(len(sizes)), np.array(sizes, int))
    is_person = kinds == TYPES.index("PERSON")
    keys = word_keys(columns[0], kinds.tolist()), word_keys(last, kinds.tolist()) * is_person
    parsed = pl.DataFrame([*columns, *keys], list(_PARSED.items())[:-1], orient="col")
    flat = pl.DataFrame({"row": owners, "words": word_keys(every, kinds[owners].tolist())})
    return parsed.hstack(flat.set_sorted("row").group_by("row", maintain_order=True).agg("words").drop("row"))
