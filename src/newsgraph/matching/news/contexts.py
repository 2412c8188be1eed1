"""What surrounds a chain, as TF-IDF vectors: the words beside it, the topic, and the others who are named."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csr_array

from newsgraph.matching.news.corpus import Corpus
from newsgraph.matching.news.references import Numbers
from newsgraph.store.readings import hash_words

Floats = NDArray[np.float32]

SAMPLE = 60
"""A group's vector is taken from at most this many of its chains, spread evenly over them."""
_WORDS = 2**16
_BATCH = 5_000


class Vectors(NamedTuple):
    """Unit rows, one for each chain or group of chains."""

    words: csr_array
    topic: csr_array
    company: csr_array

    def joined(self, weights: Sequence[float] = (1 / 3,) * 3) -> csr_array:
        """All three side by side, so that a product of two rows is the weighted mean of their cosines."""
        parts = [matrix * np.float32(weight**0.5) for matrix, weight in zip(self, weights, strict=True)]
        return csr_array(sparse.hstack(parts, format="csr"))


class Groups:
    """Which chains each of ``n`` groups has, given each chain's group or -1."""

    def __init__(self, labels: Numbers, n: int) -> None:
        self._chains = np.argsort(labels, kind="stable")
        self._starts = np.searchsorted(labels[self._chains], np.arange(n + 1))

    def sample(self, wanted: Numbers) -> tuple[Numbers, Numbers]:
        """Up to :data:`SAMPLE` chains of each group, end to end, and the bounds between the groups."""
        sizes = self._starts[wanted + 1] - self._starts[wanted]
        taken = np.minimum(sizes, SAMPLE)
        bounds = np.concatenate([[0], np.cumsum(taken)])
        group = np.repeat(np.arange(len(wanted)), taken)
        within = (np.arange(bounds[-1]) - bounds[group]) * sizes[group] // taken[group]
        return self._chains[self._starts[wanted][group] + within], bounds


class Contexts:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._article = corpus.chains["article"].to_numpy()
        articles = len(corpus.articles)
        self._names, self._company = np.unique(corpus.company["name"].to_numpy(), return_inverse=True)
        self._company_size = np.bincount(corpus.company["article"].to_numpy(), minlength=articles)
        self._company_start = np.cumsum(self._company_size) - self._company_size
        described = int((corpus.chains["context_size"] > 0).sum())
        self._word_weights = _rarity(corpus.contexts, _WORDS, described)
        self._topic_weights = _rarity(corpus.topics, _WORDS, articles)
        self._company_weights = _rarity(self._company, len(self._names) + 1, articles)

    def of_chains(self, rows: Numbers) -> Vectors:
        corpus, article = self._corpus, self._article[rows]
        chains = corpus.chains.select("context_start", "context_size", "name")[rows]
        topics = corpus.articles.select("topic_start", "topic_size")[article]
        company = _gather(
            self._company, self._company_start[article], self._company_size[article], self._company_weights
        )
        own = np.repeat(chains["name"].to_numpy(), np.diff(company.indptr))
        company.data[self._names[company.indices] == own] = 0
        return Vectors(
            _unit(
                _gather(corpus.contexts, chains[:, 0].to_numpy(), chains[:, 1].to_numpy(), self._word_weights)
            ),
            _unit(
                _gather(corpus.topics, topics[:, 0].to_numpy(), topics[:, 1].to_numpy(), self._topic_weights)
            ),
            _unit(company),
        )

    def of_groups(self, groups: Groups, wanted: Numbers) -> Vectors:
        """A row for each of the ``wanted`` groups, in that order."""
        parts = []
        for start in range(0, max(len(wanted), 1), _BATCH):
            chains, bounds = groups.sample(wanted[start : start + _BATCH])
            ones = (
                np.ones(len(chains), np.float32),
                np.arange(len(chains), dtype=np.int32),
                bounds.astype(np.int32),
            )
            summing = csr_array(ones, (len(bounds) - 1, len(chains)))
            parts.append([_unit(summing @ vectors) for vectors in self.of_chains(chains)])
        return Vectors(*(sparse.vstack(part, format="csr") for part in zip(*parts, strict=True)))


def without_words(joined: csr_array, text: str) -> csr_array:
    """Strike words from the topics of joined vectors: that namesakes share their name shows nothing."""
    joined.data[np.isin(joined.indices - _WORDS, hash_words(text.encode().split()))] = 0
    return joined


def cosines(left: csr_array, a: Numbers, right: csr_array, b: Numbers) -> Floats:
    """The product of row ``a[i]`` of ``left`` with row ``b[i]`` of ``right``, for every i."""
    left.sum_duplicates()  # sorted rows multiply several times faster
    right.sum_duplicates()
    products = np.empty(len(a), np.float32)
    for start in range(0, len(a), _BATCH):
        batch = slice(start, start + _BATCH)
        products[batch] = left[a[batch]].multiply(right[b[batch]]).sum(axis=1)
    return products


def _rarity(items: NDArray[np.integer], width: int, documents: int) -> Floats:
    counts = np.zeros(width)
    for start in range(0, len(items), 2**24):  # bincount widens what it is given to 64 bits
        counts += np.bincount(items[start : start + 2**24], minlength=width)
    return np.asarray(np.log((max(documents, counts.max()) + 10) / (counts + 1)), np.float32)


def _gather(items: NDArray[np.integer], starts: Numbers, sizes: Numbers, weights: Floats) -> csr_array:
    bounds = np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])
    columns = items[np.repeat(starts - bounds[:-1], sizes) + np.arange(bounds[-1])].astype(np.int32)
    return csr_array((weights[columns], columns, bounds.astype(np.int32)), (len(sizes), len(weights)))


def _unit(matrix: csr_array) -> csr_array:
    sizes = np.diff(matrix.indptr)
    rows = np.repeat(np.arange(len(sizes)), sizes)
    lengths = np.sqrt(np.bincount(rows, matrix.data**2, len(sizes)))
    matrix.data /= np.maximum(lengths, 1e-9).astype(np.float32)[rows]
    return matrix
