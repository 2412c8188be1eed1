"""Chains whose name does not say enough: "Clinton", "the Queen", or "George Bush" for father and son."""

from __future__ import annotations

import numpy as np
import polars as pl

from newsgraph.arrays import Indices, exact, paired
from newsgraph.matching.resolution.contexts import Contexts, Groups
from newsgraph.matching.resolution.corpus import PERSON, Corpus
from newsgraph.matching.resolution.entities import NOBODY, seeded
from newsgraph.matching.resolution.evidence import Evidence, mean_sign
from newsgraph.matching.resolution.parameters import PARAMETERS
from newsgraph.matching.resolution.rarity import Rarity
from newsgraph.matching.resolution.references import References, rows_in
from newsgraph.matching.resolution.spellings import singulars, word_key
from newsgraph.model import Gender

_STORIES = pl.col("story").n_unique() * pl.col("weight").mean()
_IS_OFFICE = pl.col("folded").str.starts_with("the ")


def answering(corpus: Corpus, clusters: Indices) -> pl.DataFrame:
    """``chain, word, share``: a bare name's word; a resolved person's surname, and other words for them.

    The chains of one word are the block that :func:`resolve_bare` needs.
    """
    chains = corpus.spelled(
        corpus.chains.select("spelling", "partial", "type").with_row_index("chain"), "word"
    )
    is_bare, is_known = (
        chains["partial"].to_numpy(),
        (clusters != NOBODY) & (chains["type"] == PERSON).to_numpy(),
    )
    called = corpus.forms.filter("partial", is_known[corpus.forms["chain"].to_numpy()])
    return pl.concat(
        [
            chains.filter(is_bare | is_known).select("chain", "word", share=PARAMETERS.surname_weight),
            corpus.spelled(called, "word").select("chain", "word", share=1.0),
        ]
    )


def resolve_bare(corpus: Corpus, clusters: Indices) -> Indices:
    """Give each bare name to the clearly likeliest person at its date, to a mononym, or to nobody.

    A person's prior is how often they went by that word at about that time; the context updates it.
    A candidate whom the article names in full has a far stronger one.
    """
    rarity, is_bare = Rarity(corpus.statistics), corpus.chains["partial"].to_numpy()
    clusters = np.where(is_bare, NOBODY, clusters)
    found = _dated(corpus, answering(corpus, clusters), "partial", "tagged", "type", "spelling", "weight")
    bare = corpus.spelled(found.filter("partial"), "folded", "text")
    if bare.is_empty():
        return clusters
    uses = found.filter(~pl.col("partial")).filter(pl.col("word").is_in(bare["word"].implode()))
    uses, label, chain, cluster = _bearers(uses, clusters)

    gender = corpus.chains["gender"].to_numpy()
    options = _candidates(bare, uses, rarity)
    usual = mean_sign(label, gender[chain], len(cluster))[options["label"].to_numpy()]
    options = options.filter(gender[options["chain"].to_numpy()] * usual > PARAMETERS.gender_clash)
    chosen = _choose(
        options, Contexts(corpus), Groups(label, len(cluster), chain), _is_close(), PARAMETERS.max_cosine
    )
    chosen = chosen.filter(pl.col("posterior") >= PARAMETERS.bare_posterior)
    clusters[chosen["chain"].to_numpy()] = cluster[chosen["label"].to_numpy()]

    left = bare.join(chosen, on="chain", how="anti")
    left = left.hstack(corpus.chains.select("gender", "mentions")[left["chain"]])
    attributed = uses.group_by("word").agg(attributed=_STORIES)
    mononyms = _mononyms(left, attributed, corpus, rarity)
    own = np.full(len(clusters), -1, np.int64)
    own[mononyms] = corpus.chains["fold"].to_numpy()[mononyms]
    return np.where(own >= 0, seeded(corpus, own), clusters)


def sampled(uses: pl.DataFrame, clusters: Indices) -> Indices:
    """Of the full names' chains that are :func:`answering`, those whose contexts a bare name may be given."""
    _, label, chain, cluster = _bearers(uses, clusters)
    return Groups(label, len(cluster), chain).sample(np.arange(len(cluster))).items


