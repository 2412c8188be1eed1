"""Everything that speaks for or against two references being one: their names, rarity and contexts."""

from __future__ import annotations

from functools import cached_property
from math import log10
from typing import Any

import numpy as np
import polars as pl

from newsgraph import names
from newsgraph.graph.significance import EdgeFilter
from newsgraph.matching.compare import name_probabilities
from newsgraph.matching.news.contexts import Contexts, Groups, cosines
from newsgraph.matching.news.network import STRING_MEASURES, Network
from newsgraph.matching.news.rarity import Rarity
from newsgraph.matching.news.references import Numbers, References
from newsgraph.model import TYPES
from newsgraph.names.words import INITIAL

ESTABLISHED = 10
"""A form of a name that is in this many articles is how somebody is known, not a passing abbreviation."""
_DAYS_COMPARED = 20
_BATCH = 50_000


class Evidence:
    def __init__(
        self, references: References, contexts: Contexts, rarity: Rarity, edge_filter: EdgeFilter
    ) -> None:
        self.references = references
        self.contexts = contexts
        self.rarity = rarity
        self._groups = Groups(references.of, len(references))
        table = references.table
        self._sizes = table["articles"].to_numpy()
        self._texts: list[str] = table["text"].to_list()
        self._types = [TYPES[kind] for kind in table["type"]]
        self._folded: list[str] = table["folded"].to_list()
        self._titled, self._gender = _genders(references)
        self.network = Network(references.corpus, table["folded"], _full_forms(references), edge_filter)

    def conflict(self, a: int, b: int) -> str | None:
        """Why two references cannot be one, whatever their contexts."""
        return self._conflict(a, b, self._compare(a, b))

    def weigh(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """The features of those pairs ``a < b`` that do not conflict, after their own columns."""
        return pl.concat(self._weigh(batch) for batch in list(pairs.iter_slices(_BATCH)) or [pairs])

    def _weigh(self, pairs: pl.DataFrame) -> pl.DataFrame:
        agreements = [(a, b, self._compare(a, b)) for a, b in pairs.select("a", "b").iter_rows()]
        possible = [not self._conflict(*each) for each in agreements]
        pairs = pairs.filter(pl.Series(possible, dtype=pl.Boolean))
        a, b = pairs["a"].to_numpy(), pairs["b"].to_numpy()
        parts = [agreement.features for (_, _, agreement), ok in zip(agreements, possible, strict=True) if ok]
        columns: dict[str, Any] = dict(
            zip(names.FEATURES, np.array(parts, np.float64).reshape(-1, len(names.FEATURES)).T, strict=True)
        )
        columns |= {name: self.network.measure(name, a, b) for name in (*STRING_MEASURES, "jaccard", "adar")}

        sizes = self._sizes
        rarer, commoner = np.where(sizes[a] <= sizes[b], [a, b], [b, a])
        rarities = np.array([self._rarities(*pair) for pair in zip(rarer, commoner, strict=True)]).reshape(
            -1, 3
        )
        chained = self.network.times_chained(a, b)
        articles = self.references.in_articles
        columns |= {
            "names_alone": self._names_alone(a, b),
            "rarer_articles": sizes[rarer],
            "commoner_articles": sizes[commoner],
            "chained": chained,
            "side_by_side": cosines(articles, a, articles, b) / sizes[rarer],
            "shared_rarity": rarities[:, 0],
            "rarer_word_use": rarities[:, 1],
            "commoner_word_use": rarities[:, 2],
            "gender": self._gender[a] * self._gender[b],
            "days_apart": self._days_apart(rarer, commoner),
        }
        wanted, rows = np.unique(np.concatenate([a, b]), return_inverse=True)
        vectors = self.contexts.of_groups(self._groups, wanted)
        for name, matrix in vectors._asdict().items():
            columns[name] = cosines(matrix, rows[: len(a)], matrix, rows[len(a) :])
        columns["context"] = sum(columns[name] for name in vectors._fields) / len(vectors)
        # Rounded as they are recorded, so that an explanation adds up to the very same probability.
        return pairs.hstack(pl.DataFrame(columns).select(pl.all().cast(pl.Float64).round(4)))

    def _names_alone(self, a: Numbers, b: Numbers) -> np.ndarray:
        table = self.references.table
        kinds = table["type"].gather(a).to_numpy()
        scores = np.zeros(len(a))
        for kind in np.unique(kinds):
            left, right = (table["text"].gather(side[kinds == kind]).to_list() for side in (a, b))
            scores[kinds == kind] = name_probabilities(left, right, TYPES[kind])
        return scores

    def _compare(self, a: int, b: int) -> names.Agreement:
        return names.compare_names(self._texts[a], self._texts[b], self._types[a])

    def _conflict(self, a: int, b: int, agreement: names.Agreement) -> str | None:
        if self._titled[a] * self._titled[b] < 0:
            return "a man and a woman"
        if a != b and self._folded[a] == self._folded[b]:
            return "namesakes"
        if agreement.conflict:
            return agreement.conflict
        if agreement.suffix < 0 and self._mostly_side_by_side(a, b):
            return "named side by side, as father and son are"
        if agreement.given == INITIAL and min(self._sizes[[a, b]]) >= ESTABLISHED:
            return "one is known by initials and the other by a given name"
        return None

    def _mostly_side_by_side(self, a: int, b: int) -> bool:
        matrix = self.references.in_articles
        rarer, other = sorted(
            (matrix.indices[matrix.indptr[i] : matrix.indptr[i + 1]] for i in (a, b)), key=len
        )
        return int(np.isin(rarer, other).sum()) >= max(5, len(rarer) / 2)

    def _rarities(self, rarer: int, commoner: int) -> tuple[float, float, float]:
        """How rare their shared words are, together; and for each name how common its rarest other word.

        All are powers of ten. A slip of the pen gives a word that no other name has.
        """
        kind = TYPES.index(self._types[rarer])

        def share(word: str, own: int) -> float:
            return log10(self.rarity.share(word, kind, own))

        ours, theirs = set(self._folded[rarer].split()), set(self._folded[commoner].split())
        return (
            -sum(share(word, 2) for word in sorted(ours & theirs) if len(word) > 1),
            min((share(word, 1) for word in ours - theirs), default=np.nan),
            min((share(word, 1) for word in theirs - ours), default=np.nan),
        )

    @cached_property
    def _calendar(self) -> pl.DataFrame:
        chains = self.references.chains
        days = self.references.corpus.articles["day"].gather(chains["article"])
        return chains.select("reference", day=days).drop_nulls().unique().sort("day")

    def _days_apart(self, rarer: Numbers, commoner: Numbers) -> np.ndarray:
        """The median, over days on which the rarer name was printed, of the days to the other's nearest."""
        days = self._calendar.group_by("reference").head(_DAYS_COMPARED).rename({"reference": "rarer"})
        pairs = pl.DataFrame({"rarer": rarer, "reference": commoner}).with_row_index()
        gaps = (
            pairs.join(days, on="rarer")
            .sort("day")
            .join_asof(
                self._calendar.with_columns(nearest="day"),
                on="day",
                by="reference",
                strategy="nearest",
                check_sortedness=False,
            )
            .group_by("index")
            .agg(gap=(pl.col("day") - pl.col("nearest")).abs().median())
        )
        return pairs.join(gaps, on="index", how="left", maintain_order="left")["gap"].to_numpy()


def _full_forms(references: References) -> pl.DataFrame:
    """The references in each chain: its own, and the main one of each other full name in it."""
    chains = references.chains.filter(~pl.col("partial"))
    main = (
        references.table.with_row_index("reference")
        .sort("articles", "reference")
        .unique(["type", "folded"], keep="last")
    )
    others = (
        references.corpus.forms.filter(~pl.col("partial"))
        .join(chains.select("chain", "type", whole="folded"), on="chain")
        .filter(pl.col("folded") != pl.col("whole"))
        .join(main.select("type", "folded", "reference"), on=["type", "folded"])
    )
    return pl.concat(
        [frame.select("chain", "reference", "counted") for frame in (chains, others)], how="vertical_relaxed"
    )


def _genders(references: References) -> tuple[list[int], np.ndarray]:
    """For each reference: its gender if its titles agree on one, and the mean of all signs of it."""
    gender = references.corpus.chains["gender"].to_numpy()

    def mean(signs: np.ndarray) -> np.ndarray:
        votes = np.bincount(references.of, np.abs(signs), len(references))
        return np.asarray(np.bincount(references.of, signs, len(references)) / np.maximum(votes, 1))

    titled = mean(np.sign(gender) * (np.abs(gender) > 1))
    return (np.sign(titled) * (np.abs(titled) > 0.8)).astype(int).tolist(), mean(np.sign(gender))
