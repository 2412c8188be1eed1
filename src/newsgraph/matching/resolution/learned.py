"""The default method: blocking, a learned pair classifier, and clustering without conflicts."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from newsgraph.arrays import Indices, conform
from newsgraph.matching.resolution import conflicts, fusion, namesakes, short_names
from newsgraph.matching.resolution.candidates import reference_pairs
from newsgraph.matching.resolution.contexts import Contexts
from newsgraph.matching.resolution.corpus import PERSON, Corpus
from newsgraph.matching.resolution.definitions import join_defined, share_out
from newsgraph.matching.resolution.entities import PAIRS, Resolution
from newsgraph.matching.resolution.evidence import Evidence
from newsgraph.matching.resolution.parameters import PARAMETERS
from newsgraph.matching.resolution.public_bodies import Bodies
from newsgraph.matching.resolution.rarity import Rarity
from newsgraph.matching.resolution.references import group_chains
from newsgraph.matching.resolution.settings import BuildSettings
from newsgraph.names.compare_people import GIVEN_NAMES, MIDDLE_NAMES, SURNAMES
from newsgraph.names.grades import TYPO


def resolve_blocks(corpus: Corpus, settings: BuildSettings, refitted: Sequence[float] = ()) -> Resolution:
    """Resolve the full names of one block or of many. No block's result depends on which others are there.

    The build, its workers and the update all call this. Bare names are left to ``short_names.resolve_bare``.
    """
    return cluster(score(corpus, settings, refitted), settings.threshold)


def prepare(corpus: Corpus, settings: BuildSettings) -> Evidence:
    """Group the chains into references, one for each namesake, and prepare their features."""
    contexts, rarity = Contexts(corpus), Rarity(corpus.statistics)
    namesake_ids = (
        namesakes.disambiguate(corpus, contexts, rarity)
        if settings.namesakes
        else np.zeros(len(corpus.chains), np.int32)
    )
    return Evidence(group_chains(corpus, namesake_ids), contexts, rarity)


class Scored(NamedTuple):
    """All that does not depend on the threshold."""

    evidence: Evidence
    candidates: pl.DataFrame
    pairs: pl.DataFrame
    """The candidates that do not conflict, with their features, ``odds`` and ``probability``."""


def score(corpus: Corpus, settings: BuildSettings, refitted: Sequence[float] = ()) -> Scored:
    evidence = prepare(corpus, settings)
    candidates = reference_pairs(evidence.references)
    pairs = evidence.featurise(candidates)
    pairs = pairs.with_columns(odds=fusion.log_odds(pairs, evidence.references))
    return Scored(evidence, candidates, pairs.with_columns(probability=fusion.probabilities(pairs, refitted)))


def cluster(scored: Scored, threshold: float) -> Resolution:
    evidence, candidates, pairs = scored
    references = evidence.references
    vetoed = _veto(evidence, pairs, threshold)
    bodies = Bodies.of(references)
    pairs = pairs.filter(~pl.any_horizontal(pl.col("a", "b").is_in(bodies.shared.implode())))
    clusters, defined = join_defined(evidence, references.cluster(pairs, threshold, vetoed), bodies.shared)
    plausible = _likely(pairs, min(threshold, PARAMETERS.ambiguous_probability))
    # An organisation's short name goes by its definitions.
    plausible = plausible.filter(references.table["type"].gather(plausible["reference"]) == PERSON)
    ambiguous_pairs = _ambiguous(references.table, plausible, clusters, vetoed)
    labels = short_names.without_hyphenated_pairs(references, clusters)[references.of]
    labels = short_names.resolve_ambiguous(evidence, labels, ambiguous_pairs)
    labels = share_out(evidence, bodies, clusters, labels)
    labels[references.corpus.chains["partial"].to_numpy()] = -1

    merged = clusters[pairs["a"].to_numpy()] == clusters[pairs["b"].to_numpy()]
    likely = pl.col("probability") >= threshold
    reason = (
        pl.when(pl.col("merged") & likely).then(fusion.merge_reason())
        .when("merged").then(pl.lit("joined through other variants"))
        .when(likely & _unproven(threshold)).then(pl.lit("too little evidence for two established spellings"))
        .when(likely).then(pl.lit("at odds with another variant"))
        .otherwise(pl.lit("too little evidence"))
    )  # fmt: skip
    features = pl.struct(pl.col(*fusion.MEANINGS).fill_nan(None))
    recorded = (
        pairs.with_columns(merged=merged)
        .filter(pl.col("merged") | (pl.col("probability").round(4) >= PARAMETERS.recorded_probability))
        .with_columns(conflicts.EXACT)
        .select(
            "a", "b", pl.col("probability").round(4), reason=reason, evidence=features.struct.json_encode()
        )
    )
    recorded = pl.concat([defined, recorded, _notable_conflicts(evidence, candidates, scored.pairs)])
    statistics = {"references": len(references), "candidates": len(candidates)}
    return Resolution.of(references, clusters, labels, conform(recorded, PAIRS), statistics)


def _veto(evidence: Evidence, pairs: pl.DataFrame, threshold: float) -> Callable[[int, int], bool]:
    """Whether two references may not share a cluster.

    A typo or a shortening of a better known name need not resemble its other forms: "Andew McCabe" is
    Andrew, and so is "Andy McCabe". A name with an initial bridges nothing. A rare wrong middle name is
    excused if the name is nearly always printed with none, and no other conflict is.
    """
    table = evidence.references.table
    sizes = table["articles"].to_numpy()
    spelt_out = ~table["folded"].str.contains(r"^\S \S+$")
    fits = _likely(pairs, threshold)
    variant_of: dict[int, set[int]] = {}
    for reference, other in fits.filter(spelt_out.gather(fits["other"])).iter_rows():
        variant_of.setdefault(reference, set()).add(other)

    unproven = set(pairs.filter(_unproven(threshold)).select("a", "b").iter_rows())

    def vetoed(a: int, b: int) -> bool:
        if (min(a, b), max(a, b)) in unproven:
            return True
        if b in variant_of.get(a, ()):
            return False  # only pairs that do not conflict are scored
        conflict = evidence.conflict(a, b)
        needed = PARAMETERS.bridge_size_ratio * min(sizes[a], sizes[b])
        if conflict == MIDDLE_NAMES and min(sizes[a], sizes[b]) < PARAMETERS.rare_size:
            needed = PARAMETERS.middle_size_ratio * max(sizes[a], sizes[b])
        elif conflict not in (GIVEN_NAMES, SURNAMES):
            return conflict is not None
        shared = variant_of.get(a, set()) & variant_of.get(b, set())
        return all(sizes[bridge] < needed for bridge in shared)

    return vetoed


def _unproven(threshold: float) -> pl.Expr:
    """Two frequent names that differ by a typo, and score under the midpoint of the threshold and 1.

    The model has seen few such pairs, and to take two well-known people for one is the worst of mistakes.
    """
    return (
        (pl.col("weakest") <= TYPO)
        & (pl.col("rarer_articles") >= PARAMETERS.established_size)
        & (pl.col("probability") < (1 + threshold) / 2)
    )


def _likely(pairs: pl.DataFrame, threshold: float) -> pl.DataFrame:
    """``reference, other`` for each pair that reaches the threshold, both ways round."""
    likely = pairs.select("a", "b").filter(pairs["probability"] >= threshold)
    return pl.concat([likely.select(reference="a", other="b"), likely.select(reference="b", other="a")])


def _notable_conflicts(evidence: Evidence, candidates: pl.DataFrame, scored: pl.DataFrame) -> pl.DataFrame:
    """The conflicts that a reader would ask about: between well-known names that could else be one."""
    known = evidence.references.table["articles"] >= PARAMETERS.recorded_conflict_size
    pairs = candidates.select("a", "b").filter(known.gather(candidates["a"]) & known.gather(candidates["b"]))
    pairs = pairs.join(scored.select("a", "b"), on=["a", "b"], how="anti", maintain_order="left")
    reasons = pl.Series([evidence.conflict(a, b) for a, b in pairs.iter_rows()], dtype=pl.String)
    return pairs.with_columns(probability=0.0, reason=reasons, evidence=pl.lit("{}"))


def _ambiguous(
    table: pl.DataFrame, both_ways: pl.DataFrame, clusters: Indices, vetoed: Callable[[int, int], bool]
) -> pl.DataFrame:
    """``reference, label`` for each name that is short for two conflicting ones, and their clusters."""
    lengths = table["folded"].str.count_matches(" ").to_numpy()
    reference, other = both_ways["reference"].to_numpy(), both_ways["other"].to_numpy()
    sizes = table["articles"].to_numpy()
    fits = both_ways.with_columns(label=clusters[other], size=sizes[other]).filter(
        (lengths[reference] < lengths[other])
        & (sizes[reference] <= PARAMETERS.ambiguous_size_ratio * sizes[other])
    )
    options = fits.sort("size", "other").unique(["reference", "label"], keep="last", maintain_order=True)
    contested = options.group_by("reference").agg("other").filter(pl.col("other").list.len() > 1)
    torn = [reference for reference, others in contested.iter_rows() if vetoed(*others[-2:])]
    return options.filter(pl.col("reference").is_in(torn)).select("reference", "label")
