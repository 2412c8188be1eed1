"""From scored pairs to clusters, without letting one false pair fuse two of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

Labels = NDArray[np.int64]
Pairs = Iterable[tuple[int, int]]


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
    """
    left, right = np.asarray(a, np.int64), np.asarray(b, np.int64)
    scores = np.asarray(probability, np.float64)
    support = min(threshold, 0.5) if support is None else support
    joined, parted = _columns(must), _columns(cannot)
    proposed = scores >= threshold
    labels = components(n, np.r_[left[proposed], joined[0]], np.r_[right[proposed], joined[1]])

    # Most components hold nothing that could stop a merge, and are finished as they stand.
    inside = labels[left] == labels[right]
    contested = np.full(n, conflict is not None)
    contested[labels[left[inside & (scores < support)]]] = True
    contested[labels[parted[0]]] = True
    order = np.flatnonzero(inside & contested[labels[left]])
    low, high = np.minimum(left[order], right[order]), np.maximum(left[order], right[order])
    order = order[np.lexsort((high, low, -scores[order]))]
    scored = list(zip(left[order].tolist(), right[order].tolist(), scores[order].tolist(), strict=True))

    clusters = _Clusters(n, scored, parted.T.tolist(), support)
    for i, j in joined.T.tolist():
        clusters.force(i, j)
    for i, j, _ in scored[: int(proposed[order].sum())]:
        clusters.propose(i, j, conflict)
    return np.where(contested[labels], _lowest(np.array(clusters.of, np.int64)), labels)


def components(n: int, a: NDArray[np.integer], b: NDArray[np.integer]) -> Labels:
    """Connected components, each labelled with its lowest member."""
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
        self, n: int, scored: list[tuple[int, int, float]], parted: list[list[int]], support: float
    ) -> None:
        self.of = list(range(n))
        self._members: dict[int, list[int]] = {}
        self._surplus: defaultdict[int, dict[int, float]] = defaultdict(dict)
        self._conflicting: set[tuple[int, int]] = set()
        for i, j, score in scored:
            self._surplus[i][j] = self._surplus[j][i] = score - support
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
