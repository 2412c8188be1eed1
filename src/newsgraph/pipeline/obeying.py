"""From the model's clusters and the verdicts to the results. A build, an update and a verdict end here."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from itertools import starmap
from typing import Any, NamedTuple

import msgspec
import numpy as np
import polars as pl
import xxhash

from newsgraph.arrays import conform, schema
from newsgraph.matching.core.clustering import components
from newsgraph.matching.resolution import constraints, entities, ids
from newsgraph.matching.resolution.entities import MATCH_KEY, MATCHES, NOBODY
from newsgraph.matching.resolution.settings import BuildSettings
from newsgraph.model import TYPES
from newsgraph.model.annotations import digest
from newsgraph.model.verdict import Verdict
from newsgraph.names import display_form, name_key
from newsgraph.pipeline import recounting
from newsgraph.pipeline.new_names import has_grown
from newsgraph.query.descriptions import describe
from newsgraph.query.link_constraints import link_constraints
from newsgraph.store import Store, annotated, build_inputs, holders, postings, results, statistics, verdicts

_OBEYED = schema(Int64="verdict reference")
_SIDES = ["entity_a", "entity_b"]


class Change(NamedTuple):
    """What an update did to the postings."""

    clusters: Collection[int]
    articles: Collection[int]
    read: Collection[int]
    """The articles that it read, whose outlets are therefore cheap to count."""
    matches: pl.DataFrame
    stale: pl.Expr
    """The stored matches that those replace."""


def in_force(store: Store) -> list[Verdict]:
    """The constraints on the results. Any that come or go are obeyed by the next update."""
    return [*link_constraints(store), *verdicts.active(store, constraints.KINDS)]


def is_behind(store: Store) -> bool:
    return {_identity(verdict) for verdict in in_force(store)} != set(
        results.load(store, "obeyed")["verdict"]
    )


def provenance(store: Store, added: int, *, afresh: bool = True) -> dict[str, Any]:
    """The ``verdicts`` and ``fingerprint`` of a build, given the hash of the articles that it read."""
    articles = (added + (0 if afresh else statistics.state(store)["articles_hash"])) % 2**128
    statistics.note(store, articles_hash=articles)
    ruling = [*in_force(store), *verdicts.active(store, ["retype"])]
    given = msgspec.json.encode([str(articles), *((each.kind, each.subject) for each in ruling)])
    return {"verdicts": verdicts.changes(store), "fingerprint": xxhash.xxh3_128_hexdigest(given)}


def obey(
    store: Store,
    settings: BuildSettings,
    counts: Mapping[str, int],
    change: Change | None = None,
    *,
    incumbents: pl.Series | None = None,
) -> dict[str, int]:
    """Make the results follow some changed clusters, and the verdicts that came or went.

    A full build gives the ``incumbents``, the keys that were in use before it. Returns new statistics.
    """
    is_full = incumbents is not None
    if is_full and not in_force(store):
        _describe(store, None)
        return recounting.judge(store, settings, counts, None)
    tolerance = 0 if change is None else recounting.DRIFT
    change = change or Change((), (), (), pl.DataFrame(schema=MATCHES), pl.lit(False))
    given, references, ruled = _concerned(store, change.clusters)
    clusters = sorted({*ruled, *change.clusters} - {NOBODY})
    cut = build_inputs.rows_for(store, "split_off", "reference", references)
    whole, scope = [*ruled, *cut["key"]], [*clusters, *cut["key"]]
    before = build_inputs.appearances_of(store, whole, scope, change.articles)
    found = _spelled(
        store, pl.concat([postings.load(store, clusters), postings.load_unresolved(store, references)])
    )
    stored_matches, overruled = (
        build_inputs.rows_between(store, table, _SIDES, scope) for table in ("matches", "overruled_matches")
    )
    model = pl.concat(conform(frame, MATCHES) for frame in (stored_matches.filter(derived=0), overruled))
    model = pl.concat([change.matches, model.filter(~change.stale)]).unique(MATCH_KEY, keep="first")

    is_ruled = pl.col("cluster").is_in([*ruled, NOBODY])
    named = [id for verdict in given for handle in constraints.handles(verdict) for id in handle["articles"]]
    keys = build_inputs.keys_by_id(store, named)
    incumbents = before["entity"].unique() if incumbents is None else incumbents
    obeyed = constraints.obey(found.filter(is_ruled), model, given, keys, incumbents.to_list())
    retired = build_inputs.rows_between(
        store, "retired_ids", ["key", "successor"], [*scope, *obeyed.postings["entity"].unique()]
    )
    obeyed, parts = _keep_keys(store, obeyed, before, retired, ruled)
    plain = found.filter(~is_ruled).with_columns(entity="cluster")
    after = pl.concat(
        [obeyed.postings, plain.filter(pl.col("article").is_in(list(change.articles)))], how="diagonal"
    )
    after = entities.appearances(after)
    labelled = pl.concat([obeyed.postings, plain], how="diagonal")

    sources = build_inputs.sources_of(store, [*obeyed.postings["article"].unique(), *change.read])
    by_name = (verdict for verdict in given if verdict.kind != "split_articles")
    pinned = [constraints.reference(handle) for verdict in by_name for handle in constraints.handles(verdict)]
    aliases = entities.list_aliases(labelled.join(sources, on="article", how="left"), pinned)
    known = build_inputs.rows_for(store, "aliases", "entity", [*scope, *parts])
    earlier = known.filter(~pl.col("entity").is_in(whole)).select("entity", "name", earlier="outlets")
    aliases = aliases.join(earlier, on=["entity", "name"], how="left")
    aliases = aliases.with_columns(outlets=pl.max_horizontal("outlets", "earlier"))
    results.replace(store, "aliases", aliases, known)
    shown = entities.name_entities(aliases).with_columns(
        name=pl.col("entity").replace_strict(obeyed.renamed, default=pl.col("name"), return_dtype=pl.String)
    )

    # A cluster that a verdict hides keeps its id for when that is undone.
    hidden = entities.appearances(obeyed.postings.with_columns(entity="cluster"))
    ending = pl.concat([before, hidden]).filter(~pl.col("entity").is_in(shown["entity"].implode()))
    ended = ids.retire(ids.anchors(ending), retired, ids.count_votes(ending, retired, after), shown["entity"])
    results.replace(store, "retired_ids", ended, retired)
    _save_matches(store, model, obeyed, labelled, clusters, stored_matches, overruled)
    parted = obeyed.postings.filter(pl.col("entity").is_in(parts), pl.col("reference").is_in(references))
    results.replace(store, "split_off", parted.select("reference", key="entity").unique(), cut)
    moved = results.load(store, "moved_mentions")
    moved = moved.join(before.select("article", moved_to="chain"), on=["article", "moved_to"], how="semi")
    results.replace(store, "moved_mentions", obeyed.moved, moved)

    gone = pl.Series(sorted(set(scope) - set(shown["entity"])), dtype=pl.Int64)
    pairs, units, more = recounting.recount(store, before, after, shown, gone, settings)
    now, was = pl.col("units"), pl.col("before")
    grown = units.filter((now - was).abs() > tolerance * was)["key"]
    judged = recounting.judge(store, settings, counts, None if is_full else (pairs, grown))
    is_due = has_grown(now, now - was) | (now <= settings.min_count)
    _describe(store, None if is_full else units.filter(is_due | (not tolerance))["key"])
    return judged | {"entities": counts["entities"] + more}


def _describe(store: Store, keys: pl.Series | None) -> None:
    if keys is None or len(keys):
        present = None if keys is None else holders.descriptions(store, keys)
        results.replace(store, "descriptions", describe(store, keys), present)


def _identity(verdict: Verdict) -> int:
    return digest(msgspec.json.encode([verdict.number, verdict.kind, verdict.subject]))


def _concerned(store: Store, clusters: Collection[int]) -> tuple[list[Verdict], list[int], list[int]]:
    """The verdicts to apply, the references in them, and the clusters that hold those.

    That is all that names and clusters connect to a verdict that came or went, or to one of these clusters.
    """
    active = {_identity(verdict): verdict for verdict in in_force(store)}
    obeyed = results.load(store, "obeyed")
    known = set(obeyed["verdict"])
    new = [
        (identity, constraints.reference(handle))
        for identity, verdict in active.items()
        if identity not in known
        for handle in constraints.named_in(verdict)
    ]
    naming = pl.concat([obeyed, pl.DataFrame(new, _OBEYED, orient="row").unique()])
    results.replace(store, "obeyed", naming.filter(pl.col("verdict").is_in(list(active))), obeyed)
    holding = postings.holders(store, naming["reference"].unique()).filter(pl.col("cluster") != NOBODY)
    # A cluster may just have lost the name by which a verdict reached it.
    cut = results.load(store, "split_off")
    links = np.concatenate([frame.to_numpy() for frame in (naming, holding, cut)]).astype(np.int64)
    nodes, ends = np.unique(links, return_inverse=True)  # all are hashes, so they can share one numbering
    labels = components(len(nodes), *ends.reshape(-1, 2).T)
    is_seed = np.isin(nodes, [*(known ^ set(active)), *clusters])
    reached = set(nodes[np.isin(labels, labels[is_seed])].tolist())
    return (
        [verdict for identity, verdict in active.items() if identity in reached],
        sorted(reached.intersection(naming["reference"])),
        sorted(reached.intersection(holding["cluster"])),
    )


def _spelled(store: Store, found: pl.DataFrame) -> pl.DataFrame:
    used = found.select("name", "type").unique()
    used = used.join(annotated.load_names(store, used["name"].unique()), on="name")
    typed = [(text, TYPES[kind]) for text, kind in used.select("text", "type").iter_rows()]
    printed, folded = (
        pl.Series([*starmap(form, typed)], dtype=pl.String) for form in (display_form, name_key)
    )
    return found.join(used.select("name", "type", printed=printed, folded=folded), on=["name", "type"])


def _keep_keys(
    store: Store, obeyed: constraints.Obeyed, before: pl.DataFrame, retired: pl.DataFrame, clusters: list[int]
) -> tuple[constraints.Obeyed, list[int]]:
    """Give the parts that were split off the ids that they had, if any. Returns their keys too."""
    parts = entities.appearances(obeyed.postings.filter(~pl.col("entity").is_in(clusters)))
    if parts.is_empty():
        return obeyed, []
    votes = ids.count_votes(before, retired, parts)
    votes = votes.filter(~pl.col("key").is_in(postings.existing(store, votes["key"]).implode()))
    keys = ids.assign_keys(votes, parts["entity"].unique(), pl.Series(clusters, dtype=pl.Int64))
    lasting = dict(keys.iter_rows())
    return obeyed._replace(
        postings=obeyed.postings.with_columns(pl.col("entity").replace(lasting)),
        renamed={lasting.get(entity, entity): name for entity, name in obeyed.renamed.items()},
        decided=obeyed.decided.with_columns(pl.col(_SIDES).replace(lasting)),
    ), keys["key"].to_list()


def _save_matches(
    store: Store,
    model: pl.DataFrame,
    obeyed: constraints.Obeyed,
    labelled: pl.DataFrame,
    clusters: list[int],
    stored: pl.DataFrame,
    overruled: pl.DataFrame,
) -> None:
    """Show each of the model's matches between the entities that now have its names."""
    homes = labelled.filter("head").group_by("cluster", "printed", "entity").len().sort("len", "entity")
    own, usual = homes.unique(["cluster", "printed"], keep="last"), homes.unique("cluster", keep="last")
    outside = pl.concat([model[side] for side in _SIDES]).unique()
    merged = build_inputs.rows_for(store, "retired_ids", "key", outside.filter(~outside.is_in(clusters)))
    usual = pl.concat([usual.select("cluster", "entity"), merged.select(cluster="key", entity="successor")])
    model = model.filter(
        ~pl.any_horizontal(pl.col(_SIDES).is_in(sorted(set(clusters) - set(homes["cluster"]))))
    )
    shown = model
    for side in "ab":
        key = [f"entity_{side}", f"name_{side}"]
        shown = shown.join(
            own.select("cluster", "printed", own="entity"),
            left_on=key,
            right_on=["cluster", "printed"],
            how="left",
        )
        entity = pl.coalesce("own", pl.col(key[0]).replace(usual["cluster"], usual["entity"])).fill_null(
            NOBODY
        )
        shown = shown.with_columns(entity.alias(key[0])).drop("own")
    swapped = obeyed.decided.select(
        entity_a="entity_b", name_a="name_b", entity_b="entity_a", name_b="name_a"
    )
    shown = shown.join(swapped, on=MATCH_KEY, how="anti").filter(pl.all_horizontal(pl.col(_SIDES) != NOBODY))
    shown = pl.concat(
        [obeyed.decided, shown.sort("probability", "reason", "evidence", descending=True)]
    ).unique(MATCH_KEY, keep="first")
    shown = shown.join(model.with_columns(derived=0), on=model.columns, how="left")
    results.replace(store, "matches", shown.with_columns(pl.col("derived").fill_null(1)), stored)
    results.replace(store, "overruled_matches", model.join(shown, on=model.columns, how="anti"), overruled)
