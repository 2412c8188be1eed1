"""From the evidence on a pair of references to the probability that they are one."""

from __future__ import annotations

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsgraph.matching.news.constraints import Constraints
from newsgraph.matching.news.references import References


def probabilities(
    pairs: pl.DataFrame, references: References, ruled: Constraints | None
) -> NDArray[np.float64]:
    odds = (
        pl.col("context") * 30
        + pl.col("weakest") * 0.3
        + pl.col("shared_rarity") * 0.3
        - 4
        - 3 * pl.col("side_by_side")
    ).exp()
    return pairs.select(odds / (1 + odds)).to_series().to_numpy()
