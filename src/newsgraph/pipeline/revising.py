"""What new articles, or a change of type, do to the model's clusters. Nothing here writes to the store.

A name with many chains is read as a sample. Its old chains then stay where they are and draw the new ones to
them, so the cost follows the new articles and not the archive.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

import msgspec
import numpy as np
import polars as pl

from newsgraph.arrays import conform, schema
from newsgraph.matching.resolution import entities, ids, learned, short_names
from newsgraph.matching.resolution.corpus import Corpus, Piece
from newsgraph.matching.resolution.entities import MATCH_KEY, NOBODY
from newsgraph.matching.resolution.settings import BuildSettings
from newsgraph.pipeline import new_names, obeying, recurring_passages, touched
from newsgraph.pipeline.corpus import retyped
from newsgraph.query.verdicts import reference_keys
from newsgraph.store import Store, annotated, passages, postings, results, statistics, unpacking
from newsgraph.store.postings import POSTINGS

_CHAIN = ["article", "chain"]


class Revision:
    """Call :meth:`add` or :meth:`retype` in one snapshot. The attributes are then what is to be written."""

    postings: tuple[pl.DataFrame, pl.DataFrame]
    change: obeying.Change

    def __init__(self, store: Store, last: results.Build, waiting: Collection[int]) -> None:
        self._store, self._waiting, state = store, waiting, statistics.state(store)
        self._settings, self._refitted = msgspec.convert(last.settings, BuildSettings), state["refitted"]
        self.statistics = statistics.Draft(store)
        self.repeated = pl.DataFrame(schema=schema(Int64="passage article story"))
        self.number, self.last_key, self.fingerprint = last.revision, int(state["last_key"]), 0

    def add(self, revisions: Mapping[int, int]) -> None:
        """Take in some articles, given the revision of each key."""
        store, keys = self._store, list(revisions)
        new, self.fingerprint = unpacking.read(store, keys)
        news = new_names.add_articles(store, self.statistics, Piece(*new[:3]), self._settings)
        named = postings.holders(store, news.gains["reference"])["cluster"].unique()
        self.repeated, recounted = recurring_passages.recount(store, new, named, self._settings.repeats)
        again = sorted(set(recounted).difference(self._waiting))
        edited = [key for key in (*keys, *again) if key <= self.last_key]
        self.number, self.last_key = max(revisions.values()), max(self.last_key, *keys)
        stale = postings.in_articles(store, edited) if edited else pl.DataFrame(schema=POSTINGS)
        sample = touched.sample_blocks(
            store, self.statistics, news, stale, [*self._waiting, *again], len(keys)
        )
        pieces = [self._counted(new), self._read([*again, *sample.chains["article"].unique()])]
        piece, keys = Piece(*map(pl.concat, zip(*pieces, strict=True))), [*keys, *again]
        self._resolve(sample, piece, piece.chains.filter(pl.col("article").is_in(keys)), keys)

    def retype(self) -> None:
        """Take out the chains whose type a verdict has changed, and resolve them as new ones."""
        store, was, now = self._store, self.statistics.load("retyped"), retyped(self._store)["retyped"]
        self.statistics.add({"retyped": pl.concat([was.with_columns(-pl.col("count")), now])})
        names = pl.concat([was, now]).unique(keep="none")["key"].unique()
        texts = annotated.load_names(store, names)["text"]
        held = postings.load(store, references=[key for text in texts for key in reference_keys(text)])
        heads = held.filter("head", pl.col("name").is_in(names.implode()))
        is_built = ~pl.col("article").is_in(list(self._waiting))
        stale = held.join(heads.filter(is_built), on=_CHAIN, how="semi")
        unbuilt = now.filter(~pl.col("value").is_in(list(self._settings.type_numbers)))["key"]
        names = names.filter(~names.is_in(unbuilt.implode()))  # those need only be taken out
        named = self._read(set(unpacking.articles_with(store, names)).difference(self._waiting))
        chains = named.chains.filter(pl.col("name").is_in(names.implode())).select("article", "number")
        news = new_names.add_chains(store, self.statistics, named.having(chains), self._settings)
        # A person who comes back is owed the bare names that were left to nobody, however many they are.
        orphans = postings.load_unresolved(store, news.answered).filter("head", "bare", is_built)
        stale = pl.concat([stale, orphans.join(stale, on=_CHAIN, how="anti")])
        orphans = orphans.select("article", number="chain").join(chains, on=chains.columns, how="anti")
        sample = touched.sample_blocks(store, self.statistics, news, stale, self._waiting, 0)
        more = {*sample.chains["article"], *orphans["article"]} - set(named.articles["key"])
        piece = Piece(*map(pl.concat, zip(named, self._read(more), strict=True)))
        self._resolve(sample, piece, pl.concat([chains, orphans]), [], (chains, orphans))

    def _read(self, keys: Collection[int]) -> Piece:
        return self._counted(unpacking.read(self._store, keys)[0])

    def _counted(self, batch: unpacking.Unpacked) -> Piece:
        known = passages.load_repeated(self._store, batch.printings["passage"])
        return Piece(*batch.without(pl.concat([self.repeated, known]).unique("passage", keep="first")))

    def _resolve(
        self,
        sample: touched.Sample,
        piece: Piece,
        new: pl.DataFrame,
        keys: list[int],
        retyped: tuple[pl.DataFrame, pl.DataFrame] | None = None,
    ) -> None:
        """Clusters for the full names of the open blocks, then lasting keys for them, then the bare names.

        Args:
            retyped: Among the ``new`` chains, those whose type changed, and the bare ones that may join them.
        """
        store, settings = self._store, self._settings
        corpus, chains = touched.load_sample(store, self.statistics, sample, piece, new, settings)
        is_bare = corpus.chains["partial"].to_numpy()
        is_open = chains["open"].to_numpy() & ~is_bare
        blocks = corpus.only(is_open)
        found = learned.resolve_blocks(blocks, settings, self._refitted)
        clusters = chains["cluster"].fill_null(NOBODY).to_numpy(writable=True)
        clusters[is_open], keys_of = _continue(store, chains.filter(is_open), found.clusters)
        bare = short_names.resolve_bare(corpus, clusters)[is_bare]
        is_known = np.isin(bare, clusters[~is_bare])
        bare[~is_known] = _continue(
            store, chains.filter(is_bare).filter(~is_known), bare[~is_known], clusters[~is_bare]
        )[0]
        clusters[is_bare] = np.where(chains["free"].to_numpy()[is_bare], bare, clusters[is_bare])
        if retyped:
            chains, lasting = _restore(store, chains.with_columns(entity=clusters), *retyped)
            clusters = chains["entity"].to_numpy()
            keys_of = {label: lasting.get(key, key) for label, key in keys_of.items()}

        free = chains.filter("free").select(_CHAIN)
        now = entities.post(corpus, clusters).join(free, on=_CHAIN, how="semi")
        was = pl.concat([sample.stale, sample.old.join(free, on=_CHAIN, how="semi")]).unique()
        removed, added = _differences(store, was, now)
        self.postings, both = postings.changed(store, removed, added), pl.concat([removed, added])
        changed = both["cluster"].unique().to_list()
        self.change = obeying.Change(
            changed,
            {*both["article"].unique(), *keys},
            corpus.articles["key"],
            *_rematch(blocks, chains.filter(is_open), found, keys_of, changed),
        )


def _continue(
    store: Store, chains: pl.DataFrame, labels: np.ndarray, reserved: np.ndarray | Sequence[int] = ()
) -> tuple[np.ndarray, dict[int, int]]:
    """The lasting cluster of each chain, given the model's new label; and the key of each label.

    A label that has chains which must stay joins their cluster. Any other takes its key as in a full build.
    """
    chains = chains.with_columns(entity=pl.Series(labels, dtype=pl.Int64))
    known = chains.filter(pl.col("entity") != NOBODY, pl.col("cluster") != NOBODY)
    staying = known.filter(~pl.col("free"))

    def likeliest(*by: str) -> pl.DataFrame:
        votes = staying.group_by(*by, "cluster").agg(pl.col("weight").sum()).sort("weight", "cluster")
        return votes.unique(by, keep="last").select(*by, key="cluster")

    drawn = likeliest("entity")
    is_loose = ~pl.col("entity").is_in(drawn["entity"].implode()) & (pl.col("entity") != NOBODY)
    taken = [*chains.filter(~pl.col("free"))["cluster"].unique(), *np.unique(reserved).tolist()]
    votes = (
        known.filter(is_loose, ~pl.col("cluster").is_in(taken))
        .group_by("entity", key="cluster")
        .agg(weight=pl.len())
    )
    loose = chains.filter(is_loose)["entity"].unique()
    keys = pl.concat([drawn, ids.assign_keys(votes, loose, postings.existing(store, loose))])
    chains = chains.join(
        likeliest("entity", "reference"), on=["entity", "reference"], how="left", maintain_order="left"
    )
    key = pl.coalesce("key", pl.col("entity").replace(keys["entity"], keys["key"]))
    return chains.select(pl.when("free").then(key).otherwise("cluster")).to_series().to_numpy(), dict(
        keys.iter_rows()
    )


def _restore(
    store: Store, chains: pl.DataFrame, retyped: pl.DataFrame, orphans: pl.DataFrame
) -> tuple[pl.DataFrame, dict[int, int]]:
    """Let orphans go only to the retyped, and give those their old ids. Returns the changes of key too."""
    retyped, orphans = (each.rename({"number": "chain"}) for each in (retyped, orphans))
    own = chains.join(retyped, on=_CHAIN).filter(pl.col("entity") != NOBODY)["entity"]
    strays = chains.filter(~pl.col("entity").is_in(own.implode())).join(orphans, on=_CHAIN)
    chains = chains.update(strays.select(*_CHAIN, entity=pl.lit(NOBODY, pl.Int64)), on=_CHAIN)
    is_new = pl.col("cluster").is_null().mean() > 0.5
    new = chains.filter(pl.col("entity").is_in(own.implode())).filter(is_new.over("entity"))
    unread = postings.load(store, new["entity"].unique()).filter("head", ~pl.col("bare"))
    unread = unread.join(chains, on=_CHAIN, how="anti")
    new = new.filter(~pl.col("entity").is_in(unread["cluster"].implode()))  # only a whole cluster can change
    ended = results.load(store, "retired_ids", "WHERE successor IS NULL")
    sized = new.with_columns(weight=pl.len().over("entity", "reference"))  # of several ids, its main name's
    votes = ended.join(sized, on=["article", "reference"]).select("key", "entity", "weight").unique()
    taken = [*postings.existing(store, votes["key"]), *chains["entity"].unique()]  # as by an ignored cluster
    votes = votes.filter(~pl.col("key").is_in(taken) | (pl.col("key") == pl.col("entity")))
    lasting = dict(ids.assign_keys(votes, votes["entity"].unique(), votes["key"]).iter_rows())
    entity = pl.col("entity")
    return chains.with_columns(entity.replace(lasting), pl.col("free") | entity.is_in(list(lasting))), lasting


def _differences(store: Store, was: pl.DataFrame, now: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The postings that go and those that come, if some are replaced by others."""
    was, now = conform(was, POSTINGS), conform(now, POSTINGS)
    removed, added = was.join(now, on=was.columns, how="anti"), now.join(was, on=was.columns, how="anti")
    # Another name in a chain goes where the chain does, and so do the bare names of a cluster that ends.
    losers = removed.filter("head", pl.col("cluster") != NOBODY)
    left = postings.load(store, losers["cluster"].unique())
    forms = (
        left.filter(~pl.col("head")).join(losers, on=_CHAIN, how="semi").join(now, on=was.columns, how="anti")
    )
    full = pl.concat([left.join(losers, on=_CHAIN, how="anti"), now]).filter("head", ~pl.col("bare"))
    ended = losers.filter(~pl.col("bare")).join(full, on="cluster", how="anti")
    heirs = (
        ended.join(now.filter("head").select(*_CHAIN, heir="cluster"), on=_CHAIN)
        .group_by("cluster", "heir")
        .len()
    )
    heirs = heirs.sort("len", "heir").unique("cluster", keep="last")
    orphans = left.join(ended, on="cluster", how="semi").join(removed, on=_CHAIN, how="anti")
    heir = pl.col("cluster").replace_strict(
        heirs["cluster"], heirs["heir"], default=NOBODY, return_dtype=pl.Int64
    )
    return pl.concat([removed, forms, orphans]), pl.concat([added, orphans.with_columns(heir)])


def _rematch(
    blocks: Corpus, chains: pl.DataFrame, found: entities.Resolution, keys: dict[int, int], changed: list[int]
) -> tuple[pl.DataFrame, pl.Expr]:
    """The new matches of the names that were read whole, and which stored ones they replace."""
    printed = blocks.spellings["printed"].gather(blocks.chains["spelling"])
    loaded, sampled = set(printed), set(printed.filter(~chains["free"]))
    names, sides = pl.col("name_a", "name_b"), pl.col("entity_a", "entity_b")
    stale = pl.all_horizontal(names.is_in(list(loaded))) & ~pl.all_horizontal(names.is_in(list(sampled)))
    matches = found.matches.with_columns(sides.replace(keys))
    matches = matches.sort("probability", "reason", "evidence").unique(MATCH_KEY, keep="last")  # of namesakes
    return matches.filter(stale, pl.any_horizontal(sides.is_in(changed))), stale