def _bearers(uses: pl.DataFrame, clusters: Indices) -> tuple[pl.DataFrame, Indices, Indices, Indices]:
    """The uses with a ``label`` for each word and cluster; the distinct labels and chains; their clusters."""
    uses = uses.with_columns(cluster=clusters[uses["chain"].to_numpy()])
    labels = uses.select("word", "cluster").unique().sort("word", "cluster")
    uses = uses.with_columns(label=rows_in(labels, uses, labels.columns))
    members = pl.Series(paired(uses["label"], uses["chain"])).sort().unique(maintain_order=True).to_numpy()
    return uses, members >> 32, members & 0xFFFFFFFF, labels["cluster"].to_numpy()


def _candidates(bare: pl.DataFrame, uses: pl.DataFrame, rarity: Rarity) -> pl.DataFrame:
    """Each bare ``chain`` and likely ``label``, its ``prior``, and an unknown person's ``nil_prior``."""
    gap = (pl.col("quarter") - pl.col("quarter_right")).abs()
    nearness = (
        pl.when((gap == 0) | pl.col("quarter").is_null())
        .then(1.0)
        .when(gap <= PARAMETERS.near_quarters)
        .then(PARAMETERS.near_weight / gap)
        .otherwise(PARAMETERS.distant_weight)
    )
    moment = ["word", "quarter"]
    moments = bare.group_by(moment).agg(pl.col("folded").first(), alone=_STORIES)
    by_story = (
        uses.lazy().group_by(*moment, "label", "story").agg(weight=(pl.col("weight") * pl.col("share")).max())
    )
    priors = (
        moments.lazy()
        .join(by_story.group_by(*moment, "label").agg(uses=pl.col("weight").sum()), on="word")
        .group_by(*moment, "label")
        .agg(pl.col("alone", "folded").first(), prior=exact(pl.col("uses") * nearness).sum())
        .collect()
    )
    present = (
        bare.select("chain", "article", "tagged", "type", *moment)
        .join(uses.select("article", "word", "label"), on=["article", "word"])
        .unique()
    )
    inside = present.join(priors, on=[*moment, "label"], nulls_equal=True)
    # With one candidate there, the coreference saw a reason not to chain them, unless their types differed.
    inside = inside.filter((pl.len().over("chain") > 1) | (pl.col("tagged") != pl.col("type")) | _IS_OFFICE)
    priors = priors.with_columns(holders=pl.col("prior").sum().over(moment))
    strongest = priors.sort("prior", "label").group_by(moment).tail(PARAMETERS.bare_candidates)
    # Somebody unknown is likelier behind a common word, and behind one that is mostly printed alone.
    common = rarity.shares(strongest["folded"], own=1)
    repeats = PARAMETERS.nil_per_bare_story * (pl.col("alone") - 1)
    strongest = strongest.with_columns(
        nil_prior=pl.when(_IS_OFFICE)
        .then(PARAMETERS.nil_office + PARAMETERS.nil_per_office * pl.col("holders"))
        .otherwise(PARAMETERS.nil_bare + PARAMETERS.nil_per_word_share * pl.Series(common) + repeats)
    )
    outside = bare.select("chain", *moment).join(strongest, on=moment, nulls_equal=True)
    unnamed = PARAMETERS.nil_office * _IS_OFFICE
    inside = inside.select(
        "chain", "label", pl.col("prior") * PARAMETERS.same_article_boost, nil_prior=unnamed
    )
    outside = outside.join(inside, on=["chain", "label"], how="anti").select(inside.columns)
    return pl.concat([inside, outside]).with_columns(pl.col("nil_prior").min().over("chain"))


def without_hyphenated_pairs(references: References, clusters: Indices) -> Indices:
    """Each reference's cluster, or -1 for "Dodd-Frank": two words with a hyphen, part of no fuller name."""
    hyphenated = references.table["text"].str.contains(r"^\pL{2,}(-\pL{2,})+$").to_numpy(writable=True)
    hyphenated &= (references.table["type"] == PERSON).to_numpy()
    return np.where(np.isin(clusters, clusters[~hyphenated]), clusters, -1).astype(np.int32)


def resolve_ambiguous(
    evidence: Evidence, labels: Indices, fitting: pl.DataFrame, needed: float = 0
) -> Indices:
    """Share out the chains of references that fit several clusters (``reference, label``) by context.

    Without a ``prior`` and ``nil_prior``, the clusters' sizes serve. Under the ``needed`` posterior, a chain
    is nobody's.
    """
    references = evidence.references
    if fitting.is_empty():
        return labels
    options = references.chains.select("chain", "reference").join(fitting, on="reference")
    rest = labels.copy()
    rest[options["chain"].to_numpy()] = -1
    weights = references.corpus.chains["weight"].to_numpy()
    sizes = np.bincount(rest[rest >= 0], weights[rest >= 0], len(references))[options["label"].to_numpy()]
    if "prior" not in options:
        options = options.with_columns(prior=sizes**PARAMETERS.ambiguous_prior_power, nil_prior=0.0)
    chosen = _choose(options.filter(sizes > 0), evidence.contexts, Groups(rest, len(references)))
    labels = labels.copy()
    labels[chosen["chain"].to_numpy()] = np.where(chosen["posterior"] >= needed, chosen["label"], -1)
    return labels


