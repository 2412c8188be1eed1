"""The store's packed annotations, read a batch at a time and turned into columns, by whichever process."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import xxhash

from newsgraph.arrays import RaggedArray, conform, schema
from newsgraph.model.annotations import CHAIN, MENTION, OFFICE, WORD, text_key
from newsgraph.names.offices import office_name
from newsgraph.store import annotated, packing, passages
from newsgraph.store.connection import AMONG, Store, listed
from newsgraph.store.roles import spelled_out

Rows = list[tuple[Any, ...]]

ARTICLES = schema(Int64="key story", String="id source published language", Binary="topic")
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
_COLUMNS = [
    "article",
    *passages.COLUMNS,
    "chains",
    "context",
    "cues",
    _HELD,
    _DEFINED,
    "story",
    "id",
    "source",
    "published",
    "language",
    "topic",
]
_MENTIONS, _CHAINS, _CONTEXT, _CUES, _ROLES, _DEFINITIONS, _ARTICLE = 1, 3, 4, 5, 6, 7, 8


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


def scan(store: Store, keys: Iterable[int] | None = None, *, larger: float = 1) -> Iterator[Rows]:
    """The articles that count, or those of them with these keys, to :func:`inflate`. At least one batch."""
    sql = f"SELECT {', '.join(_COLUMNS)} FROM readings CROSS JOIN articles ON key = article WHERE tagged"
    asked = (sql, []) if keys is None else (f"{sql} AND article {AMONG}", [listed(keys)])
    batch: Rows = []
    size = 0
    for rows in store.batches(*asked, BATCH_BYTES // 100_000 + 1):
        if size >= larger * BATCH_BYTES:
            yield batch
            batch, size = [], 0
        batch += rows
        size += sum(10 * len(row[_CHAINS]) + 300 for row in rows)
    yield batch


def read(store: Store, keys: Iterable[int] | None) -> tuple[Unpacked, int]:
    """Some articles as one batch, and their :func:`fingerprint`."""
    rows = [row for batch in scan(store, keys) for row in inflate(batch)]
    return unpack(rows), fingerprint(rows)


def inflate(rows: Rows) -> Rows:
    return [(row[0], packing.unpack_mentions(row[_MENTIONS]), *row[_MENTIONS + 1 :]) for row in rows]


def unpack(rows: Rows) -> Unpacked:
    """The :data:`CHAINS` of a batch, the distinct strings in each (:data:`FORMS`), and the :data:`ARTICLES`.

    A chain also has forms with no mentions: the offices that its person holds, and the names that it is
    ``defined`` as. Its ``cues`` are -1 if they were not read.
    """
    columns = list(zip(*rows, strict=True)) or [()] * len(_COLUMNS)
    articles = pl.DataFrame([columns[0], *columns[_ARTICLE:]], ARTICLES, orient="col")
    mentions = annotated.unpack(rows, _MENTIONS, MENTION, ["name", "chain", "aside", "type"])
    forms = mentions.group_by("article", "name", number="chain").agg(
        counted=~pl.col("aside").all(), mentions=pl.len(), office=pl.col("type").first() == OFFICE
    )
    totals = forms.group_by("article", "number").agg(pl.col("counted").any(), pl.col("mentions").sum())
    chains = annotated.unpack_chains(rows, _CHAINS)
    words = RaggedArray.of(np.frombuffer(b"".join(columns[_CONTEXT]), WORD), chains["words"].to_numpy())
    sizes = [len(packed) // CHAIN.itemsize for packed in columns[_CHAINS]]
    cues = b"".join(own or b"\xff\xff" * size for own, size in zip(columns[_CUES], sizes, strict=True))
    chains = chains.with_columns(words=words.pack(), tagged="type", cues=np.frombuffer(cues, "<i2"))
    chains = chains.join(totals, on=["article", "number"])
    roles = _table(columns, _ROLES, "former", "role", "of")
    chains = chains.join(_main_roles(roles), on=["article", "number"], how="left").fill_null(0)
    defined = _table(columns, _DEFINITIONS, "other", "kind").cast({"other": pl.UInt32})
    defined = defined.join(chains.select("article", "name", other="number"), on=["article", "other"])
    said = [
        _offices(roles).with_columns(defined=0),
        defined.with_columns(defined=pl.col("kind").replace_strict(_WEIGHTS)),
    ]
    unmentioned = pl.concat(conform(each.with_columns(mentions=0, counted=False), FORMS) for each in said)
    forms = conform(forms.filter(~pl.col("office")).with_columns(defined=0), FORMS)
    forms = pl.concat([forms, unmentioned.unique()])
    mentions = mentions.select("article", "name", "aside", number="chain")
    return Unpacked(conform(chains, CHAINS), forms, articles, mentions, passages.printings(rows))


def _table(columns: list[tuple[Any, ...]], column: int, *names: str) -> pl.DataFrame:
    """``article, number`` and the other fields of the rows that a subquery has joined into one text."""
    rows = pl.DataFrame([columns[0], columns[column]], schema(Int64="article", String="row"), orient="col")
    rows = rows.drop_nulls().with_columns(pl.col("row").str.split("\x1e")).explode("row")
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


def fingerprint(rows: Rows) -> int:
    """A hash of the articles and their names. Those of several batches add up, in any order."""
    return sum(
        xxhash.xxh3_128_intdigest(repr(row[_ARTICLE : _ARTICLE + 4]).encode() + row[_CHAINS] + row[_MENTIONS])
        for row in rows
    )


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
