"""Names that the articles define as each other's: short forms, acronyms, former names and titles.

They need share no letters, so they join whole clusters after the pair classifier has had its say.
"""

from __future__ import annotations

import numpy as np
import polars as pl

from newsgraph.arrays import Indices, conform
from newsgraph.matching.core.clustering import components
from newsgraph.matching.resolution.corpus import PERSON
from newsgraph.matching.resolution.entities import PAIRS
from newsgraph.matching.resolution.evidence import Evidence
from newsgraph.matching.resolution.parameters import PARAMETERS
from newsgraph.matching.resolution.public_bodies import Bodies
from newsgraph.matching.resolution.short_names import resolve_ambiguous


def join_defined(evidence: Evidence, clusters: Indices, apart: pl.Series) -> tuple[Indices, pl.DataFrame]:
    """Give a cluster to the one that its names mostly stand for. Returns the clusters, and those ``PAIRS``.

    A name that mostly stands alone is a name in its own right, whatever a few articles say. The references
    that are kept ``apart`` go to none.
    """
    references = evidence.references
    uses = _uses(evidence, clusters)
    is_inside = pl.col("home").eq_missing(pl.col("cluster"))
    ranked = uses.filter(~is_inside, ~pl.col("a").is_in(apart.implode())).drop_nulls("home")
    ranked = ranked.with_columns(weight=pl.col("count").sum().over("cluster", "home"))
    best = ranked.sort("weight", "count", "a", "b").unique("cluster", keep="last")
    # Only a name that conflicts with the best is its rival. So is Acme Motors, though it has "Acme" already.
    others = uses.join(best.select("cluster", best="b", winner="home"), on="cluster")
    others = others.filter(pl.col("home").ne_missing(pl.col("winner")))
    is_rival = [
        b is None
        or (references.table["folded"][b] != f"us {short}" and evidence.conflict(b, best) is not None)
        for short, b, best in others.select("folded", "b", "best").iter_rows()
    ]
    rivals = (
        others.filter(pl.Series(is_rival, dtype=pl.Boolean)).group_by("cluster").agg(against=pl.sum("count"))
    )
    best = best.join(rivals, on="cluster", how="left")
    best = best.with_columns(total=pl.col("weight") + pl.col("against").fill_null(0))
    weight, is_person = pl.col("weight"), pl.col("type") == PERSON
    is_acronym = pl.col("text").str.contains(r"^[^\p{Ll} ]+$")
    rate = (
        pl.when(is_person | is_acronym)
        .then(PARAMETERS.defined_per_article)
        .when(
            weight >= (PARAMETERS.usually_shortened * pl.col("other_size")).clip(PARAMETERS.often_shortened)
        )
        .then(PARAMETERS.called_per_article / 3)
        .otherwise(PARAMETERS.called_per_article)
    )
    joined = best.filter(
        weight >= PARAMETERS.called_share * pl.col("total"),
        weight >= rate * pl.col("size"),
        ~is_person | (weight >= PARAMETERS.defined_person),
        pl.col("gender") * pl.col("other_gender") > -0.5,
    )
    labels = components(
        len(references), *(joined[side].to_numpy().astype(np.int64) for side in ("cluster", "home"))
    )
    pairs = joined.select(
        a=pl.min_horizontal("a", "b"),
        b=pl.max_horizontal("a", "b"),
        probability=(weight / (pl.col("total") + 0.5)).round(4),
        reason=pl.lit("articles use or define one as the other"),
        evidence=pl.lit("{}"),
    )
    return labels[clusters].astype(clusters.dtype), conform(pairs.sort("a", "b", "probability"), PAIRS)


def share_out(evidence: Evidence, bodies: Bodies, clusters: Indices, labels: Indices) -> Indices:
    """Relabel the chains of short names that articles use for several organisations.

    "United" or "Supreme Court" is then no entity: each of its chains is one of those, or nobody's. A public
    body goes by its article's country, and if no article places it there, only the commonest keeps the name.
    """
    chains, homes = bodies
    meanings = _meanings(evidence, clusters, bodies.shared)
    shared = resolve_ambiguous(evidence, labels, meanings, PARAMETERS.called_share).copy()
    placed = meanings.join(homes.select(b="reference", country="home"), on="b").sort("prior", "label")
    chains = chains.join(homes.filter("is_shared"), on="reference").join(
        placed.unique(["reference", "country"], keep="last"), on=["reference", "country"], how="left"
    )
    rows = chains["chain"].to_numpy()
    unplaced = np.where(chains["country"] == chains["home"], labels[rows], -1)
    shared[rows] = chains["label"].fill_null(pl.Series(unplaced)).to_numpy()
    return shared


def _meanings(evidence: Evidence, clusters: Indices, bodies: pl.Series) -> pl.DataFrame:
    """``reference, label, prior, nil_prior`` for each meaning of a shared name, and its main name ``b``."""
    uses = _uses(evidence, clusters).filter(pl.col("type") != PERSON).drop_nulls("home")
    meanings = uses.sort("count", "b").group_by(reference="a", label="home")
    homes = meanings.agg(pl.first("articles"), pl.last("b"), prior=pl.sum("count")).sort("prior", "b")
    total = pl.col("prior").sum().over("reference")
    placed = homes.filter(pl.col("reference").is_in(bodies.implode()))
    homes = homes.join(placed, on="reference", how="anti", maintain_order="left").filter(
        total >= (PARAMETERS.shared_per_article * pl.col("articles")).clip(PARAMETERS.shared_weight),
        pl.col("prior").max().over("reference") < PARAMETERS.called_share * total,
    )
    # Two meanings that could be one organisation are no reason to doubt a name.
    main = homes.group_by("reference").agg(pl.col("b").tail(2))
    torn = [reference for reference, names in main.iter_rows() if evidence.conflict(*names)]
    return pl.concat([homes.filter(pl.col("reference").is_in(torn)), placed]).select(
        "reference", "label", "b", "prior", nil_prior=PARAMETERS.nil_per_shared * total
    )


def _uses(evidence: Evidence, clusters: Indices) -> pl.DataFrame:
    """Each reference ``a`` with one ``b`` that it stood for, the ``count``, and their ``cluster, home``."""
    references = evidence.references
    table = references.table.with_columns(cluster=clusters, gender=evidence.gender).with_row_index("a")
    table = references.corpus.spelled(table.filter(~pl.col("partial")), "stored_as")
    table = table.with_columns(size=pl.col("articles").max().over("cluster")).filter(namesake=0)
    meant = table.select(value="stored_as", b="a", home="cluster", other_gender="gender", other_size="size")
    uses = table.join(references.corpus.statistics["called"], left_on="stored_as", right_on="key")
    return uses.join(meant, on="value", how="left")
