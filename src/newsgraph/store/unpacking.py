"""The store's packed annotations, read a batch at a time and turned into columns, by whichever process."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

import numpy as np
import polars as pl
import xxhash

from newsgraph.arrays import RaggedArray, conform, from_records, schema
from newsgraph.model.annotations import CHAIN, MENTION, OFFICE, WORD, text_key
from newsgraph.names.offices import office_name
from newsgraph.store import annotated, packing, passages
from newsgraph.store.connection import AMONG, Store, as_frame, listed
from newsgraph.store.roles import CUES, spelled_out

ARTICLES = schema(Int64="key story", String="id source language", Binary="topic", Datetime="published")
CHAINS = schema(
    Int64="article name",
    UInt32="number mentions role employer",
    UInt8="tagged",
    Int8="gender",
    Boolean="counted",
    Int32="cues",
    Binary="words",
)
FORMS = schema(Int64="article name", UInt32="number mentions defined", Boolean="counted")
BATCH_BYTES = 16_000_000
_SOUGHT = 4
"""SQLite finds so few names in the packed chains sooner than they can all be unpacked."""
_HELD = """(
    SELECT group_concat(printf('%d\x1f%d\x1f%s\x1f%s', chain, former, role, organisation_name), '\x1e')
    FROM roles WHERE roles.article = key)"""
_DEFINED = """(
    SELECT group_concat(printf('%d\x1f%d\x1f%s', chain, other_chain, kind), '\x1e') FROM definitions
    WHERE definitions.article = key AND kind != 'ticker' AND other_chain >= 0 AND text NOT GLOB '*[''’]s*')"""
_WEIGHTS = {"acronym": 5, "alias": 5, "title": 5, "former": 10}
"""Of a definition, where a shared chain has 1."""
_PACKED = schema(
    Int64="article story",
    String="id source published language roles definitions",
    Binary="topic mentions runs chains context cues",
)
_READ = {"roles": _HELD, "definitions": _DEFINED, "runs": passages.RUNS}


class Unpacked(NamedTuple):
    """A batch of annotations, as if no passage recurred."""

    chains: pl.DataFrame
    forms: pl.DataFrame
    articles: pl.DataFrame
    mentions: pl.DataFrame
    printings: pl.DataFrame

    def without(self, repeated: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
        """The chains, forms and articles, given each ``passage`` that recurs and its one ``story``."""
        if repeated.is_empty():
            return self.chains, self.forms, self.articles
        stories = self.articles.select(article="key", own="story")
        repeats = passages.covered(self.printings, len(self.mentions), repeated, stories)
        mentions = self.mentions.with_columns(pl.col("aside") | pl.Series(repeats))
        mentions = mentions.filter(
            pl.col("article").is_in(mentions["article"].filter(repeats).unique().implode())
        )

        def recounted(frame: pl.DataFrame, *key: str) -> pl.DataFrame:
            frame = frame.join(mentions.group_by(key).agg(pl.col("aside").all()), on=key, how="left")
            return frame.with_columns(pl.col("counted") & ~pl.col("aside").fill_null(False)).drop("aside")

        chain = ("article", "number")
        return recounted(self.chains, *chain), recounted(self.forms, *chain, "name"), self.articles


def scan(store: Store, keys: Iterable[int] | None = None, *, larger: float = 1) -> Iterator[pl.DataFrame]:
    """The articles that count, or those of them with these keys, to :func:`inflate`. At least one batch."""
    columns = ", ".join(_READ.get(name, name) for name in _PACKED)
    sql = f"SELECT {columns} FROM readings CROSS JOIN articles ON key = article WHERE tagged"
    asked = (sql, []) if keys is None else (f"{sql} AND article {AMONG}", [listed(keys)])
    batch: list[pl.DataFrame] = []
    size = 0.0
    for rows in store.batches(*asked, BATCH_BYTES // 20_000 + 1):
        if size >= larger * BATCH_BYTES:
            yield pl.concat(batch)
            batch, size = [], 0
        batch.append(as_frame(rows, _PACKED))
        size += 10 * float(batch[-1]["chains"].bin.size().sum()) + 300 * len(rows)
    yield pl.concat(batch)


def read(store: Store, keys: Iterable[int] | None) -> tuple[Unpacked, int]:
    """Some articles as one batch, and their :func:`fingerprint`."""
    batch = inflate(pl.concat(scan(store, keys)))
    return unpack(batch), fingerprint(batch)


def inflate(batch: pl.DataFrame) -> pl.DataFrame:
    mentions = pl.Series(list(map(packing.unpack_mentions, batch["mentions"].to_list())), dtype=pl.Binary)
    return batch.with_columns(mentions=mentions).rechunk()


def unpack(batch: pl.DataFrame) -> Unpacked:
    """The :data:`CHAINS` of a batch, the distinct strings in each (:data:`FORMS`), and the :data:`ARTICLES`.

    A chain also has forms with no mentions: the offices that its person holds, and the names that it is
    ``defined`` as. Its ``cues`` are -1 if they were not read.
    """
    keys = batch["article"].to_numpy()
    named, chained = (
        RaggedArray.unpack(batch["mentions"], MENTION),
        RaggedArray.unpack(batch["chains"], CHAIN),
    )
    mentions = from_records(named.items, ["name", "aside", "type"]).with_columns(
        article=np.repeat(keys, named.sizes), number=named.items["chain"].copy()
    )
    forms = (
        mentions.lazy()
        .group_by("article", "name", "number")
        .agg(counted=~pl.col("aside").all(), mentions=pl.len(), office=pl.col("type").first() == OFFICE)
        .collect()
    )
    owner, size = np.repeat(chained.starts, named.sizes) + named.items["chain"], len(chained.items)
    is_read = batch["cues"].bin.size().fill_null(0).to_numpy() > 0
    cues = np.full(size, -1, np.int32)
    cues[np.repeat(is_read, chained.sizes)] = RaggedArray.unpack(batch["cues"].filter(is_read), CUES).items[
        "cues"
    ]
    context = RaggedArray.unpack(batch["context"], WORD).items
    chains = from_records(chained.items, ["name", "type", "gender"]).with_columns(
        article=np.repeat(keys, chained.sizes),
        number=(np.arange(size) - np.repeat(chained.starts, chained.sizes)).astype(np.uint32),
        words=RaggedArray.of(context, chained.items["words"].astype(np.int64)).pack(),
        tagged="type",
        cues=cues,
        mentions=np.bincount(owner, minlength=size),
        counted=np.bincount(owner[~named.items["aside"]], minlength=size) > 0,
    )
    chains = chains.filter(pl.col("mentions") > 0)
    roles = _table(batch, "roles", "former", "role", "of")
    chains = chains.join(_main_roles(roles), on=["article", "number"], how="left").fill_null(0)
    defined = _table(batch, "definitions", "other", "kind").cast({"other": pl.UInt32})
    defined = defined.join(chains.select("article", "name", other="number"), on=["article", "other"])
    said = [
        _offices(roles).with_columns(defined=0),
        defined.with_columns(defined=pl.col("kind").replace_strict(_WEIGHTS)),
    ]
    unmentioned = pl.concat(conform(each.with_columns(mentions=0, counted=False), FORMS) for each in said)
    forms = conform(forms.filter(~pl.col("office")).with_columns(defined=0), FORMS)
    forms = pl.concat([forms, unmentioned.unique()])
    published = pl.col("published").str.to_datetime("%Y-%m-%dT%H:%M:%SZ")
    articles = conform(batch.with_columns(published, key="article"), ARTICLES)
    return Unpacked(
        conform(chains, CHAINS), forms, articles, mentions.drop("type"), passages.printings(batch)
    )


def _table(batch: pl.DataFrame, column: str, *names: str) -> pl.DataFrame:
    """``article, number`` and the other fields of the rows that a subquery has joined into one text."""
    rows = batch.select("article", row=pl.col(column).str.split("\x1e")).drop_nulls().explode("row")
    fields = pl.col("row").str.splitn("\x1f", len(names) + 1).struct.rename_fields(["number", *names])
    return rows.with_columns(fields).unnest("row").cast({"number": pl.UInt32}, strict=False).drop_nulls()


def _main_roles(roles: pl.DataFrame) -> pl.DataFrame:
    """Hashes of the last word of each chain's first ``role``, and of the first ``employer`` that has one."""
    kinds = roles["role"].unique()
    roles = roles.filter(pl.col("role") != "").select(
        "article",
        "number",
        role=pl.col("role")
        .replace(kinds, kinds.to_frame().select(spelled_out(pl.col("role"))).to_series())
        .str.to_lowercase()
        .str.extract(r"(\w+)\W*$"),
        employer=pl.col("of").str.to_lowercase().replace("", None),
    )
    first = roles.group_by("article", "number").agg(pl.all().drop_nulls().first())
    texts = pl.concat([first["role"], first["employer"]]).drop_nulls().unique()
    hashes = pl.Series([text_key(text) % 2**32 for text in texts], dtype=pl.UInt32)
    return first.with_columns(
        pl.col("role", "employer").replace_strict(texts, hashes, default=0, return_dtype=pl.UInt32)
    )


