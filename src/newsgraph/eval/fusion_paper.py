"""The fusion paper's Table 1 on any corpus and labelled pairs, beside the default method."""

from __future__ import annotations

import os
from dataclasses import dataclass

import numpy as np
import polars as pl

from newsgraph.errors import NewsgraphError
from newsgraph.eval import metrics
from newsgraph.eval.resolution import as_printed, judge_pairs, read_pairs
from newsgraph.matching.resolution import learned, paper, short_names
from newsgraph.matching.resolution.corpus import Corpus
from newsgraph.matching.resolution.entities import NOBODY
from newsgraph.matching.resolution.network import MEASURES
from newsgraph.matching.resolution.settings import BuildSettings, build_settings
from newsgraph.pipeline.corpus import load_corpus
from newsgraph.store import Store
from newsgraph.tables import TableSource, replacing

DEFAULT = "newsgraph's default"
STABLE = 10
"""The paper leaves out thresholds that pass too few pairs for a stable precision."""
THRESHOLDS = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98)

_MIXED = [("jaro_winkler", "levenshtein"), ("jaro_winkler", "qgram"), ("qgram", "levenshtein")]
_HALVED = [("levenshtein", "jaccard"), ("levenshtein", "adar")]
_WITH_COREFERENCE = ["levenshtein", "qgram", "jaro_winkler"]
ROWS: list[dict[str, int]] = [
    *({name: 1} for name in ("levenshtein", "qgram", "jaro_winkler")),
    *({a: x, b: y} for a, b in _MIXED for x, y in ((1, 3), (1, 1), (3, 1))),
    *({a: 1, b: 1} for a, b in _HALVED),
    {"coreference": 1},
    *({name: 1, "coreference": 1} for name in _WITH_COREFERENCE),
    {"levenshtein": 1, "jaccard": 1, "coreference": 1},
]
"""The table's rows, as shares of each measure. Its last, with ambiguous references removed, is added."""


@dataclass(frozen=True)
class Experiment:
    table: pl.DataFrame
    """A row for each method: ``method, threshold, precision, recall, f1`` and the 95% intervals."""
    curves: pl.DataFrame
    """The same at every threshold."""
    reach: dict[str, float]
    """The share of the true pairs that each source of candidates proposes."""

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw the precision-recall curves; the extension picks the format."""
        from matplotlib.figure import Figure

        figure = Figure(figsize=(7, 4.5), layout="constrained")
        axes = figure.subplots()
        for method in (DEFAULT, _label(ROWS[0]), _label(ROWS[-4]), _label(ROWS[-7])):
            curve = self.curves.filter(method=method)
            axes.plot(curve["recall"], curve["precision"], ".-", label=method)
        axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1.02))
        axes.grid(alpha=0.3)
        axes.legend(loc="lower right")
        try:
            with replacing(path) as scratch:
                figure.savefig(scratch, dpi=130)
        except ValueError as error:
            raise NewsgraphError(f"Cannot write {path}: {error}") from None


def run_experiment(store: Store, source: TableSource, encoding: str | None = None) -> Experiment:
    """The paper's rows are at their peak precision, as it reports them; ours is at its default threshold."""
    pairs = read_pairs(source, encoding)
    settings = BuildSettings()
    corpus = load_corpus(store, settings.type_numbers, settings.repeats)
    pairs = as_printed(pairs, corpus.spelled(corpus.forms, "text")["text"])
    theirs, within_two_hops = _paper_curves(corpus.as_printed(), pairs)
    ours, reach = _default_curve(corpus, pairs, settings)
    peaks = (
        theirs.with_row_index()
        .sort(pl.col("output") >= STABLE, "precision", "recall")
        .unique("method", keep="last")
        .sort("index")
        .drop("index")
    )
    table = pl.concat([peaks, ours.filter(threshold=settings.threshold)])
    curves = pl.concat([theirs.filter(pl.col("output") >= STABLE), ours])
    return Experiment(table, curves, {"the paper's two hops": within_two_hops} | reach)


