"""Which pairs occur together more often than chance would have them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal

import msgspec
import numpy as np
import polars as pl
import scipy
from numpy.typing import ArrayLike, NDArray

from newsgraph.arrays import Floats
from newsgraph.graph.counts import frequencies, tally_pairs
from newsgraph.graph.null_model import Margins, NullModel

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Test = Literal["degrees", "chi2", "g", "fisher"]

SMALLEST_P = 1e-307
"""Anything less is given as 0, because some readers, igraph among them, refuse a subnormal number."""


class EdgeFilter(msgspec.Struct, frozen=True, kw_only=True):
    """What a pair must pass to be an edge."""

    min_count: Annotated[int, msgspec.Meta(ge=1, lt=2**31)] = 5
    """The floor: the fewest units that must hold both."""
    test: Test = "degrees"
    """``degrees`` asks for chi-square and then for the test of :mod:`newsgraph.graph.null_model` as well."""
    correction: Literal["bonferroni", "fdr", "none"] = "bonferroni"
    alpha: Annotated[float, msgspec.Meta(gt=0, le=1)] = 0.01
    count: Literal["stories", "articles", "outlets"] = "stories"
    """The unit; see :func:`newsgraph.graph.counts.article_units`."""
    max_names: Annotated[int, msgspec.Meta(ge=2, lt=2**31)] = 100
    """A unit with more names is a list: it counts for each name, but makes no pairs."""


@dataclass(frozen=True)
class Edges:
    """The significant pairs, and how many pairs there were at each stage."""

    table: pl.DataFrame
    """``source < target`` (column numbers), ``count, expected, chi2, p_value, npmi``."""
    pairs: int
    """The pairs that share a unit."""
    past_floor: int
    tests: int
    """The paper's g: all pairs of the items that are in some pair past the floor."""
    margins: Margins


def significant_edges(matrix: csr_array, edge_filter: EdgeFilter) -> Edges:
    """Count the pairs of an incidence matrix and keep those that pass the floor and the test.

    Every row is a unit, so the rows in which nobody is named belong in the matrix too.
    """
    (source, target, count), pairs = tally_pairs(matrix, edge_filter.min_count, edge_filter.max_names)
    frequency = frequencies(matrix)
    left = np.zeros(len(frequency), bool)
    left[source] = left[target] = True
    items = int(left.sum())
    tests = items * (items - 1) // 2
    margins = Margins.of(matrix)
    a, b = frequency[source], frequency[target]
    judged = judge_pairs(count, a, b, matrix.shape[0], tests, edge_filter, margins, every_p=False)
    table = pl.DataFrame({"source": source, "target": target}).cast(pl.Int64).hstack(judged)
    return Edges(table.filter("significant").drop("significant"), pairs, len(count), tests, margins)


def judge_pairs(
    count: ArrayLike,
    frequency_a: ArrayLike,
    frequency_b: ArrayLike,
    units: int,
    tests: int,
    edge_filter: EdgeFilter,
    margins: Margins,
    *,
    every_p: bool = True,
) -> pl.DataFrame:
    """``count, expected, chi2, p_value, npmi, significant`` for each pair, in the order given.

    A pair is significant if it reaches the floor, occurs more often than expected, and has a p-value
    within the level corrected for ``tests`` comparisons. The false discovery rate ranks the pairs given
    and takes all others to have failed, so judging only some of a graph's pairs errs on the strict side.

    Under ``degrees`` a pair must pass two tests, and its p-value is the larger of theirs. Without
    ``every_p``, the second is spared for the pairs that fail the first.
    """
    both, a, b = (np.asarray(values, np.float64) for values in (count, frequency_a, frequency_b))
    expected = a * b / max(units, 1)
    chi2 = chi_square(both, a, b, units)
    if edge_filter.test == "fisher":
        p_value = fisher_p(both, a, b, units)
    else:
        p_value = chi_square_p(g_statistic(both, a, b, units) if edge_filter.test == "g" else chi2)
    eligible = (both >= edge_filter.min_count) & (both > expected)
    passed = _within_level(p_value, eligible, tests, edge_filter)
    if edge_filter.test == "degrees":
        null = NullModel(margins, edge_filter.max_names)
        asked, null_p = passed | every_p, np.zeros(len(both))
        null_p[asked] = null.p_values(both[asked], a[asked], b[asked])
        null_tests = null.tests(edge_filter.min_count, edge_filter.alpha)
        passed = _within_level(null_p, passed, null_tests, edge_filter)
        p_value = np.maximum(p_value, null_p)
    return pl.DataFrame(
        {
            "count": both.astype(np.int64),
            "expected": expected,
            "chi2": chi2,
            "p_value": _flushed(p_value),
            "npmi": npmi(both, expected, units),
            "significant": passed,
        }
    )