def _dated(corpus: Corpus, frame: pl.DataFrame, *columns: str) -> pl.DataFrame:
    """Add the ``article, story, quarter`` of each ``chain``, and these other columns of it."""
    frame = frame.hstack(corpus.chains.select("article", *columns)[frame["chain"]])
    articles = corpus.articles.select("story", "day")[frame["article"]]
    return frame.hstack(articles.select("story", quarter=pl.col("day") // PARAMETERS.quarter_days))


def _is_close() -> pl.Expr:
    """Whether any context could change the outcome for a bare name. Mostly the priors have settled it."""
    least, most = np.exp(
        PARAMETERS.context_slope * (np.r_[0, PARAMETERS.max_cosine] - PARAMETERS.neutral_cosine)
    )
    needed = PARAMETERS.bare_posterior / (1 - PARAMETERS.bare_posterior)
    best, nil = pl.col("prior").max().over("chain"), pl.col("nil_prior")
    rest = pl.col("prior").sum().over("chain") - best
    may_fail: pl.Expr = best * least <= needed * (rest * most + nil)
    may_pass: pl.Expr = best * most >= needed * (rest * least + nil)
    return may_fail & may_pass


def _choose(
    options: pl.DataFrame, contexts: Contexts, groups: Groups, asked: pl.Expr | bool = True, most: float = 1
) -> pl.DataFrame:
    """For each ``chain`` the ``label`` that is likeliest given the context, and its ``posterior``.

    The context is left out where it is not ``asked`` for, and a cosine counts up to ``most``.
    """
    options = options.sort("label", "chain").with_columns(asked=asked)
    rows, fit = options["asked"].to_numpy(), np.zeros(len(options))
    chains, candidates = (options[name].cast(pl.Int32).to_numpy()[rows] for name in ("chain", "label"))
    cosines = contexts.compare(groups, chains, candidates, chains=True)
    fit[rows] = np.minimum(cosines.mean(axis=1, dtype=float), most) - PARAMETERS.neutral_cosine
    options = options.with_columns(odds=pl.col("prior") * np.exp(PARAMETERS.context_slope * fit))
    odds = exact(pl.col("odds"))
    return (
        options.with_columns(posterior=odds / (odds.sum().over("chain") + pl.col("nil_prior")))
        .sort("posterior", "label")
        .unique("chain", keep="last")
    )


def _mononyms(left: pl.DataFrame, attributed: pl.DataFrame, corpus: Corpus, rarity: Rarity) -> Indices:
    """The leftover chains of rare words that mostly stand alone: Beyoncé, not Smith or the Obamas."""
    word = pl.col("text").str.contains(r"^\p{Lu}\p{Ll}{2}\pL*$|^\pL+-\p{Lu}$")  # not F.B.I., nor Dodd-Frank
    left = left.filter(word)
    # A word in article after article that is never "he" or "she", nor repeated, is the tagger's mistake.
    is_discussed = pl.col("mentions").mean() >= PARAMETERS.mononym_mentions
    personal = (
        (pl.len() < PARAMETERS.mononym_chains) | (pl.col("gender") != Gender.UNKNOWN).any() | is_discussed
    )
    found = left.group_by("word").agg(
        pl.col("folded").first(), stories=_STORIES, mentions=pl.col("mentions").sum(), personal=personal
    )
    family = [
        corpus.statistics.count(
            "answered", np.array([word_key(one, PERSON) for one in singulars(word)], int)
        ).sum()
        for word in found["folded"]
    ]
    found = found.with_columns(family=pl.Series(family, dtype=pl.Int64))
    found = found.join(attributed, on="word", how="left").filter(
        pl.col("stories")
        > PARAMETERS.mononym_story_ratio * (pl.col("attributed").fill_null(0) + pl.col("family")),
        pl.col("mentions") > 1,
        "personal",
    )
    rare = found.filter(rarity.shares(found["folded"], own=1) < PARAMETERS.mononym_word_share)
    return left.join(rare, on="word", how="semi")["chain"].to_numpy()
