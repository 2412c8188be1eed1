"""How many units two names share by chance, if every unit and every name keeps its count.

This is the fixed degree sequence model. Units of one size are alike under it, so a pair is a two-by-two
table for each size, and the test is Fisher's with the units weighted: the chance of so many shared units
given both names' totals. The weights are those of the bipartite configuration model, and the tail is
Skovgaard's double saddlepoint approximation.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import polars as pl
import scipy
from numpy.typing import ArrayLike

from newsgraph.arrays import Floats
from newsgraph.graph.counts import frequencies

if TYPE_CHECKING:
    from scipy.sparse import csr_array


_WIDTH = 1.4
"""Sizes within this factor of each other are taken together."""
_FINE = 20
"""In counting the tests, the logarithm of a frequency is rounded up to one part in so many."""
_BATCH = 2_000
_STEPS = 60


@dataclass(frozen=True)
class Margins:
    """All that the model needs of a unit-by-item matrix: how many units and items have each degree."""

    table: pl.DataFrame
    """``degree, units, items``, by rising degree from 1."""

    @classmethod
    def of(cls, matrix: csr_array) -> Margins:
        return cls.tally(np.diff(matrix.indptr), frequencies(matrix))

    @classmethod
    def tally(cls, unit_sizes: ArrayLike, item_frequencies: ArrayLike) -> Margins:
        degrees = [np.asarray(each, np.int64) for each in (unit_sizes, item_frequencies)]
        length = max(each.max(initial=0) for each in degrees) + 1
        units, items = (np.bincount(each, minlength=length) for each in degrees)
        return cls._tidy(pl.DataFrame({"degree": np.arange(length), "units": units, "items": items}))

    def replace(self, old: Margins, new: Margins) -> Margins:
        """These margins after some of the units and items have gone from ``old`` to ``new``."""
        gone = old.table.with_columns(-pl.col("units", "items"))
        summed = pl.concat([self.table, gone, new.table]).group_by("degree").sum()
        return self._tidy(summed.with_columns(pl.col("units", "items").clip(0)))

    def histogram(self, side: str) -> tuple[Floats, Floats]:
        """The degrees that some ``"units"`` or ``"items"`` have, and how many have each."""
        degree, number = self.table.filter(pl.col(side) > 0).select("degree", side).cast(pl.Float64)
        return degree.to_numpy(), number.to_numpy()

    @classmethod
    def _tidy(cls, table: pl.DataFrame) -> Margins:
        return cls(table.filter(pl.col("degree") > 0, pl.col("units") + pl.col("items") > 0).sort("degree"))


class _Fit(NamedTuple):
    parameters: Floats
    likelihood: Floats
    information: Floats
    """The determinant of the Hessian."""


class NullModel:
    """A unit of weight *w* names neither, one or both of a pair in the ratio 1 : *xw* : *yw* : *xyw²r*.

    *r* is (size - 1) / size, since one name leaves a place fewer for the other. Fixing the two names'
    totals removes *x* and *y*.
    """

    def __init__(self, margins: Margins, max_names: int) -> None:
        self._items = margins.histogram("items")
        size, units = margins.histogram("units")
        weight = _unit_weights(size, units, *self._items)
        is_list = size > max_names
        _, group = np.unique(np.floor(np.log(size) / np.log(_WIDTH)) * 2 + is_list, return_inverse=True)
        self._units = np.bincount(group, units).astype(np.float64)
        self._one, self._both, self._pairing = (
            np.bincount(group, units * values) / self._units
            for values in (weight, weight**2 * (size - 1) / size, ~is_list)
        )

    def p_values(self, both: Floats, a: Floats, b: Floats) -> Floats:
        """The chance that names in ``a`` and ``b`` units share ``both`` or more."""
        p_value = np.ones(len(both))
        # A name that is in every unit shares all of the other's, whatever happens.
        open_ = np.flatnonzero((both > 0) & (np.maximum(a, b) < self._units.sum()))
        for start in range(0, len(open_), _BATCH):
            some = open_[start : start + _BATCH]
            p_value[some] = self._tail(both[some], np.minimum(a, b)[some], np.maximum(a, b)[some])
        return p_value

    def tests(self, min_count: int, alpha: float) -> int:
        """The number of tests to correct for. It rests on the margins alone, not on which pairs met.

        After Tarone, a pair that is less likely to reach the floor than the corrected level counts for
        only that share of a test. Its chance is at most mean ^ floor / floor!.
        """
        frequency, items = self._items
        able = frequency >= min_count
        if not able.any() or not len(self._units):
            return 0
        steps, group = np.unique(np.ceil(np.log(frequency[able]) * _FINE), return_inverse=True)
        items = np.bincount(group, items[able]).astype(np.float64)
        pairs = (np.outer(items, items) - np.diag(items)) / 2
        rate = (self._units * self._pairing) @ self._both / (self._units @ self._one) ** 2
        log_mean = np.add.outer(steps, steps) / _FINE + np.log(max(float(rate), 1e-300))
        chance = np.exp(np.minimum(min_count * log_mean - scipy.special.gammaln(min_count + 1), 0))
        tests = pairs.sum()
        for _ in range(10):  # each round's answer is a valid bound, and tighter than the last
            tests = (pairs * np.minimum(chance * tests / alpha, 1)).sum()
        return int(np.ceil(tests))

    def _tail(self, both: Floats, a: Floats, b: Floats) -> Floats:
        total = self._units.sum()
        k = np.minimum(both, a) - 0.5  # the continuity correction
        scale = np.log(self._units @ self._one / total)
        alone = np.log([a / (total - a), b / (total - b)]) - scale
        null = self._fit(np.array([*alone, 0 * k]), np.array([a, b, k]), tied=False)
        neither = np.maximum(total - a - b + k, 0.5)
        start = np.log([(a - k) / neither, (b - k) / neither, k * neither / ((a - k) * (b - k))])
        start[:2] -= scale
        tied = self._fit(start, np.array([a, b, k]), tied=True)
        tie = tied.parameters[2]
        root = np.sign(tie) * np.sqrt(2 * np.maximum(tied.likelihood - null.likelihood, 0))
        with np.errstate(all="ignore"):
            wald = 2 * np.sinh(tie / 2) * np.sqrt(tied.information / null.information)
            adjusted = root + np.log(wald / root) / root
        # The adjustment is 0 / 0 at the mean, and has no meaning where the margins leave no choice.
        usable = np.isfinite(adjusted) & (np.abs(root) > 0.1) & (np.abs(adjusted - root) < 2)
        return np.asarray(scipy.special.ndtr(-np.where(usable, adjusted, root)))

    def _fit(self, parameters: Floats, observed: Floats, *, tied: bool) -> _Fit:
        """Maximum likelihood by Newton's method, for ln *x*, ln *y* and, if ``tied``, a log odds ratio."""
        likelihood, information = np.zeros((2, observed.shape[1]))
        live = np.arange(observed.shape[1])
        units, pairing = self._units, self._units * self._pairing
        for _ in range(_STEPS):
            x, y, odds = np.exp(parameters[:, live])
            first, second = np.outer(self._one, x), np.outer(self._one, y)
            both = np.outer(self._both * self._pairing, x * y * odds)
            if not self._pairing.all():
                both += np.outer(self._both * (1 - self._pairing), x * y)
            whole = 1 + first + second + both
            both /= whole
            first, second = first / whole + both, second / whole + both
            means = np.array([units @ first, units @ second, pairing @ both])
            xx, yy = means[0] - units @ first**2 + 1e-9, means[1] - units @ second**2 + 1e-9
            xy = units @ (both - first * second)
            xt, yt, tt = 0.0, 0.0, 1.0
            gx, gy, gt = observed[:, live] - means
            if tied:
                xt, yt = means[2] - pairing @ (both * first), means[2] - pairing @ (both * second)
                tt = means[2] - pairing @ both**2 + 1e-9
            # The equations are solved by elimination, which is far quicker than a LAPACK call for each pair.
            minor = xx * yy - xy**2
            via_x, via_y = (yy * xt - xy * yt) / minor, (xx * yt - xy * xt) / minor
            rest = tt - xt * via_x - yt * via_y
            dt = tied * (gt - gx * via_x - gy * via_y) / rest
            dx, dy = (yy * gx - xy * gy) / minor - via_x * dt, (xx * gy - xy * gx) / minor - via_y * dt
            gain = (gx * dx + gy * dy + gt * dt) / 2
            fitted = (parameters[:, live] * observed[:, live]).sum(axis=0) - units @ np.log(whole)
            likelihood[live], information[live] = fitted + np.minimum(gain, 1), minor * rest
            step = np.array([dx, dy, dt])
            length = np.abs(step).max(axis=0) + 1e-12
            parameters[:, live] = np.clip(parameters[:, live] + step * np.log1p(length) / length, -60, 60)
            live = live[gain > 1e-4]
            if not len(live):
                break
        return _Fit(parameters, likelihood, information)


def _unit_weights(size: Floats, units: Floats, frequency: Floats, items: Floats) -> Floats:
    """The *w* for which odds of *xw* give each unit and item its degree on average.

    Where names are many and rare it is in proportion to the size.
    """
    weight: Floats = size / max(float(size @ units), 1.0)
    if not len(size) or not len(frequency):
        return weight
    x = frequency
    for _ in range(200):
        x = frequency / ((units * weight) @ (1 / (1 + np.outer(weight, x))))
        before = weight
        weight = size / ((1 / (1 + np.outer(weight, x))) @ (items * x))
        if np.ptp(np.log(weight / before)) < 1e-5:
            break
    return weight