def _within_level(
    p_value: Floats, eligible: NDArray[np.bool_], tests: int, edge_filter: EdgeFilter
) -> NDArray[np.bool_]:
    level = corrected_level(p_value[eligible], tests, edge_filter.correction, edge_filter.alpha)
    return eligible & (p_value <= level)


def corrected_level(p_values: Floats, tests: int, correction: str, alpha: float) -> float:
    """The largest p-value that passes, where ``p_values`` are the smallest of ``tests`` comparisons.

    Bonferroni's level is ``alpha / tests``. Benjamini and Hochberg's, for the false discovery rate, is
    ``k * alpha / tests`` for the largest ``k`` such that ``k`` p-values are within it.
    """
    if correction == "none":
        return alpha
    step = alpha / max(tests, len(p_values), 1)
    if correction == "bonferroni":
        return step
    levels = step * np.arange(1, len(p_values) + 1)
    return float(levels[np.sort(p_values) <= levels].max(initial=step))


def chi_square(both: Floats, a: Floats, b: Floats, units: float) -> Floats:
    """Pearson's statistic for a two-by-two table, without Yates's correction; 0 if a margin is empty."""
    margins = a * b * (units - a) * (units - b)
    return _ratio(units * (both * units - a * b) ** 2, margins)


def g_statistic(both: Floats, a: Floats, b: Floats, units: float) -> Floats:
    """The log-likelihood ratio, ``2 * sum(O * ln(O / E))`` over the table's four cells.

    Unlike chi-square it is not inflated by a tiny expected count, which most pairs of names have.
    """
    total = np.zeros(len(both))
    for cell, row, column in (
        (both, a, b),
        (a - both, a, units - b),
        (b - both, units - a, b),
        (np.maximum(units - a - b + both, 0), units - a, units - b),
    ):
        total += scipy.special.xlogy(cell, _ratio(cell * units, row * column, otherwise=1))
    return np.maximum(2 * total, 0)


def chi_square_p(statistic: Floats) -> Floats:
    """The upper tail of the chi-square distribution with one degree of freedom."""
    return _flushed(scipy.special.erfc(np.sqrt(statistic / 2)))


def fisher_p(both: Floats, a: Floats, b: Floats, units: float) -> Floats:
    """Fisher's exact test, one-sided: the chance of ``both`` or more shared units, given the margins."""
    # Summing away from the mean takes a few terms; below it, the other tail is the short one.
    above = both * units > a * b
    tail = _hypergeometric_tail(np.where(above, both, a - both + 1), a, np.where(above, b, units - b), units)
    return np.clip(np.where(above, tail, 1 - tail), 0, 1)


def npmi(both: Floats, expected: Floats, units: float) -> Floats:
    """Normalised pointwise mutual information, ``ln(count / expected) / ln(units / count)``.

    It is 1 for names that occur only together, 0 for independent ones and -1 for those that never meet.
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        score = _ratio(np.log(both / expected), np.log(units / both), otherwise=1)
    return np.where(both > 0, np.clip(score, -1, 1), -1)


def _hypergeometric_tail(start: Floats, a: Floats, b: Floats, units: float) -> Floats:
    tail = np.zeros(len(start))
    live = np.flatnonzero(start <= np.minimum(a, b))
    k, a, b = start[live], a[live], b[live]
    term = np.exp(_log_choose(a, k) + _log_choose(units - a, b - k) - _log_choose(np.float64(units), b))
    while len(live):
        tail[live] += term
        term = term * (a - k) * (b - k) / ((k + 1) * (units - a - b + k + 1))
        matters = term > tail[live] * 1e-16
        live, k, a, b, term = live[matters], k[matters] + 1, a[matters], b[matters], term[matters]
    return tail


def _log_choose(n: Floats | np.float64, k: Floats) -> Floats:
    gammaln = scipy.special.gammaln
    return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))


def _flushed(p_value: Floats) -> Floats:
    return np.where(p_value < SMALLEST_P, 0, p_value)


def _ratio(above: Floats, below: Floats, otherwise: float = 0) -> Floats:
    return np.divide(above, below, out=np.full(len(above), otherwise, np.float64), where=below > 0)
