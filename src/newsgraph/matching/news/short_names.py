"""Chains whose name does not say enough: a bare "Clinton", or a "George Bush" that fits father and son."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import polars as pl

from newsgraph import names
from newsgraph.matching.news.contexts import Groups, cosines
from newsgraph.matching.news.corpus import PERSON
from newsgraph.matching.news.evidence import Evidence
from newsgraph.matching.news.rarity import Rarity
from newsgraph.matching.news.references import Numbers, References

SURE = 0.9
"""The share of the evidence that one person needs to be given a bare name."""
QUARTER = 91
LONG_AGO = 0.05
"""What a use of the name counts for when it is over half a year away, or undated."""
SHARPNESS = 40
"""Each 1/40 of cosine between a chain's context and a person's multiplies the odds by e."""
STRANGER = 0.04
"""The cosine at which a context neither helps nor harms."""
CLOSE = 0.12
"""The cosine past which a context says no more. Somebody in the news for years fits no article better."""
BORNE = 0.25
"""What bearing a surname counts for, beside being called by it alone."""
PRESENT = 30
"""What being named in full in the same article multiplies a claim by."""
OPTIONS = 4
"""How many claimants to a word are weighed."""
RARE = 1e-4
"""The largest share of full names that may hold a mononym."""
_BATCH = 20_000


def resolve_bare(evidence: Evidence, labels: Numbers, pinned: Sequence[int]) -> Numbers:
    """Give each bare name to the clearly dominant person of its moment, to a mononym, or to nobody (-1).

    A person's claim is how often they went by that word at about that time, times the fit of the context.
    A claimant whom the article names in full has a far stronger one.
    """
    references = evidence.references
    chains = _dated(references, labels)
    is_bare = pl.col("partial") & ~pl.col("reference").is_in(list(pinned))
    bare, full = chains.filter(is_bare), chains.filter(~is_bare, pl.col("label") >= 0)
    uses = _uses(references, full)

    gap = (pl.col("quarter") - pl.col("quarter_right")).abs()
    nearness = (
        pl.when((gap == 0) | pl.col("quarter").is_null())
        .then(1.0)
        .when(gap <= 2)
        .then(0.5 / gap)
        .otherwise(LONG_AGO)
    )
    moments = bare.group_by("folded", "quarter").agg(alone=pl.col("story").n_unique())
    contested = uses.join(moments, on="folded", how="semi")
    by_story = contested.group_by("folded", "label", "quarter", "story").agg(pl.col("weight").max())
    claims = (
        moments.join(
            by_story.group_by("folded", "label", "quarter").agg(uses=pl.col("weight").sum()), on="folded"
        )
        .group_by("folded", "quarter", "label")
        .agg(pl.col("alone").first(), claim=(pl.col("uses") * nearness).sum().round(6))
    )
    present = bare.select("chain", "article", "folded").join(
        uses.select("article", "folded", "label").unique(), on=["article", "folded"]
    )
    moment = ["folded", "quarter"]
    inside = present.join(bare.select("chain", "quarter", "tagged", "type"), on="chain").join(
        claims, on=[*moment, "label"], nulls_equal=True
    )
    # With one claimant there, the coreference saw a reason not to chain them, unless their types differed.
    inside = inside.filter((pl.len().over("chain") > 1) | (pl.col("tagged") != pl.col("type")))
    strongest = claims.sort("claim", "label").group_by(moment).tail(OPTIONS)
    outside = bare.select("chain", *moment).join(strongest, on=moment, nulls_equal=True)
    outside = outside.join(inside, on=["chain", "label"], how="anti")
    # Somebody unknown is likelier behind a common word, and behind one that is mostly printed alone.
    stranger = 500 * evidence.rarity.shares(outside["folded"]) + 0.02 * (outside["alone"] - 1)
    options = pl.concat(
        [
            inside.select("chain", "label", pl.col("claim") * PRESENT, stranger=0.0),
            outside.select("chain", "label", "claim", stranger=stranger),
        ]
    ).with_columns(pl.col("stranger").min().over("chain"))
    labels = labels.copy()
    labels[bare["chain"].to_numpy()] = -1
    chosen = _choose(_without_wrong_gender(options, chains), evidence, labels).filter(pl.col("share") >= SURE)
    labels[chosen["chain"].to_numpy()] = chosen["label"].to_numpy()
    mononyms = _mononyms(bare, uses, chosen, evidence.rarity)
    labels[mononyms["chain"].to_numpy()] = mononyms["label"].to_numpy()
    return labels


def without_pairings(references: References, clusters: Numbers, pinned: Sequence[int]) -> Numbers:
    """Each reference's cluster, or -1 for "Dodd-Frank": two words with a hyphen, part of no fuller name."""
    hyphenated = references.table["text"].str.contains(r"^\pL{2,}(-\pL{2,})+$").to_numpy(writable=True)
    hyphenated &= (references.table["type"] == PERSON).to_numpy()
    hyphenated[list(pinned)] = False
    return np.where(np.isin(clusters, clusters[~hyphenated]), clusters, -1)


