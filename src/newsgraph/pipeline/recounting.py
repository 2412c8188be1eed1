"""From changed appearances to counts, pairs and edges, at a cost that follows the change."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import polars as pl

from newsgraph.graph import partitions
from newsgraph.graph.counts import UNITS, article_units, incidence, shared_entries
from newsgraph.graph.null_model import Margins
from newsgraph.graph.partitions import ENDS
from newsgraph.graph.significance import EdgeFilter, judge_pairs
from newsgraph.matching.resolution import ids
from newsgraph.store import Store, build_inputs, results, statistics
from newsgraph.store.connection import AMONG, listed

DRIFT = 0.01
"""Every edge is tested again once the units have changed by this share, and an entity's once its own have."""
FEW_PAIRS = 5_000
"""So many are all tested again whatever changed."""
_PAIRS_OF_ONE = 50
"""With more changed pairs than this for each entity, it is quicker to read all their pairs."""


def recount(
    store: Store,
    before: pl.DataFrame,
    after: pl.DataFrame,
    named: pl.DataFrame,
    gone: pl.Series,
    settings: EdgeFilter,
) -> tuple[pl.DataFrame, pl.DataFrame, int]:
    """Replace some appearances, and bring the entities, margins and pairs in line.

    Args:
        named: ``entity, type, name`` of the entities that are new or may have a new name.
        gone: The entities that are no more.

    Returns:
        The pairs whose count changed; each entity's ``key``, ``units`` and those ``before``; and how many
        more entities there are.
    """
    removed, added = (a.join(b, on=a.columns, how="anti") for a, b in ((before, after), (after, before)))
    moves = pl.concat(
        frame.filter(counted=1).select("article", "entity", chains=pl.lit(sign, pl.Int64))
        for frame, sign in ((removed, -1), (added, 1))
    )
    # Reprints count once, so the difference is taken over whole stories.
    related = _units(store, moves["article"].unique(), settings, "published")
    was = build_inputs.counted_in(store, "article", related["article"])
    is_moved = pl.col("entity").is_in(moves["entity"].unique().implode())
    was, others = was.filter(is_moved), was.filter(~is_moved)
    now = pl.concat([was.with_columns(chains=pl.lit(1, pl.Int64)), moves])
    now = now.group_by("article", "entity").sum().filter(pl.col("chains") > 0).drop("chains")
    was, now = (frame.join(related, on="article") for frame in (was, now))
    others = others.join(related.drop("published"), on="article")
    results.replace(store, "appearances", added, removed)

    stored = build_inputs.rows_for(
        store, "entities", "key", pl.concat([named["entity"], moves["entity"], gone]).unique()
    )
    old, new = map(partitions.count_entities, (was, now))
    counts = partitions.add_entities(
        stored.rename({"key": "entity"}).select(new.columns),
        new,
        old.with_columns(-pl.col("articles", "units")),
    )
    losers = removed["entity"].unique()
    counts = counts.update(build_inputs.dates_of(store, losers), on="entity", include_nulls=True)
    rows = pl.concat([named, stored.select("type", "name", entity="key").select(named.columns)])
    rows = rows.unique("entity", keep="first").filter(~pl.col("entity").is_in(gone.implode()))
    rows = rows.join(counts, on="entity", how="left").with_columns(pl.col("articles", "units").fill_null(0))
    rows = ids.with_ids(rows.rename({"entity": "key"}))
    results.replace(store, "entities", rows, stored)

    changes, *sizes = partitions.count_changes(was, now, others, settings.max_names)
    margins = results.load(store, "margins")
    old_margins, new_margins = map(Margins.tally, sizes, (stored["units"], rows["units"]))
    results.replace(store, "margins", Margins(margins).replace(old_margins, new_margins).table, margins)
    units = rows.select("key", "units").join(
        stored.select("key", before="units"), on="key", how="full", coalesce=True
    )
    units = units.fill_null(0)
    _change_pairs(store, changes, units, gone, settings)
    return changes.select(ENDS), units, len(rows) - len(stored)


