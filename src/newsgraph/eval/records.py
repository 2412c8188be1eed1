"""Record linkage against known answers, beside the linkage paper's baselines."""

from __future__ import annotations

import time
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from newsgraph import names
from newsgraph.errors import NewsgraphError
from newsgraph.eval.metrics import ClusterShape, Counts, b_cubed, cluster_pairwise, cluster_shape
from newsgraph.matching.core.clustering import components
from newsgraph.matching.core.columns.cleaning import Cleaned, fold
from newsgraph.matching.core.inputs import Table, load_table
from newsgraph.matching.core.review import read_answers
from newsgraph.matching.core.settings import linkage_settings
from newsgraph.matching.core.similarity import levenshtein
from newsgraph.matching.linking.authority_file import AuthorityFile
from newsgraph.matching.linking.index import forms
from newsgraph.matching.records.alignment import clean_both
from newsgraph.matching.records.one_table import cluster
from newsgraph.matching.records.two_tables import match
from newsgraph.query.selection import stored_ids
from newsgraph.store import Store, links, queries
from newsgraph.tables import TableSource, find_column, read_table
from newsgraph.tables.hashing import stable_hash
from newsgraph.tables.numbers import parse_counts

OURS = "newsgraph"


@dataclass(frozen=True)
class Evaluation:
    """``counts`` has an entry for newsgraph and for each baseline; ``errors`` lists newsgraph's mistakes."""

    counts: dict[str, Counts]
    statistics: dict[str, float]
    errors: pl.DataFrame
    shape: ClusterShape | None = None

    @property
    def scores(self) -> pl.DataFrame:
        measures = ("precision", "recall", "f1", "non_match_precision")
        return pl.DataFrame(
            {"method": method, **{measure: getattr(counts, measure) for measure in measures}}
            | {"right": counts.right, "wrong": counts.wrong, "missed": counts.missed}
            for method, counts in self.counts.items()
        )


def evaluate_clusters(table: TableSource, truth: str, **options: Any) -> Evaluation:
    """Cluster a table with its column of answers hidden, and score the pairs.

    The options are those of :func:`newsgraph.cluster`. The errors are the rows outside their true cluster's
    largest piece, or in a cluster that is mostly another's.
    """
    chosen = _settings(options)
    loaded, answers = _hidden(load_table(table, chosen.id, encoding=chosen.encoding), truth)
    started = time.perf_counter()
    found = cluster(_frame(loaded), **options)
    seconds = time.perf_counter() - started
    labels = found.clusters["cluster_id"]

    pairs = found.candidates()
    a, b = loaded.rows(pairs["left_id"]), loaded.rows(pairs["right_id"])
    true = (answers.gather(a) == answers.gather(b)).fill_null(False).to_numpy()
    best = cluster_pairwise(components(len(labels), a[true], b[true]), answers)
    used = [name for name, role in found.roles.items() if role != "ignore"]
    known = answers.is_not_null()
    piece = pl.len().over("cluster_id", "truth")
    astray = (
        (piece < piece.max().over("truth"))
        | (piece * 2 <= pl.len().over("cluster_id"))
        | (piece * 2 <= pl.len().over("truth"))
    )
    return Evaluation(
        {
            OURS: cluster_pairwise(labels, answers),
            "exact match": cluster_pairwise(_whole_row(loaded, used), answers),
        },
        _block_statistics(np.bincount(np.r_[a, b], minlength=len(labels)), best.recall, seconds)
        | {"pairs compared": len(a), "B-cubed F1 of rows with an answer": b_cubed(labels, answers, known).f1},
        found.clusters.with_columns(truth=answers)
        .drop_nulls("truth")
        .filter(astray)
        .sort("truth", "cluster_id"),
        cluster_shape(labels, answers),
    )


