"""Load some of the store's annotations, or all, into memory as a corpus. A full build streams them."""

from __future__ import annotations

from collections.abc import Collection, Iterable

import polars as pl

from newsgraph.matching.resolution import candidates, spellings, votes
from newsgraph.matching.resolution.corpus import Corpus, Piece
from newsgraph.matching.resolution.statistics import TALLY, Statistics, Tallies, summed, tally_articles
from newsgraph.model.annotations import text_key
from newsgraph.parallel import Executor
from newsgraph.pipeline.recurring_passages import repeated_passages
from newsgraph.spill import Spill
from newsgraph.store import Store, annotated, build_inputs, passages, unpacking, verdicts


def load_corpus(
    store: Store, types: Collection[int], repeats: int, keys: list[int] | None = None, *, blocks: bool = True
) -> Corpus:
    """The whole store as of one commit, or the articles with these keys as if they were all that it had.

    Without ``blocks`` no variants are sought, which spares much time if the pairs to compare are given.
    """
    with store.snapshot(), Spill() as filed:
        articles = build_inputs.english_articles(store, keys)
        repeated = repeated_passages(passages.scan_printings(store, keys), articles, repeats)
        piece = read_piece(store, keys, repeated)
        texts = annotated.load_names(store, pl.concat([piece.chains["name"], piece.forms["name"]]).unique())
        tallies = summed([tally_articles(*piece), retyped(store)])
        found, statistics, _ = survey(tallies, texts, types, filed if blocks else None, map)
    return Corpus.of(
        piece.spell(found.types, found.spellings, statistics["named"]), found.spellings, statistics
    )


def retyped(store: Store) -> Tallies:
    """That statistic, from the verdicts in force."""
    rows = sorted((text_key(name), kind, 1) for name, kind in verdicts.retyped(store).items())
    return {"retyped": pl.DataFrame(rows, TALLY, orient="row")}


def read_piece(store: Store, keys: Iterable[int] | None, repeated: pl.DataFrame | None = None) -> Piece:
    """Some articles' annotations. By default the passages that recur are those that the store knows."""

    def unpacked(packed: pl.DataFrame) -> tuple[pl.DataFrame, ...]:
        batch = unpacking.unpack(unpacking.inflate(packed))
        known = passages.load_repeated(store, batch.printings["passage"]) if repeated is None else repeated
        return batch.without(known)

    return Piece(*map(pl.concat, zip(*map(unpacked, unpacking.scan(store, keys)), strict=True)))


def survey(
    tallies: Statistics, texts: pl.DataFrame, types: Collection[int], filed: Spill | None, executor: Executor
) -> tuple[spellings.Catalogue, Statistics, pl.DataFrame]:
    """From the tallies of all the articles: their names, the statistics, and the folds that are variants.

    The tallies are used up. ``filed`` is given the names' blocking keys.
    """
    tallies["votes"] = votes.tally_votes(tallies["tagged"], texts)
    found = spellings.catalogue(tallies, texts, types, executor)
    del texts, tallies["tagged"], tallies["forms"], tallies["defined"], tallies["respelt"]
    listed, pairs = tallies.pop("listed"), candidates.chained_folds(found).clear()
    if filed is not None:
        pairs = candidates.find_variants(found, listed, filed, executor)
    references = found.spellings.select("fold", "stored_as").unique("fold", maintain_order=True)["stored_as"]
    more = spellings.tally_names(found) | {"variants": candidates.tally_variants(pairs, references)}
    return found._replace(chained=found.chained.clear()), summed([tallies, more]), pairs
