"""From scored pairs to clusters, without letting one false pair fuse two of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

Labels = NDArray[np.int64]
Pairs = Iterable[tuple[int, int]]

TOLLED = 6
"""The members of a cluster that a toll is paid for. Few of a larger one's pairs are ever scored."""
_TOLL_FREE = 0.99


def agglomerate(
    n: int,
    a: ArrayLike,
    b: ArrayLike,
    probability: ArrayLike,
    *,
    threshold: float,
    support: float | None = None,
    conflict: Callable[[int, int], bool] | None = None,
    must: Pairs = (),
    cannot: Pairs = (),
    later: ArrayLike | None = None,
    weights: ArrayLike = 1.0,
    toll: float = 0.0,
) -> Labels:
    """Cluster ``n`` items, best pair first, and label each with the lowest member of its cluster.

    Args:
        n: How many items there are; ``a`` and ``b`` count them from 0.
        a, b, probability: The scored pairs, each given once. Pass the low scores too: they are what stops
            a chain. A pair that is absent counts neither for nor against.
        threshold: The probability at which a pair proposes to join its two clusters.
        support: The mean that all scored pairs between the two clusters must reach for that to happen;
            by default one half, or the threshold if that is lower.
        conflict: Whether two items cannot be one. It is asked of every pair of members across two clusters.
        must: Pairs that are joined first, whatever their scores and conflicts.
        cannot: Pairs that are never joined. One outranks a chain of ``must`` pairs that contradicts it.
        later: Pairs wait until those with a lower value have had their turn, and so lose any ``conflict``.
        weights: What each pair counts for in the mean of ``support``.
        toll: How far the scores must add up above ``support`` for each further pair of members, scored or
            not, so that one vague item does not tie two clusters together. Nearly certain pairs pay none.
    """
    left, right = np.asarray(a, np.int64), np.asarray(b, np.int64)
    scores = np.asarray(probability, np.float64)
    support = min(threshold, 0.5) if support is None else support
    joined, parted = _columns(must), _columns(cannot)
    start = np.arange(n)
    if conflict is None:
        against = np.hstack([np.array([left, right])[:, scores < support], parted])
        start = _undisputed(n, left, right, scores, threshold, joined, against, _TOLL_FREE if toll else 0)
    proposed = np.flatnonzero((scores >= threshold) & (start[left] != start[right]))
    low, high = np.minimum(left[proposed], right[proposed]), np.maximum(left[proposed], right[proposed])
    waiting = [] if later is None else [np.asarray(later)[proposed]]
    proposed = proposed[np.lexsort((high, low, -scores[proposed], *waiting))]
    left, right, joined, parted = start[left], start[right], start[joined], start[parted]

    reach = components(n, np.r_[left[proposed], joined[0]], np.r_[right[proposed], joined[1]])
    relevant = (left != right) & (reach[left] == reach[right])
    pairs, position = np.unique(
        np.minimum(left, right)[relevant] * n + np.maximum(left, right)[relevant], return_inverse=True
    )
    surplus = np.bincount(position, ((scores - support) * np.asarray(weights))[relevant])
    scored = zip((pairs // n).tolist(), (pairs % n).tolist(), surplus.tolist(), strict=True)

    clusters = _Clusters(n, scored, parted.T.tolist(), toll, np.bincount(start, minlength=n).tolist())
    for i, j in joined.T.tolist():
        clusters.force(i, j)
    for i, j in zip(left[proposed].tolist(), right[proposed].tolist(), strict=True):
        clusters.propose(i, j, conflict)
    return _lowest(np.array(clusters.of, np.int64)[start])


def _undisputed(
    n: int,
    a: Labels,
    b: Labels,
    scores: NDArray[np.float64],
    threshold: float,
    joined: Labels,
    against: Labels,
    floor: float,
) -> Labels:
    """The merges that are sure to happen, made in bulk.

    If the pairs above some score connect a group with no objection inside it, best-first joins that group
    before it considers anything else about it.
    """
    start, reached, ceiling = np.arange(n), components(n, *joined), np.inf
    for cut in np.unique(np.maximum(max(threshold, floor), [1 - 1e-6, 0.9999, 0.999, 0.99, 0.9, 0]))[::-1]:
        step = (scores >= cut) & (scores < ceiling)
        reached, ceiling = components(n, reached[a[step]], reached[b[step]])[reached], cut
        ends = reached[against]
        disputed = np.zeros(n, bool)
        disputed[ends[0, ends[0] == ends[1]]] = True
        start = np.where(disputed[reached], start, reached)
    return start


def components(n: int, a: NDArray[np.integer], b: NDArray[np.integer]) -> Labels:
    """Connected components, each labelled with its lowest member. SciPy's take two to four times as long."""
    labels = np.arange(n)
    while len(a):
        np.minimum.at(labels, np.maximum(a, b), np.minimum(a, b))
        while not np.array_equal(labels, jumped := labels[labels]):
            labels = jumped
        a, b = labels[a], labels[b]
        a, b = a[a != b], b[a != b]
    return labels


class _Clusters:
    """Clusters, and for each two of them how far their scored pairs add up above the support."""

    def __init__(
        self,
        n: int,
        scored: Iterable[tuple[int, int, float]],
        parted: list[list[int]],
        toll: float,
        sizes: list[int],
    ) -> None:
        self._toll, self._sizes = toll, sizes
        self.of = list(range(n))
        self._members: dict[int, list[int]] = {}
        self._surplus: defaultdict[int, dict[int, float]] = defaultdict(dict)
        self._conflicting: set[tuple[int, int]] = set()
        for i, j, surplus in scored:
            self._surplus[i][j] = self._surplus[j][i] = surplus
        for i, j in parted:
            self._surplus[i][j] = self._surplus[j][i] = -np.inf

    def force(self, i: int, j: int) -> None:
        x, y = self.of[i], self.of[j]
        if x != y and self._surplus[x].get(y) != -np.inf:
            self._merge(x, y)

    def propose(self, i: int, j: int, conflict: Callable[[int, int], bool] | None) -> None:
        x, y = self.of[i], self.of[j]
        if x == y or self._surplus[x][y] < -1e-9 or (x, y) in self._conflicting:
            return
        if self._toll:
            pairs = min(self._sizes[x], TOLLED) * min(self._sizes[y], TOLLED)
            if self._surplus[x][y] < self._toll * (pairs - 1):
                return
        if conflict and any(
            conflict(p, q) for p in self._members.get(x, [x]) for q in self._members.get(y, [y])
        ):
            self._conflicting.add((x, y))
        else:
            self._merge(x, y)

    def _merge(self, x: int, y: int) -> None:
        kept, moved = self._members.pop(x, [x]), self._members.pop(y, [y])
        if len(kept) < len(moved):
            x, y, kept, moved = y, x, moved, kept
        for item in moved:
            self.of[item] = x
        kept += moved
        self._sizes[x] += self._sizes[y]
        self._members[x] = kept
        mine = self._surplus[x]
        for other, surplus in self._surplus.pop(y, {}).items():
            theirs = self._surplus[other]
            theirs.pop(y, None)
            if other != x:
                mine[other] = theirs[x] = mine.get(other, 0.0) + surplus


def _columns(pairs: Pairs) -> NDArray[np.int64]:
    return np.array([pair for pair in pairs if pair[0] != pair[1]], np.int64).reshape(-1, 2).T


def _lowest(labels: Labels) -> Labels:
    lowest = np.full(len(labels), len(labels))
    np.minimum.at(lowest, labels, np.arange(len(labels)))
    return lowest[labels]
