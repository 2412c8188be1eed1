"""What surrounds a chain, as TF-IDF vectors: the words beside it, the topic, and the co-mentions."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse
from scipy.sparse import csr_array

from newsgraph.arrays import Floats, Indices, RaggedArray, cut
from newsgraph.matching.resolution.corpus import CO_MENTION, Corpus
from newsgraph.matching.resolution.parameters import PARAMETERS
from newsgraph.matching.resolution.statistics import ARTICLE_COUNT, DESCRIBED_COUNT
from newsgraph.model.annotations import WORD, hash_words

FEATURE_NAMES = ("words", "topic", "company")
"""The cosines of the three :class:`Vectors`, as the models and the stored evidence name them."""
_WORDS = 2**16
_BATCH = 40_000
"""The chains in one piece of work."""
_CELLS = 2**20
"""The size of a dense block of rows that stays in the processor's cache."""


class Vectors(NamedTuple):
    """Unit rows, one for each chain or group of chains."""

    words: csr_array
    topic: csr_array
    co_mentions: csr_array

    def joined(self, weights: Sequence[float]) -> csr_array:
        """All three side by side, so that a product of two rows is the weighted mean of their cosines."""
        parts = [matrix * np.float32(weight**0.5) for matrix, weight in zip(self, weights, strict=True)]
        return csr_array(sparse.hstack(parts, format="csr"))


class ContextBatch(NamedTuple):
    """The contexts of some chains, cut out of the corpus."""

    words: RaggedArray
    word_weights: Floats
    topic: RaggedArray
    topic_weights: Floats
    co_mentions: RaggedArray
    co_mention_weights: Floats
    """Unlike the others, one for each item."""

    def vectors(self) -> Vectors:
        columns = pl.Series(self.co_mentions.items).rank("dense").to_numpy() - 1  # twice np.unique's speed
        width = int(columns.max(initial=0)) + 2
        return Vectors(
            _rows(self.words, self.word_weights.take(self.words.items), _WORDS),
            _rows(self.topic, self.topic_weights.take(self.topic.items), _WORDS),
            _rows(self.co_mentions._replace(items=columns), self.co_mention_weights.copy(), width),
        )


class Groups:
    """Which chains each of ``n`` groups has, given the group or -1 of every chain, or of these ``chains``."""

    def __init__(self, labels: Indices, n: int, chains: Indices | None = None) -> None:
        sizes = np.bincount(labels + 1, minlength=n + 1)
        order = np.argsort(labels, kind="stable").astype(np.int32)[sizes[0] :]
        self._chains = RaggedArray.of(order if chains is None else chains[order].astype(np.int32), sizes[1:])

    def sampled(self, wanted: Indices) -> Indices:
        return np.asarray(np.minimum(self._chains.sizes[wanted], PARAMETERS.context_sample))

    def sample(self, wanted: Indices) -> RaggedArray:
        """An even sample of the chains of each of these groups."""
        chains, starts, sizes = self._chains.items, self._chains.starts[wanted], self._chains.sizes[wanted]
        taken = RaggedArray.of(chains, self.sampled(wanted))
        group = taken.owners
        within = (np.arange(len(group)) - taken.starts[group]) * sizes[group] // taken.sizes[group]
        return taken._replace(items=chains[starts[group] + within])


class Contexts:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus, statistics, words = corpus, corpus.statistics, np.arange(_WORDS)
        self._articles = statistics.total(ARTICLE_COUNT)
        self._word_weights = _idf(statistics.count("words", words), statistics.total(DESCRIBED_COUNT))
        self._topic_weights = _idf(statistics.count("topics", words), self._articles)

    def excerpt(self, rows: Indices) -> ContextBatch:
        corpus = self._corpus
        chains = corpus.spelled(corpus.chains.select("article", "spelling")[rows], "name")
        article = chains["article"].to_numpy()
        co_mentions = RaggedArray.unpack(corpus.co_mentions[article], CO_MENTION)
        named, frequency = co_mentions.items["name"], co_mentions.items["articles"]
        is_other = named != np.repeat(chains["name"].to_numpy().astype(named.dtype), co_mentions.sizes)
        return ContextBatch(
            RaggedArray.unpack(corpus.contexts[rows], WORD),
            self._word_weights,
            RaggedArray.unpack(corpus.topics[article], WORD),
            self._topic_weights,
            co_mentions._replace(items=named),
            _idf(frequency, self._articles) * is_other,
        )

    def compare(self, groups: Groups, a: Indices, b: Indices, *, chains: bool = False) -> Floats:
        """For each pair of groups a row of three cosines, in the order of :class:`Vectors`.

        It is quickest if ``b`` has the larger groups. With ``chains``, ``a`` holds single chains instead.
        """
        order = np.argsort(b, kind="stable")
        is_first = np.diff(b[order], prepend=-1) != 0
        work = (1 if chains else groups.sampled(a[order])) + groups.sampled(b[order]) * is_first

        found = np.empty((len(a), len(Vectors._fields)), np.float32)
        for batch in cut(work, _BATCH):
            left, right = a[order[batch]], b[order[batch]]
            wanted, rows = np.unique(np.r_[~left if chains else left, right], return_inverse=True)
            single, sampled = ~wanted[wanted < 0], groups.sample(wanted[wanted >= 0])
            sizes = np.r_[np.ones(len(single), np.int64), sampled.sizes]
            members, pairs = np.r_[single, sampled.items], np.split(rows, 2)
            cosines = _compare(self.excerpt(members), sizes, *pairs)
            codes, languages = self._corpus.languages
            if len(codes) > 1:
                _across_languages(cosines, languages[members], sizes, *pairs)
            found[order[batch]] = cosines
        return found


