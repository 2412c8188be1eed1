"""The names that could be one, found by the names alone. They connect into the blocks.

Their number grows with the names, never with its square.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import partial
from itertools import repeat

import numpy as np
import polars as pl
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist
from xxhash import xxh3_64_intdigest

from newsgraph import names
from newsgraph.arrays import Indices, batches, conform, paired, schema
from newsgraph.matching.core.clustering import components
from newsgraph.matching.resolution.conflicts import is_by_initials
from newsgraph.matching.resolution.corpus import PERSON
from newsgraph.matching.resolution.parameters import PARAMETERS
from newsgraph.matching.resolution.references import References
from newsgraph.matching.resolution.spellings import Catalogue, defining
from newsgraph.matching.resolution.statistics import RESPELLING, counted
from newsgraph.model import TYPES
from newsgraph.names.compare_people import ends_conflict
from newsgraph.names.screening import ENDS, describe_ends, may_agree
from newsgraph.names.transliteration import is_transliteration, transliteration_keys
from newsgraph.parallel import Executor
from newsgraph.spill import Dealt, Share, Spill, deal, gather, key_range

COMPARED = ("text", "type", "respelt")
_PAIRS = schema(UInt32="a b")
_CHECKED = schema(UInt32="a b", Boolean="agree")
_BATCH = 20_000
"""The names in one piece of work."""


def usual_spellings(spellings: pl.DataFrame) -> pl.DataFrame:
    """A row for each ``fold``: the ``row`` of its commonest spelling, and the ``chains`` of them all."""
    ranked = spellings.select("fold", "row", "chains").sort("chains", "row", descending=[True, False])
    return ranked.group_by("fold").agg(pl.col("row").first(), pl.col("chains").sum()).sort("fold")


def find_variants(found: Catalogue, listed: pl.DataFrame, filed: Spill, executor: Executor) -> pl.DataFrame:
    """The folds ``a < b`` that share a blocking key or a chain, and do not conflict; and those defined.

    Args:
        listed: The tally of the names in long lists.
        filed: Is given the rows of :func:`blocking_keys`, by ranges of the key.
    """
    spellings = found.spellings
    in_lists = spellings["name"].replace_strict(
        listed["key"], listed["count"], default=0, return_dtype=pl.Int64
    )
    usual = usual_spellings(spellings)
    in_news = usual["fold"].is_in(spellings["fold"].filter(spellings["chains"] > in_lists).implode())
    table = spellings.select("name", "text", "type", "respelt", "partial")[usual["row"]]
    table = table.hstack(usual.select("chains", a="fold", in_news=in_news)).rechunk()
    parts = len(table) // _BATCH + 1
    # By surname, so that what was worked out for each is still cached for its other bearers.
    order = spellings["word"].gather(usual["row"]).arg_sort()
    work = (table[order.slice(start, _BATCH)] for start in range(0, max(len(table), 1), _BATCH))
    ends = pl.DataFrame(schema=ENDS)
    for dealt, own in executor(partial(_file, min(1 << (parts - 1).bit_length(), 128)), work):
        filed.add(dealt)
        ends.vstack(own, in_place=True)
    order = order.arg_sort()
    table = table.select(*COMPARED, "chains").hstack(
        [ends.drop_in_place(name).rechunk().gather(order) for name in ENDS]
    )
    step = len(table) // min(parts, 256) + 1
    with Spill() as proposed:
        proposed.add(deal(chained_folds(found).with_columns(part=pl.col("a") // step)))
        for dealt in executor(partial(_neighbours, step), filed):
            proposed.add(dealt)
        pairs = without_conflicts((gather(shares)[0] for shares in proposed.drain()), table, executor)
    # Among millions of names, look-alikes alone would chain the common surnames into one vast block.
    block = block_numbers(pairs, len(table))
    is_crowded = np.bincount(block)[block[pairs["a"].to_numpy()]] > PARAMETERS.look_alike_block
    pairs = pairs.filter(pl.col("agree") | pl.Series(~is_crowded)).drop("agree")
    heads = usual.filter(pl.col("chains") > 0)["fold"].implode()  # not tickers, which would join many blocks
    return pl.concat([pairs, defined_folds(found).filter(pl.all_horizontal(pl.all().is_in(heads)))]).unique()


def defined_folds(found: Catalogue) -> pl.DataFrame:
    """The folds ``a < b`` of which an article says that one stands for the other, however they are spelt."""
    pairs = found.chained.filter(defining(found) > 0)
    return _ordered(pl.DataFrame({side: found.spellings["fold"].gather(pairs[side]) for side in "ab"}))


def chained_folds(found: Catalogue) -> pl.DataFrame:
    """The folds ``a < b`` of full names that an article used for one."""
    one, other = (found.spellings.select("fold", "partial")[found.chained[side]] for side in "ab")
    pairs = pl.DataFrame({"a": one["fold"], "b": other["fold"]}).filter(~one["partial"], ~other["partial"])
    return _ordered(pairs).unique()


def blocking_keys(named: pl.DataFrame) -> pl.DataFrame:
    """A row for each blocking ``key`` of each name (:data:`COMPARED`), with the other columns."""
    keys: list[int] = []
    sizes = []
    for text, kind, respelt in named.select(COMPARED).iter_rows():
        own = _keys(text, kind, respelt)
        keys += map(xxh3_64_intdigest, map(str.encode, own), repeat(kind))
        sizes.append(len(own))
    owners = np.repeat(np.arange(len(sizes)), np.array(sizes, int))
    return named.drop(COMPARED)[owners].with_columns(key=(np.array(keys, np.uint64) >> 1).astype(np.int64))


def without_conflicts(pairs: Iterator[pl.DataFrame], table: pl.DataFrame, executor: Executor) -> pl.DataFrame:
    """Those pairs ``a, b`` of rows of a table of :data:`COMPARED` whose names could be one.

    Given their ``chains``, well-known look-alikes stay too, so that their block records why they are two.
    Only they do not ``agree``.
    """
    known = pl.col("chains") >= PARAMETERS.recorded_conflict_size if "chains" in table else pl.lit(False)
    table = table.select(*COMPARED, *(name for name in ENDS if name in table), known=known)

    def work() -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
        for some in pairs:
            for batch in batches(_distinct(some), 10 * _BATCH):
                wanted = pl.concat([batch["a"], batch["b"]]).unique().sort()
                yield batch, table[wanted].with_columns(row=wanted)

    return pl.concat([pl.DataFrame(schema=_CHECKED), *executor(_compatible, work())])


def tally_variants(pairs: pl.DataFrame, references: pl.Series) -> pl.DataFrame:
    """The statistic, both ways round, given the key of each fold."""
    a, b = (references.gather(pairs[side]) for side in "ab")
    return counted(pl.DataFrame({"a": pl.concat([a, b]), "b": pl.concat([b, a])}), "a", "b")


def block_numbers(pairs: pl.DataFrame, n: int) -> Indices:
    """For each of ``n`` folds, the first of its block."""
    return components(n, *(pairs[side].to_numpy().astype(np.int64) for side in "ab"))


def reference_pairs(references: References) -> pl.DataFrame:
    """The references ``a < b`` whose names are variants. Of many namesakes, one must be among the largest."""
    corpus = references.corpus
    table = corpus.spelled(references.table.with_row_index("a"), "stored_as").filter(~pl.col("partial"))
    # A stray bearer of a famous name would else draw off its rare variants.
    table = table.filter(
        pl.col("articles") * PARAMETERS.namesake_ratio >= pl.col("articles").max().over("fold")
    )
    rank = pl.col("articles").rank("ordinal", descending=True).over("fold")
    table = table.select("a", key="stored_as", large=rank <= PARAMETERS.namesakes_compared)
    pairs = corpus.statistics["variants"].join(table.filter("large"), on="key")
    pairs = pairs.join(table.select(b="a", value="key"), on="value")
    return _ordered(pairs).unique().cast(pl.Int32).sort("a", "b")


def _distinct(pairs: pl.DataFrame) -> pl.DataFrame:
    """In order, and each once."""
    both = np.sort(paired(pairs["a"], pairs["b"]))
    both = both[np.diff(both, prepend=-1) > 0]
    return conform(pl.DataFrame({"a": both >> 32, "b": both & 0xFFFFFFFF}), _PAIRS)


def _ordered(pairs: pl.DataFrame) -> pl.DataFrame:
    pairs = pairs.select(a=pl.min_horizontal("a", "b"), b=pl.max_horizontal("a", "b"))
    return conform(pairs.filter(pl.col("a") != pl.col("b")), _PAIRS)


def _keys(text: str, kind: int, respelt: int) -> Collection[str]:
    keys = names.blocking_keys(text, TYPES[kind])
    return (
        dict.fromkeys(keys + transliteration_keys(text, RESPELLING[respelt]))
        if respelt and kind == PERSON
        else keys
    )


def _file(parts: int, named: pl.DataFrame) -> tuple[Dealt, pl.DataFrame]:
    full = named.filter(~pl.col("partial"), pl.col("chains") > 0).drop("partial")
    return deal(blocking_keys(full).with_columns(key_range("key", parts))), _ends(named)


def _ends(named: pl.DataFrame) -> pl.DataFrame:
    return describe_ends(named.select(pl.when(pl.col("type") == PERSON).then("text")).to_series())


def _neighbours(step: int, shares: list[Share]) -> Dealt:
    # Folds are numbered in alphabetical order.
    blocked = gather(shares)[0].sort("key", "a")
    blocked = blocked.filter(
        (pl.col("key") == pl.col("key").shift()) | (pl.col("key") == pl.col("key").shift(-1))
    )
    key, member, is_news = (blocked[column].to_numpy() for column in ("key", "a", "in_news"))
    pairs = []
    for gap in range(1, PARAMETERS.block_window + 1):
        together = (key[:-gap] == key[gap:]) & (is_news[:-gap] | is_news[gap:])
        pairs.append(pl.DataFrame({"a": member[:-gap][together], "b": member[gap:][together]}))
    large = blocked.filter(pl.len().over("key") > PARAMETERS.block_window)
    frequent = large.filter("in_news").sort("chains", "a").group_by("key").tail(PARAMETERS.block_frequent)
    pairs.append(_ordered(large.select("key", "a").join(frequent.select("key", b="a"), on="key")))
    return deal(pl.concat(pairs).with_columns(part=pl.col("a") // step))


def _compatible(work: tuple[pl.DataFrame, pl.DataFrame]) -> pl.DataFrame:
    pairs, table = work
    a, b = (np.searchsorted(table["row"].to_numpy(), pairs[side].to_numpy()) for side in "ab")
    texts, kinds, respelt, known = (table[name].to_numpy() for name in (*COMPARED, "known"))
    ends = table if ENDS.keys() <= set(table.columns) else _ends(table)
    kept = may_agree(ends, a, b)
    given, last = (ends[f"{end}_word"].to_numpy() for end in ("given", "last"))
    is_plain = (ends["last_word"] != "").to_numpy()
    rows = np.flatnonzero(kept & is_plain[a] & is_plain[b])
    sides = (zip(given[side[rows]], last[side[rows]], strict=True) for side in (a, b))
    kept[rows] = ~np.fromiter(map(ends_conflict, *sides), bool)
    kept[kept] = list(map(_agree, texts[a[kept]], texts[b[kept]], kinds[a[kept]].tolist()))
    for row in np.flatnonzero(~kept & (respelt[a] != respelt[b]) & (kinds[a] == PERSON)):
        one, other = ((texts[side[row]], RESPELLING[respelt[side[row]]]) for side in (a, b))
        kept[row] = is_transliteration(*one, *other)
    noted = ~kept & known[a] & known[b]
    alike = cpdist(
        texts[a[noted]], texts[b[noted]], scorer=Levenshtein.normalized_similarity, dtype=np.float64
    )
    noted[noted] = alike >= PARAMETERS.look_alike
    return conform(pairs.with_columns(agree=kept).filter(kept | noted), _CHECKED)


def _agree(one: str, other: str, kind: int) -> bool:
    agreement = names.compare_names(one, other, TYPES[kind])
    return not agreement.conflict and not is_by_initials(agreement, kind)