def _paper_curves(corpus: Corpus, pairs: pl.DataFrame) -> tuple[pl.DataFrame, float]:
    settings = build_settings(method="paper")
    references, network = paper.reference_network(corpus, settings)
    numbers = {text: number for number, text in enumerate(references.table["text"])}
    found = np.sort(
        [[numbers.get(text, -1) for text in pair] for pair in pairs.select("name_a", "name_b").iter_rows()]
    )
    known = np.flatnonzero(found[:, 0] >= 0)
    a, b = found[known].T
    measures = {name: network.measure(name, a, b) for name in MEASURES}
    near = (measures["jaccard"] > 0) | (network.graph[a, b] > 0) if len(known) else np.zeros(0, bool)
    degrees = network.coreference_degrees()
    unambiguous = np.maximum(degrees[a], degrees[b]) <= settings.max_degree

    methods = [(_label(row), row, near) for row in ROWS]
    methods.append(("coreference, ambiguous removed", {"coreference": 1}, near & unambiguous))
    points = []
    for label, row, compared in methods:
        scores = np.zeros(len(pairs))
        scores[known] = (
            compared * sum(measures[name] * share for name, share in row.items()) / sum(row.values())
        )
        thresholds = np.unique(scores[scores > 0]) if scores.any() else [1.0]
        points += [_point(label, cut, metrics.pairwise(scores >= cut, pairs["same"])) for cut in thresholds]
    same = pairs["same"].to_numpy()
    return pl.DataFrame(points), float((same[known] & near).sum() / max(same.sum(), 1))


def _default_curve(
    corpus: Corpus, pairs: pl.DataFrame, settings: BuildSettings
) -> tuple[pl.DataFrame, dict[str, float]]:
    scored = learned.score(corpus, settings)
    asked = pl.concat([pairs["name_a"], pairs["name_b"]]).implode()
    forms = corpus.spelled(corpus.forms, "text").filter(pl.col("text").is_in(asked))
    points = []
    for threshold in sorted({*THRESHOLDS, settings.threshold}):
        labels = short_names.resolve_bare(corpus, learned.cluster(scored, threshold).clusters)[
            forms["chain"].to_numpy()
        ]
        resolved = forms.with_columns(entity=labels).filter(pl.col("entity") != NOBODY)
        points.append(_point(DEFAULT, threshold, judge_pairs(pairs, resolved).counts))

    # Two strings are within reach if the references of chains that hold them are one, or are a candidate.
    holders = forms.select(
        "text", reference=scored.evidence.references.of[forms["chain"].to_numpy()]
    ).unique()
    true = pairs.filter("same").with_row_index()
    met = true.join(holders, left_on="name_a", right_on="text").join(
        holders, left_on="name_b", right_on="text"
    )
    met = met.select(
        "index",
        a=pl.min_horizontal("reference", "reference_right"),
        b=pl.max_horizontal("reference", "reference_right"),
    )
    met = met.join(scored.candidates.with_columns(candidates=True), on=["a", "b"], how="left").with_columns(
        one_reference=pl.col("a") == pl.col("b")
    )
    shares = {name.replace("_", " "): met.filter(name) for name in ("one_reference", "candidates")}
    shares["any of ours"] = pl.concat(shares.values())
    return pl.DataFrame(points), {
        name: rows["index"].n_unique() / max(len(true), 1) for name, rows in shares.items()
    }


def _label(row: dict[str, int]) -> str:
    total = sum(row.values())
    return " + ".join(f"{share}/{total} {name}" if total > 1 else name for name, share in row.items())


def _point(method: str, threshold: float, counts: metrics.Counts) -> dict[str, object]:
    return {
        "method": method,
        "threshold": float(threshold),
        "output": counts.right + counts.wrong,
        "precision": counts.precision,
        "recall": counts.recall,
        "f1": counts.f1,
        **dict(zip(("precision_low", "precision_high"), counts.precision_interval, strict=True)),
        **dict(zip(("recall_low", "recall_high"), counts.recall_interval, strict=True)),
    }