def evaluate_matches(
    left: TableSource,
    right: TableSource,
    truth: str | None = None,
    *,
    pairs: TableSource | None = None,
    **options: Any,
) -> Evaluation:
    """Match two tables and score each left row's link.

    The answers are either ``truth``, a column of both tables that is hidden while matching, or ``pairs``, a
    table of all true ``left_id, right_id``. The options are those of :func:`newsgraph.match`.
    """
    chosen = _settings(options)
    ours, theirs = (
        load_table(left, chosen.id, "the left table", chosen.encoding),
        load_table(
            right, chosen.right_id or chosen.id, "the right table", chosen.right_encoding or chosen.encoding
        ),
    )
    if truth is not None and pairs is None:
        (ours, mine), (theirs, other) = _hidden(ours, truth), _hidden(theirs, truth)
        true = _equal_pairs(ours, mine, theirs, other)
    elif pairs is not None and truth is None:
        true = read_answers(pairs, encoding=chosen.sheet_encoding).filter("same").drop("same")
        true = true.select(
            left_id=ours.ids[ours.rows(true["left_id"])], right_id=theirs.ids[theirs.rows(true["right_id"])]
        )
    else:
        raise NewsgraphError(
            "Give the answers either as a column (--truth) or as a table of pairs (--pairs)."
        )
    started = time.perf_counter()
    found = match(_frame(ours), _frame(theirs), **options)
    seconds = time.perf_counter() - started

    candidates = found.candidates()
    sizes = np.bincount(ours.rows(candidates["left_id"]), minlength=len(ours.ids))
    reachable = _judge(candidates.join(true, on=true.columns), true, len(ours.ids)).recall
    left_roles, right_roles, paired = found.alignment
    mine, other = (
        _whole_row(
            table,
            sorted((n for n in roles if n not in columns and roles[n] != "ignore"), key=roles.__getitem__)
            + columns,
        )
        for table, roles, columns in (
            (ours, left_roles, [*paired]),
            (theirs, right_roles, [*paired.values()]),
        )
    )
    decisions = {
        OURS: found.links,
        "exact match": _at_random(_equal_pairs(ours, mine, theirs, other)),
        "random in block": _at_random(candidates),
    } | _name_baselines(ours, theirs, clean_both(ours.columns, theirs.columns, found.alignment, None))
    return Evaluation(
        {method: _judge(decided, true, len(ours.ids)) for method, decided in decisions.items()},
        _block_statistics(sizes, reachable, seconds) | {"pairs compared": len(candidates)},
        _errors(found.links, true),
    )


def evaluate_links(
    store: Store, name: str, authority: AuthorityFile, labelled: TableSource, encoding: str | None = None
) -> Evaluation:
    """Score a store's links on mentions: ``article_id, start, end, authority_id`` (empty for none)."""
    needed = ("article_id", "start", "end", "authority_id")
    sheet = read_table(labelled, needed, encoding)
    if missing := [column for column in needed if find_column(sheet, column) is None]:
        raise NewsgraphError(f"The labelled mentions have no {missing[0]} column.")
    gold = sheet.select(**{column: find_column(sheet, column) for column in needed})
    for column in ("start", "end"):
        offsets = parse_counts(gold[column])
        if len(odd := gold[column].filter((offsets % 1 != 0).fill_null(True) | (offsets.abs() > 2**31))):
            raise NewsgraphError(f"A labelled mention's {column} is {odd[0] or ''!r}, not a whole number.")
        gold = gold.with_columns(offsets.cast(pl.Int64))
    # A label may name a row that the table lacks. That is a miss, and no error.
    id = pl.col("authority_id")
    known = list(authority.known(gold["authority_id"].drop_nulls()))
    gold = gold.with_row_index("left_id").with_columns(
        pl.when(id.is_in(known)).then(id).otherwise(id.str.strip_suffix(".0")),
        article_id=stored_ids(store, gold["article_id"]),
    )
    articles = queries.articles(store).filter(pl.col("id").is_in(gold["article_id"].implode()))
    if absent := sorted(set(gold["article_id"].fill_null("")) - set(articles["id"])):
        raise NewsgraphError(f"The store has no article {absent[0]!r}.")
    mentions = queries.mentions(store, articles["key"].to_list()).filter(field="text").drop("authority_id")
    found = (
        gold.join(mentions, on="article_id")
        .filter(pl.col("start_right") < pl.col("end"), pl.col("end_right") > pl.col("start"))
        .sort(pl.col("entity").is_null(), "start_right")
        .unique("left_id", keep="first")
    )
    accepted = links.links(store, name).filter(outcome="link").select("entity", right_id="authority_id")
    ours = found.join(accepted, on="entity").select("left_id", "right_id")

    def ends(text: str) -> dict[str, str]:
        parsed = names.parse_person(text)
        return {"given": parsed.given, "middle": " ".join(parsed.middle), "surname": parsed.surname}

    schema = dict.fromkeys(["given", "middle", "surname"], pl.String)
    surnames = {ends(text)["surname"] for text in found["text"]}
    rows = [
        {"right_id": batch[row, 0]} | ends(form)
        for batch in authority.scan()
        for row, form, _ in forms(authority.layout, batch).unique("row", keep="first").sort("row").iter_rows()
        if ends(form)["surname"] in surnames
    ]
    table = pl.DataFrame(rows, schema={"right_id": pl.String} | schema)
    printed = found.select("left_id").hstack(pl.DataFrame(list(map(ends, found["text"])), schema=schema))
    block = printed.join(table, on="surname")
    true = gold.select("left_id", right_id="authority_id").drop_nulls()
    decisions = {
        OURS: ours,
        "exact first and last name": _at_random(printed.join(table, on=["given", "surname"])),
        "exact first, middle and last name": _at_random(printed.join(table, on=list(schema))),
        "random in block": _at_random(block),
    }
    sizes = np.bincount(block["left_id"].to_numpy(), minlength=len(gold))
    errors = gold.drop("authority_id").join(_errors(ours, true), on="left_id")
    return Evaluation(
        {method: _judge(decided, true, len(gold)) for method, decided in decisions.items()},
        {"mentions": len(gold), "mean block (one surname)": float(sizes.mean()) if len(gold) else 0},
        errors.join(found.select("left_id", "text", "entity_id"), on="left_id", how="left").drop("left_id"),
    )


