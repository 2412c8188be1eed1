"""Telling apart the people who bear one name."""

from __future__ import annotations

from math import log10

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from newsgraph import names
from newsgraph.matching.news.contexts import Contexts, without_words
from newsgraph.matching.news.corpus import PERSON, Corpus
from newsgraph.matching.news.rarity import Rarity
from newsgraph.matching.news.references import Numbers

UNIQUE, COMMONEST = -6.0, -4.0
"""The chance, as a power of ten, that somebody in the news bears a name: below the first nobody else
does, and at the second it is John Smith."""
ALIKE = 0.025
"""The mean cosine at which two groups of mentions of the commonest names are one person."""
FAMOUS = 20
NEAR = 0.04
"""The same for a stray mention and the three nearest of somebody in that many articles."""
SAMPLE = 400
"""Only this many chains of a name are clustered; each of the others joins the nearest cluster."""
WEIGHTS = (0.6, 0.3, 0.1)
"""Of words, topic and company. Roles stand beside a name, and outlast topics."""
_BATCH = 50_000


def senses(corpus: Corpus, contexts: Contexts, rarity: Rarity) -> Numbers:
    """For each chain, which bearer of its name it is about; 0 is the most written about.

    The rarer the name, the less two contexts need to have in common, and a rare name is never split.
    """
    people = corpus.chains.with_row_index("chain").filter(~pl.col("partial"), type=PERSON)
    groups = (
        people.group_by("folded").agg("chain", pl.col("text").min()).filter(pl.col("chain").list.len() > 1)
    )
    commonness = [_commonness(text, rarity) for text in groups["text"]]
    groups = groups.with_columns(commonness=pl.Series(commonness, dtype=pl.Float64)).filter(
        pl.col("commonness") > 0
    )
    found = np.zeros(len(corpus.chains), np.int64)
    for _, batch in groups.group_by(pl.col("chain").list.len().cum_sum() // _BATCH):
        rows = batch["chain"].explode().to_numpy()
        vectors = contexts.of_chains(rows).joined(WEIGHTS)
        ends = batch["chain"].list.len().cum_sum().to_list()
        for start, end, folded, common in zip(
            [0, *ends], ends, batch["folded"], batch["commonness"], strict=False
        ):
            found[rows[start:end]] = _bearers(without_words(vectors[start:end], folded), common)
    return _by_title(people, found)


def _commonness(text: str, rarity: Rarity) -> float:
    """From 0, for a name that one person has, to 1."""
    words = names.parse_person(text).core
    spelt = [word for word in words if len(word) > 1]
    chance = sum(log10(rarity.share(word, own=1)) for word in spelt) - (len(words) - len(spelt))
    return min(max((chance - UNIQUE) / (COMMONEST - UNIQUE), 0), 1) if len(spelt) > 1 else 0


def _bearers(vectors: csr_array, commonness: float) -> Numbers:
    from scipy.cluster.hierarchy import fcluster, linkage

    step = (vectors.shape[0] - 1) // SAMPLE + 1
    used, columns = np.unique(vectors.indices, return_inverse=True)  # a product costs as much as its width
    vectors = csr_array((vectors.data, columns, vectors.indptr), (vectors.shape[0], len(used)))
    sample = vectors[::step]
    cosines = (sample @ sample.T).toarray()
    distances = 1 - np.minimum(cosines[np.triu_indices(len(cosines), 1)], 1)
    labels = _largest_first(fcluster(linkage(distances, "average"), 1 - ALIKE * commonness, "distance"))

    # Somebody famous is in the news on many topics, so a stray need only be like a few of their mentions.
    main = labels == 0
    if main.sum() >= FAMOUS:
        nearest = np.sort(cosines[:, main], axis=1)[:, -3:].mean(axis=1)
        sizes = np.bincount(labels)
        strays = np.bincount(labels, nearest) / sizes >= NEAR * commonness * sizes**0.25
        labels = _largest_first(np.where(strays[labels], 0, labels))
    if step == 1:
        return labels
    sums = csr_array((np.bincount(labels)[labels] ** -0.5, (labels, np.arange(len(labels))))) @ sample
    everyone = np.asarray((vectors @ sums.T).toarray().argmax(axis=1))
    everyone[::step] = labels
    return everyone


def _largest_first(labels: Numbers) -> Numbers:
    return np.asarray(np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels])


def _by_title(people: pl.DataFrame, found: Numbers) -> Numbers:
    """Part Mr. from Mrs. Alex Taylor, unless one of the titles is so rare that it looks like a slip."""
    titled = people.with_columns(sense=found[people["chain"].to_numpy()]).filter(pl.col("gender").abs() > 1)
    share = pl.len().over("folded", "sense", "gender") / pl.len().over("folded", "sense")
    fewer = titled.filter((share >= 0.2) & ((share < 0.5) | ((share == 0.5) & (pl.col("gender") > 0))))
    found[fewer["chain"].to_numpy()] += SAMPLE
    return found
