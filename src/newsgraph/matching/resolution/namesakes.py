"""Telling apart the people who bear one name."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from newsgraph.arrays import Indices, RaggedArray, cut
from newsgraph.matching.resolution.careers import join_by_post, part_by_post
from newsgraph.matching.resolution.contexts import ContextBatch, Contexts, unit, without_words
from newsgraph.matching.resolution.corpus import PERSON, Corpus
from newsgraph.matching.resolution.parameters import PARAMETERS
from newsgraph.matching.resolution.rarity import Rarity
from newsgraph.model import Gender

_BATCH = 20_000
_FEW = 40
"""Up to this many chains, a name costs less in arithmetic than in calls."""
_DENSE = 100
"""Up to this many chains, a dense product is the quicker."""


class _Names(NamedTuple):
    """Some names, whose chains stand end to end in an excerpt."""

    excerpt: ContextBatch
    languages: Indices
    posts: Indices
    rows: list[tuple[int, str, float]]
    """The number of chains, the folded name and its frequency."""


def disambiguate(corpus: Corpus, contexts: Contexts, rarity: Rarity) -> Indices:
    """For each chain, which bearer of its name it is about; 0 is the most written about.

    The rarer the name, the less two contexts need to have in common, and a rare name is never split.
    """
    is_person = corpus.chains.select(~pl.col("partial") & (pl.col("type") == PERSON)).to_series().to_numpy()
    uses = np.bincount(corpus.chains["spelling"].to_numpy()[is_person], minlength=len(corpus.spellings))
    names = (
        corpus.spellings.select("fold", "folded", "core", size=uses)
        .filter(pl.col("size") > 0)
        .with_columns(pl.col("size").sum().over("fold"))
        .filter(pl.col("fold").is_first_distinct(), pl.col("size") > 1)
    )
    frequency = _frequency(names["core"], rarity)
    names = names.with_columns(frequency=frequency).filter(pl.col("frequency") > 0)
    chains = np.flatnonzero(is_person & corpus.chains["fold"].is_in(names["fold"].implode()).to_numpy())
    chains = chains[np.argsort(corpus.chains["fold"].to_numpy()[chains], kind="stable")]

    named = RaggedArray.of(chains, names["size"].to_numpy())
    dated = corpus.chains.select(
        "role", "employer", day=corpus.articles["day"].gather(corpus.chains["article"])
    )
    posts = dated.cast(pl.Int64).fill_null(0).to_numpy()
    work = (
        _Names(
            contexts.excerpt(named.take(batch).items),
            corpus.languages[1][named.take(batch).items],
            posts[named.take(batch).items],
            names[batch].select("size", "folded", "frequency").rows(),
        )
        for batch in cut(named.sizes, _BATCH)
    )
    found = np.zeros(len(corpus.chains), np.int32)
    found[chains] = np.concatenate([found[:0], *map(_disambiguate, work)])
    # A role may be worded for the other gender, as "spokesman" is, so it parts only a common name.
    is_telling = corpus.chains["role"].to_numpy() == 0
    is_telling[chains] = True
    return _by_title(corpus.chains, is_person & is_telling, found)


def _frequency(cores: pl.Series, rarity: Rarity) -> NDArray[np.float64]:
    """From 0, for a name that one person has, to 1."""
    words = cores.str.split(" ")
    spelt = words.list.filter(pl.element().str.len_chars() > 1)
    chance = rarity.together(spelt, own=1) - (words.list.len() - spelt.list.len()).to_numpy()
    scaled = (chance - PARAMETERS.unique_log_share) / (
        PARAMETERS.common_log_share - PARAMETERS.unique_log_share
    )
    return np.asarray(scaled.clip(0, 1) * (spelt.list.len() > 1).to_numpy())


def _disambiguate(names: _Names) -> Indices:
    parts = names.excerpt.vectors()
    sizes, texts, frequencies = zip(*names.rows, strict=True)
    vectors = without_words(parts.joined(PARAMETERS.namesake_weights), np.array(sizes), texts)
    start, found = 0, []
    for size, frequency, cosines in zip(
        sizes, frequencies, _few_cosines(vectors, np.array(sizes)), strict=True
    ):
        own = slice(start, start := start + size)
        languages, posts = names.languages[own], names.posts[own]
        if (languages != languages[0]).any():
            found.append(_by_language(vectors[own], parts.co_mentions[own], languages, posts, frequency))
        elif size <= _FEW:
            found.append(_cluster(cosines.reshape(size, size), posts, frequency))
        else:
            found.append(_cluster_contexts(vectors[own], posts, frequency))
    return np.concatenate(found)


def _few_cosines(vectors: csr_array, sizes: Indices) -> list[NDArray[np.float64]]:
    """:func:`_cosines`, flat, for every name of :data:`_FEW` chains. One product does them all."""
    rows = np.flatnonzero(np.repeat(sizes <= _FEW, sizes))
    sizes = sizes * (sizes <= _FEW)
    chains, cells = RaggedArray.of(rows, sizes), sizes.astype(np.int64) ** 2
    few, owners = vectors[rows].tocsc(), chains.owners.astype(np.int32)
    # Each name gets its own copy of a column, and only those that its chains share are kept.
    is_first = np.diff(owners[few.indices], prepend=-1, append=-1) != 0
    is_first[few.indptr] = True
    kept = ~(is_first[:-1] & is_first[1:])
    bounds = np.append(np.flatnonzero(is_first[:-1][kept]), kept.sum())
    shared = csr_array(
        (few.data[kept].astype(np.float64), few.indices[kept], bounds), (len(bounds) - 1, len(rows))
    )
    products = (shared.T.tocsr() @ shared).tocoo()
    name, flat = owners[products.row], np.zeros(cells.sum())
    first = chains.starts[name]
    flat[(np.cumsum(cells) - cells)[name] + (products.row - first) * sizes[name] + products.col - first] = (
        products.data
    )
    return np.split(flat, np.cumsum(cells)[:-1])


def _by_language(
    contexts: csr_array, company: csr_array, languages: Indices, posts: Indices, frequency: float
) -> Indices:
    """Tell bearers apart within each language, the largest first, and join them by the company they keep.

    Where there is none to go by, two languages' main bearers are one, unless the name is very common.
    """
    labels = np.full(len(languages), -1)
    for language in np.argsort(-np.bincount(languages), kind="stable")[: len(np.unique(languages))]:
        rows, known = np.flatnonzero(languages == language), np.flatnonzero(labels >= 0)
        own = _cluster_contexts(contexts[rows], posts[rows], frequency) if len(rows) > 1 else np.zeros(1, int)
        bearers = np.arange(own.max() + 1) + labels.max() + 1
        if len(known):
            cosines = (_centres(company[rows], own) @ _centres(company[known], labels[known]).T).toarray()
            is_met = cosines.max(axis=1) >= PARAMETERS.foreign_company * frequency
            bearers = np.where(is_met, cosines.argmax(axis=1), bearers)
            if not is_met[0] and 0 not in bearers and frequency < PARAMETERS.foreign_frequency:
                bearers[0] = 0
        labels[rows] = bearers[own]
        done = labels >= 0
        labels[done] = _largest_first(labels[done])
    return labels


def _centres(vectors: csr_array, labels: Indices) -> csr_array:
    return unit(csr_array((np.ones(len(labels), np.float32), (labels, np.arange(len(labels))))) @ vectors)


def _cluster_contexts(vectors: csr_array, posts: Indices, frequency: float) -> Indices:
    step = (vectors.shape[0] - 1) // PARAMETERS.namesake_sample + 1
    sample = vectors[::step] if step > 1 else vectors
    labels = _cluster(_cosines(sample), posts[::step], frequency, step)
    if step == 1:
        return labels
    if not labels.any():
        return np.zeros(vectors.shape[0], int)
    sums = csr_array((np.bincount(labels)[labels] ** -0.5, (labels, np.arange(len(labels))))) @ sample
    everyone = np.asarray((vectors @ sums.T).toarray().argmax(axis=1))
    everyone[::step] = labels
    return everyone


def _cluster(cosines: NDArray[np.floating], posts: Indices, frequency: float, step: int = 1) -> Indices:
    """Each row stands for ``step`` chains."""
    labels = _average_linkage(cosines, PARAMETERS.namesake_cosine * frequency)
    if labels.any() and posts[:, 0].any():
        labels = _largest_first(join_by_post(labels, posts))

    # Somebody famous is in the news on many topics, so a stray need only be like a few of their mentions.
    main = labels == 0
    if PARAMETERS.famous_chains <= main.sum() < len(main):
        nearest = np.sort(cosines[:, main], axis=1)[:, -PARAMETERS.stray_neighbours :].mean(axis=1)
        sizes = np.bincount(labels)
        bar = PARAMETERS.stray_cosine * frequency * sizes**PARAMETERS.stray_size_power
        # Only the well known are named with no role, so such a stray is as likely as that is of the main one.
        if introduced := (posts[main, 0] > 0).mean():
            bar = np.where(np.bincount(labels, posts[:, 0] > 0) > 0, bar, bar * introduced / step)
        strays = np.bincount(labels, nearest) / sizes >= bar
        labels = _largest_first(np.where(strays[labels], 0, labels))
    if len(labels) >= 2 * PARAMETERS.post_chains:
        labels = _largest_first(part_by_post(labels, posts, cosines))
    return labels


def _cosines(vectors: csr_array) -> NDArray[np.floating]:
    """Those of different rows. A product costs as much as its width, so only the shared columns are kept."""
    n, places = vectors.shape[0], np.empty(vectors.shape[1], np.int32)
    places[vectors.indices] = np.arange(len(vectors.indices), dtype=np.int32)
    last = places[vectors.indices]
    is_shared = np.bincount(last) > 1
    kept, width = is_shared[last], int(is_shared.sum())
    rows = np.repeat(np.arange(n), np.diff(vectors.indptr))[kept]
    columns, weights = (np.cumsum(is_shared) - 1)[last[kept]], vectors.data[kept]
    if n > _DENSE:
        shared = csr_array((weights, columns, np.searchsorted(rows, np.arange(n + 1))), (n, width))
        return np.asarray((shared @ shared.T).toarray())
    dense = np.bincount(rows * width + columns, weights, n * width).reshape(n, width).astype(np.float64)
    return np.asarray(dense @ dense.T)


def _average_linkage(cosines: NDArray[np.floating], least: float) -> Indices:
    rows = np.arange(len(cosines))
    pairs = cosines[rows[:, None] < rows]
    if pairs.min() >= least or pairs.max() < least:  # most names, and SciPy takes far longer to say so
        return rows * bool(pairs[0] < least)
    from scipy.cluster.hierarchy import linkage  # slow to load

    groups = [[[row]] for row in rows.tolist()]  # as `fcluster`, whose checks take longer than the linkage
    for a, b, distance, _ in linkage(1 - np.minimum(pairs, 1), "average").tolist():
        one, other = (groups[int(node)] for node in ((b, a) if a < len(rows) <= b else (a, b)))
        groups.append([one[0] + other[0]] if distance <= 1 - least else one + other)
    for label, group in enumerate(sorted(groups[-1], key=len, reverse=True)):
        rows[group] = label
    return rows


def _largest_first(labels: Indices) -> Indices:
    return np.asarray(np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels])


def _by_title(chains: pl.DataFrame, is_telling: NDArray[np.bool_], found: Indices) -> Indices:
    """Separate Mr. from Mrs. Alex Taylor, unless one of the titles is so rare that it looks like an error."""
    people = chains.select("fold", "gender", namesake=found).with_row_index("chain")
    titled = people.filter(pl.Series(is_telling), pl.col("gender").abs() == Gender.TITLED_MALE)
    share = pl.len().over("fold", "namesake", "gender") / pl.len().over("fold", "namesake")
    fewer = titled.filter(
        (share >= PARAMETERS.minority_title_share)
        & ((share < 0.5) | ((share == 0.5) & (pl.col("gender") == Gender.TITLED_MALE)))
    )
    found[fewer["chain"].to_numpy()] += PARAMETERS.namesake_sample
    return found