def _offices(roles: pl.DataFrame) -> pl.DataFrame:
    """The ``name`` of each office that a chain holds, alone and with its organisation or country."""
    held = roles.filter(pl.col("former") == "0", pl.col("role").str.contains("^[A-Z]"))
    offices = [
        (role, of, text_key(name))
        for role, of in held.select("role", "of").unique().iter_rows()
        for name in {office_name(role), office_name(role, of), office_name(f"{of} {role}")}
    ]
    return held.join(
        pl.DataFrame(offices, schema(String="role of", Int64="name"), orient="row"), on=["role", "of"]
    )


def fingerprint(batch: pl.DataFrame) -> int:
    """A hash of the articles and their names. Those of several batches add up, in any order."""
    about = map(str.encode, map(repr, batch.select("story", "id", "source", "published").rows()))
    parts = zip(about, batch["chains"].to_list(), batch["mentions"].to_list(), strict=True)
    return sum(map(xxhash.xxh3_128_intdigest, map(b"".join, parts)))


def articles_with(store: Store, names: Collection[int]) -> list[int]:
    """The articles in which a chain has one of these names, even of a type that is not built."""
    keys = [np.int64(name).astype("<i8").tobytes() for name in names]
    if not keys:
        return []
    found = " OR ".join(["instr(chains, ?)"] * len(keys)) if len(keys) <= _SOUGHT else "1"
    sql = f"SELECT article, chains FROM readings WHERE {found}"
    batches = store.batches(sql, keys if len(keys) <= _SOUGHT else [], 20_000)
    wanted = pl.col("name").is_in(list(names))
    chains = pl.concat(annotated.unpack(rows, 1, CHAIN, ["name"]).filter(wanted) for rows in batches)
    return chains["article"].unique().sort().to_list()