def judge(
    store: Store,
    settings: EdgeFilter,
    counts: Mapping[str, int],
    changed: tuple[pl.DataFrame, pl.Series] | None,
) -> dict[str, int]:
    """Test again some pairs and all those of some entities, or else every pair. Returns new statistics."""
    units, judged = counts["units"], statistics.state(store).get("judged_units", 0)
    if (
        changed is None
        or settings.correction == "fdr"  # which ranks the pairs against each other
        or counts["pairs_past_floor"] <= FEW_PAIRS
        or abs(units - judged) > DRIFT * judged
    ):
        pairs, present = results.load_numbers(store, "pairs"), results.load(store, "edges")
        items = pl.concat([pairs["source"], pairs["target"]]).n_unique()
        tests, kept, found = items * (items - 1) // 2, 0, {"pairs_past_floor": len(pairs)}
        statistics.note(store, judged_units=units)
    else:
        ends, keys = changed
        ends = ends.filter(~pl.any_horizontal(pl.col(ENDS).is_in(keys.implode())))
        pairs, present = (
            pl.concat(
                [results.rows_at(store, table, ends), build_inputs.rows_between(store, table, ENDS, keys)]
            )
            for table in ("pairs", "edges")
        )
        tests, kept, found = counts["tests"], counts["edges"] - len(present), {}
    sizes = build_inputs.units_of(store, pl.concat([pairs["source"], pairs["target"]]).unique())
    pairs = pairs.sort(ENDS)  # the last digits of a p-value depend on its place in the batch
    a, b = (pairs[end].replace_strict(sizes["key"], sizes["units"], return_dtype=pl.Int64) for end in ENDS)
    margins = Margins(results.load(store, "margins"))
    tested = judge_pairs(pairs["count"], a, b, units, tests, settings, margins, every_p=False)
    edges = pairs.select(ENDS).hstack(tested).filter("significant")
    results.replace(store, "edges", edges, present)
    return found | {"tests": tests, "edges": kept + len(edges)}


def _units(store: Store, articles: Iterable[int], settings: EdgeFilter, *more: str) -> pl.DataFrame:
    """``article, unit`` and some other columns, for these articles and their reprints."""
    related = build_inputs.in_same_stories(store, articles, *more, *{"source"} & {*UNITS[settings.count]})
    return article_units(related, settings.count).hstack(related.select(more).get_columns())


def _change_pairs(
    store: Store, changes: pl.DataFrame, units: pl.DataFrame, gone: pl.Series, settings: EdgeFilter
) -> None:
    """Only the pairs past the floor are kept, so one that may have reached it is counted afresh."""

    def touches(keys: pl.Series) -> pl.Expr:
        return pl.any_horizontal(pl.col(ENDS).is_in(keys.implode()))

    changes, keys = changes.cast(pl.Int64), listed(units["key"])
    if len(changes) > _PAIRS_OF_ONE * len(units):
        stored = results.load_numbers(store, "pairs", f"WHERE source {AMONG} OR target {AMONG}", [keys] * 2)
        stored = stored.join(changes, on=ENDS, how="semi")
    else:
        stored = results.rows_at(store, "pairs", changes.select(ENDS))
    continued = pl.concat([stored, changes.join(stored, on=ENDS, how="semi")]).group_by(ENDS).sum()
    others = changes.join(stored, on=ENDS, how="anti").filter(pl.col("count") > 0)
    is_new = touches(units.filter(before=0)["key"])
    doubtful = others.filter(~is_new)
    sizes = build_inputs.units_of(store, pl.concat([doubtful["source"], doubtful["target"]]).unique())
    doubtful = doubtful.filter(~touches(sizes.filter(pl.col("units") < settings.min_count)["key"]))
    pairs = pl.concat([continued, others.filter(is_new), _counted(store, doubtful, settings)])
    results.replace(
        store, "pairs", pairs.filter(pl.col("count") >= settings.min_count, ~touches(gone)), stored
    )


def _counted(store: Store, pairs: pl.DataFrame, settings: EdgeFilter) -> pl.DataFrame:
    """The whole count of those pairs, given with their gain, that share enough articles for the floor."""
    if pairs.is_empty():
        return pairs
    keys = pl.concat([pairs["source"], pairs["target"]]).unique().sort()
    seen = build_inputs.counted_in(store, "entity", keys)
    articles = int(seen["article"].to_numpy().max(initial=0)) + 1
    matrix = incidence(keys.search_sorted(seen["entity"]), seen["article"], (len(keys), articles))
    pair, article = shared_entries(matrix, *(keys.search_sorted(pairs[end]).to_numpy() for end in ENDS))
    shared = pl.DataFrame({"pair": pair, "article": article}).cast(pl.Int64)
    shared = shared.filter(pl.len().over("pair") >= settings.min_count)
    related = _units(store, shared["article"].unique(), settings)
    if store.value("SELECT 1 FROM margins WHERE degree > ? AND units > 0", [settings.max_names]):
        bounds = build_inputs.count_in(store, related["article"]).join(related, on="article")
        long = bounds.filter(pl.col("chains").sum().over("unit") > settings.max_names)
        named = build_inputs.counted_in(store, "article", long["article"]).join(related, on="article")
        lists = (
            named.group_by("unit").agg(pl.n_unique("entity")).filter(pl.col("entity") > settings.max_names)
        )
        related = related.join(lists, on="unit", how="anti")
    found = shared.join(related, on="article").group_by("pair").agg(whole=pl.n_unique("unit"))
    found = pairs.with_row_index("pair").cast(pl.Int64).join(found, on="pair", how="left")
    return found.select(*ENDS, count=pl.max_horizontal("count", "whole"))