def resolve_ambiguous(evidence: Evidence, labels: Numbers, rivals: pl.DataFrame) -> Numbers:
    """Share out the chains of references that fit several clusters (``reference, label``) by context."""
    references = evidence.references
    chains = _dated(references, labels)
    ambiguous = chains.join(rivals, on="reference", how="semi")
    rest = labels.copy()
    rest[ambiguous["chain"].to_numpy()] = -1
    sizes = np.bincount(rest[rest >= 0], minlength=len(references))
    options = ambiguous.select("chain", "reference").join(rivals, on="reference")
    options = options.with_columns(claim=sizes[options["label"].to_numpy()] ** 0.5, stranger=0.0)
    chosen = _choose(options.filter(pl.col("claim") > 0), evidence, rest)
    labels = labels.copy()
    labels[chosen["chain"].to_numpy()] = chosen["label"].to_numpy()
    return labels


def _dated(references: References, labels: Numbers) -> pl.DataFrame:
    articles = references.corpus.articles.select("story", quarter=pl.col("day") // QUARTER)
    chains = references.chains.drop("name", "number", "counted", "context_start", "context_size")
    return chains.hstack(articles[chains["article"]]).with_columns(label=labels)


def _uses(references: References, full: pl.DataFrame) -> pl.DataFrame:
    """The single words that each chain answers to: its surname, and whatever else the article called it."""
    people = full.filter(type=PERSON).drop("folded")
    texts = people["text"].unique()
    surnames = pl.DataFrame(
        {
            "text": texts,
            "folded": pl.Series([names.parse_person(text).surname for text in texts], dtype=pl.String),
        }
    )
    called = references.corpus.forms.filter("partial").select("chain", "folded")
    kept = ["folded", "label", "article", "story", "quarter"]
    found = ((surnames, "text", BORNE), (called, "chain", 1.0))
    return pl.concat(people.join(words, on=key).select(*kept, weight=weight) for words, key, weight in found)


def _without_wrong_gender(options: pl.DataFrame, chains: pl.DataFrame) -> pl.DataFrame:
    usual = chains.filter(pl.col("gender") != 0).group_by("label").agg(usual=pl.col("gender").sign().mean())
    return (
        options.join(chains.select("chain", "gender"), on="chain")
        .join(usual, on="label", how="left")
        .filter((pl.col("gender") * pl.col("usual").fill_null(0)) > -1.2)
    )


def _choose(options: pl.DataFrame, evidence: Evidence, labels: Numbers) -> pl.DataFrame:
    """For each ``chain`` the ``label`` with the best claim once context is weighed, and its ``share``."""
    options = options.sort("label", "chain")
    groups = Groups(labels, len(evidence.references))
    fit = np.empty(len(options))
    for start in range(0, len(options), _BATCH):
        batch = options.slice(start, _BATCH)
        (chains, rows), (wanted, columns) = (
            np.unique(batch[name], return_inverse=True) for name in ("chain", "label")
        )
        own, people = evidence.contexts.of_chains(chains), evidence.contexts.of_groups(groups, wanted)
        fit[start : start + _BATCH] = cosines(own.joined(), rows, people.joined(), columns)
    odds = pl.col("claim") * np.exp(SHARPNESS * (np.minimum(fit, CLOSE) - STRANGER))
    return (
        options.with_columns(share=odds)
        .with_columns(pl.col("share") / (pl.col("share").sum().over("chain") + pl.col("stranger")))
        .sort("share", "label")
        .unique("chain", keep="last")
    )


def _mononyms(bare: pl.DataFrame, uses: pl.DataFrame, chosen: pl.DataFrame, rarity: Rarity) -> pl.DataFrame:
    """The leftover chains of rare words that mostly stand alone: Beyoncé, not Smith or the Obamas."""
    word = pl.col("text").str.contains(r"^\p{Lu}\p{Ll}{2}\pL*$|^\pL+-\p{Lu}$")  # not F.B.I., nor Dodd-Frank
    left = bare.filter(word).join(chosen, on="chain", how="anti")
    claimed = uses.group_by("folded").agg(claimed=pl.col("story").n_unique())
    families = (claimed.with_columns(pl.col("folded") + ending) for ending in ("s", "es"))
    claimed = pl.concat([claimed, *families]).group_by("folded").sum()
    # A word in article after article that is never "he" or "she", nor dwelt on, is the tagger's mistake.
    personal = (pl.len() < 4) | (pl.col("gender") != 0).any() | (pl.col("mentions").mean() >= 1.5)
    words = (
        left.group_by("folded")
        .agg(stories=pl.col("story").n_unique(), mentions=pl.col("mentions").sum(), personal=personal)
        .join(claimed, on="folded", how="left")
        .filter(pl.col("stories") > 2 * pl.col("claimed").fill_null(0), pl.col("mentions") > 1, "personal")
    )
    return left.join(words.filter(rarity.shares(words["folded"]) < RARE), on="folded", how="semi")