def without_words(joined: csr_array, sizes: Indices, texts: Sequence[str]) -> csr_array:
    """Zero each text's words in the topics of so many joined vectors, since namesakes share their name."""
    entries = np.diff(joined.indptr[_bounds(sizes)])
    hashes = (hash_words(text.encode().split()).tolist() for text in texts)
    for words in zip_longest(*hashes, fillvalue=-1 - _WORDS):
        joined.data[joined.indices == np.repeat(np.array(words, np.int32) + _WORDS, entries)] = 0
    return joined


def _compare(excerpt: ContextBatch, sizes: Indices, a: Indices, b: Indices) -> Floats:
    """Pairs of groups, whose chains stand end to end in an excerpt."""
    chains = np.arange(sizes.sum(), dtype=np.int32)
    summing = csr_array((np.ones(len(chains), np.float32), chains, _bounds(sizes)), (len(sizes), len(chains)))
    return np.column_stack([_products(unit(summing @ matrix), a, b) for matrix in excerpt.vectors()])


def _across_languages(cosines: Floats, languages: Indices, sizes: Indices, a: Indices, b: Indices) -> None:
    """Words do not carry across languages: as far as two groups share none, their company stands in."""
    shares = np.zeros((len(sizes), languages.max(initial=0) + 1), np.float32)
    np.add.at(shares, (np.repeat(np.arange(len(sizes)), sizes), languages), 1)
    shares /= np.maximum(np.linalg.norm(shares, axis=1, keepdims=True), 1)
    apart = 1 - (shares[a] * shares[b]).sum(axis=1)
    cosines[:, :2] = np.maximum(
        cosines[:, :2], (apart * cosines[:, 2])[:, None] * PARAMETERS.foreign_stand_in
    )


def _products(matrix: csr_array, a: Indices, b: Indices) -> Floats:
    """Row ``a[i]`` times row ``b[i]``, with ``b`` ascending, at the cost of the first row alone.

    The rows ``b`` are laid out densely, a few at a time, for the words of their partners to be looked up in.
    """
    width = matrix.shape[1]
    step = max(_CELLS // width, 1)
    laid, place = np.unique(b, return_inverse=True)
    left, right = matrix[a], matrix[laid]
    read, written = (
        np.repeat(rows % step * width, np.diff(side.indptr)) + side.indices
        for side, rows in ((left, place), (right, np.arange(len(laid))))
    )
    firsts = np.append(np.arange(0, len(laid), step), len(laid))
    reads, writes = left.indptr[np.searchsorted(place, firsts)].tolist(), right.indptr[firsts].tolist()
    dense = np.zeros(step * width, np.float32)
    for block in range(len(firsts) - 1):
        entries, wanted = slice(*writes[block : block + 2]), slice(*reads[block : block + 2])
        dense[written[entries]] = right.data[entries]
        left.data[wanted] *= dense[read[wanted]]
        dense[written[entries]] = 0
    return _row_sums(left, left.data)


def _idf(counts: Indices, documents: int) -> Floats:
    return np.asarray(
        np.log((documents + PARAMETERS.idf_smoothing) / (counts.clip(max=documents) + 1)), np.float32
    )


def _bounds(sizes: Indices) -> Indices:
    return np.asarray(np.r_[0, np.cumsum(sizes, dtype=np.int64)], np.int32)


def _rows(lists: RaggedArray, weights: Floats, width: int) -> csr_array:
    shape = (len(lists.sizes), width)
    return unit(csr_array((weights, lists.items.astype(np.int32), _bounds(lists.sizes)), shape))


def _row_sums(matrix: csr_array, values: Floats) -> Floats:
    sums, filled = np.zeros(matrix.shape[0], np.float32), np.flatnonzero(np.diff(matrix.indptr))
    sums[filled] = np.add.reduceat(values, matrix.indptr[filled])
    return sums


def unit(matrix: csr_array) -> csr_array:
    lengths = np.sqrt(_row_sums(matrix, matrix.data**2))
    matrix.data /= np.repeat(np.maximum(lengths, 1e-9), np.diff(matrix.indptr))
    return matrix