def _name_baselines(left: Table, right: Table, fields: list[Cleaned]) -> dict[str, pl.DataFrame]:
    """The paper's baselines for people, as far as the tables have their columns."""
    parts = {field.role: field.values for field in fields if field.role in ("given", "middle", "surname")}
    if not {"given", "surname"} <= parts.keys():
        return {}
    rows = pl.DataFrame(parts).with_columns(id=pl.concat([left.ids, right.ids]))
    if places := [field.values for field in fields if field.role == "place"]:
        rows = rows.with_columns(place=pl.concat_str(places, separator=" ", ignore_nulls=True))
    block = rows[: len(left.ids)].join(rows[len(left.ids) :], on=["given", "surname"])
    block = block.rename({"id": "left_id", "id_right": "right_id"})
    found = {"exact first and last name": block}
    if "middle" in parts:
        found["exact first, middle and last name"] = block.filter(
            pl.col("middle").eq_missing(pl.col("middle_right"))
        )
    if places:
        found["exact name and location"] = [*found.values()][-1].filter(
            pl.col("place") == pl.col("place_right")
        )
        near = block.with_columns(near=levenshtein(block["place"].to_list(), block["place_right"].to_list()))
        found["nearest location"] = near.filter(pl.col("near") == pl.col("near").max().over("left_id"))
    return {method: _at_random(pairs.select("left_id", "right_id")) for method, pairs in found.items()}


def _settings(options: dict[str, Any]) -> Any:
    return linkage_settings(
        "match",
        options.get("settings"),
        {
            key: options.get(key)
            for key in ("id", "right_id", "encoding", "right_encoding", "labels_encoding")
        },
    )


def _hidden(table: Table, truth: str) -> tuple[Table, pl.Series]:
    column = table.column(truth)
    return table._replace(columns=table.columns.drop(column)), table.columns[column].str.strip_suffix(".0")


def _frame(table: Table) -> pl.DataFrame:
    return table.columns.select(table.ids, pl.all())


def _whole_row(table: Table, columns: list[str]) -> pl.Series:
    """The columns run together, without case or punctuation."""
    joined = table.columns.select(pl.concat_str(columns, separator=" ", ignore_nulls=True))
    return fold(joined.to_series())


def _equal_pairs(left: Table, ours: pl.Series, right: Table, theirs: pl.Series) -> pl.DataFrame:
    both = (
        pl.DataFrame({"left_id": left.ids, "key": ours}),
        pl.DataFrame({"right_id": right.ids, "key": theirs}),
    )
    return both[0].join(both[1], on="key").drop("key")


def _at_random(pairs: pl.DataFrame) -> pl.DataFrame:
    """One pair for each left id."""
    return pairs.sort(stable_hash(pairs.select("left_id", "right_id"))).unique("left_id", keep="first")


def _judge(decided: pl.DataFrame, true: pl.DataFrame, rows: int) -> Counts:
    """A left row is right if its link is to any true counterpart. A wrong link is a miss as well."""
    right = decided.join(true, on=["left_id", "right_id"])["left_id"].n_unique()
    linked, matchable = decided["left_id"].n_unique(), true["left_id"].n_unique()
    neither = rows - pl.concat([decided["left_id"], true["left_id"]]).n_unique()
    return Counts(right, linked - right, matchable - right, neither)


def _errors(decided: pl.DataFrame, true: pl.DataFrame) -> pl.DataFrame:
    right = decided.join(true, on=["left_id", "right_id"])
    both = decided.join(true.rename({"right_id": "true_id"}), on="left_id", how="full", coalesce=True)
    return both.join(right, on="left_id", how="anti").sort("left_id")


def _block_statistics(sizes: np.ndarray, reachable: float, seconds: float) -> dict[str, float]:
    return {
        "mean block": float(sizes.mean()),
        "median block": float(np.median(sizes)),
        "largest block": int(sizes.max()),
        "rows with no candidate": int((sizes == 0).sum()),
        "best recall after blocking": reachable,
        "resolutions a second": len(sizes) / seconds,
    }
