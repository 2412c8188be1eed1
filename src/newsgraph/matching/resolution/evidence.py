"""The features of a pair of references: their names, rarity and contexts."""

from __future__ import annotations

import numpy as np
import polars as pl

from newsgraph.arrays import Indices, RaggedArray, find, paired
from newsgraph.graph.counts import incidence, shared_columns
from newsgraph.matching.resolution import conflicts
from newsgraph.matching.resolution.contexts import FEATURE_NAMES, Contexts, Groups
from newsgraph.matching.resolution.network import chained_pairs
from newsgraph.matching.resolution.parameters import PARAMETERS
from newsgraph.matching.resolution.rarity import Rarity
from newsgraph.matching.resolution.references import References
from newsgraph.model import Gender


class Evidence:
    def __init__(self, references: References, contexts: Contexts, rarity: Rarity) -> None:
        self.references = references
        self.contexts = contexts
        self.rarity = rarity
        table = references.table
        self._sizes = table["articles"].to_numpy()
        titled, self.gender = _genders(references)
        self._names = table.with_columns(titled=titled, language=_languages(references)).select(
            conflicts.Name._fields
        )

    def conflict(self, a: int, b: int) -> str | None:
        """Why two references cannot be one, whatever their contexts."""
        agreement, conflict = conflicts.compare(*(conflicts.Name(*self._names.row(each)) for each in (a, b)))
        if not conflict and agreement.suffix < 0 and self._mostly_side_by_side(a, b):
            return "named side by side, as father and son are"
        if not conflict and agreement.edits > 1 and self._mostly_side_by_side(a, b):
            return "named side by side"
        return conflict

    def featurise(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """The features of those pairs ``a < b`` that do not conflict, after their own columns."""
        pairs = self._filter(pairs)
        a, b = pairs["a"].to_numpy(), pairs["b"].to_numpy()
        sizes, references = self._sizes, self.references
        rarer, commoner = np.where(sizes[a] <= sizes[b], [a, b], [b, a])
        cosines = self.contexts.compare(Groups(references.of, len(references)), rarer, commoner)
        together = shared_columns(references.in_articles, a, b, np.ones(len(references.corpus.articles)))
        chained = chained_pairs(_full_forms(references))
        columns = {
            "rarer_articles": sizes[rarer],
            "commoner_articles": sizes[commoner],
            "chained": find(paired(chained["a"], chained["b"]), chained["chains"].to_numpy(), paired(a, b)),
            "side_by_side": together / sizes[rarer],
            "gender": self.gender[a] * self.gender[b],
            **dict(zip(FEATURE_NAMES, cosines.T, strict=True)),
            "context": cosines.mean(axis=1),
        }
        columns |= {name: _shared(references, name, rarer, commoner) for name in ("role", "employer")}
        columns |= self._rarities(rarer, commoner)
        columns["days_apart"] = _Calendar(references).days_apart(rarer, commoner)
        return pairs.hstack(conflicts.recorded(columns))

    def _filter(self, candidates: pl.DataFrame) -> pl.DataFrame:
        wanted, rows = np.unique(np.r_[candidates["a"], candidates["b"]], return_inverse=True)
        features = conflicts.filter_by_names(conflicts.Pairs(self._names[wanted].rows(), *np.split(rows, 2)))
        pairs = candidates[features["position"]].hstack(features.drop("position"))
        fewer = np.minimum(*(self._sizes[pairs[side].to_numpy()] for side in "ab"))
        doubtful = pairs.with_row_index().filter(
            (pl.col("suffix") < 0) | ((pl.col("edits") > 1) & (pl.Series(fewer) >= PARAMETERS.kin_articles))
        )
        kin = [
            row
            for row, a, b in doubtful.select("index", "a", "b").iter_rows()
            if self._mostly_side_by_side(a, b)
        ]
        return pairs.filter(~pl.int_range(pl.len()).is_in(kin))

    def _mostly_side_by_side(self, a: int, b: int) -> bool:
        matrix = self.references.in_articles
        rarer, other = sorted(
            (matrix.indices[matrix.indptr[i] : matrix.indptr[i + 1]] for i in (a, b)), key=len
        )
        # "Sr." is printed to tell a father from his son, whereas "Jr." may just be part of a name.
        is_senior = any(self._names["folded"][each].endswith(" sr") for each in (a, b))
        needed = max(1 if is_senior else PARAMETERS.kin_articles, len(rarer) * PARAMETERS.kin_share)
        return len(rarer) >= needed and int(np.isin(rarer, other).sum()) >= needed

    def _rarities(self, rarer: Indices, commoner: Indices) -> dict[str, np.ndarray]:
        """How rare their shared words are, together; and for each name how common its rarest other word.

        All are powers of ten. A typo gives a word that no other name has.
        """
        types = self._names["type"][rarer]
        ours, theirs = (self._names["folded"][side].str.split(" ") for side in (rarer, commoner))
        shared = ours.list.set_intersection(theirs).list.filter(pl.element().str.len_chars() > 1)
        return {
            "shared_rarity": 0 - self.rarity.together(shared, own=2, types=types),
            "rarer_word_use": self.rarity.rarest(ours.list.set_difference(theirs), 1, types),
            "commoner_word_use": self.rarity.rarest(theirs.list.set_difference(ours), 1, types),
        }


class _Calendar:
    """The days on which each reference was printed."""

    def __init__(self, references: References) -> None:
        day = references.corpus.articles["day"]
        days = (day - day.min()).fill_null(-1).to_numpy()[references.corpus.chains["article"].to_numpy()]
        dated = days >= 0
        printed = incidence(references.of[dated], days[dated], (len(references), days.max(initial=0) + 1))
        self._days = RaggedArray.of(printed.indices, np.diff(printed.indptr))
        self._ordered = paired(self._days.owners, self._days.items)

    def days_apart(self, rarer: Indices, commoner: Indices) -> np.ndarray:
        """The median, over the rarer name's first days in print, of the days to the other's nearest."""
        days, found = self._days, np.full(len(rarer), np.nan)
        known = np.flatnonzero(days.sizes[commoner])
        own = days.take(rarer[known], PARAMETERS.days_compared)
        pair = known[own.owners]
        other = commoner[pair]
        after = np.searchsorted(self._ordered, paired(other, own.items))
        first, last = days.starts[other], days.starts[other] + days.sizes[other] - 1
        gaps = np.minimum(
            *(np.abs(days.items[at.clip(first, last)] - own.items) for at in (after - 1, after))
        )
        medians = pl.DataFrame({"pair": pair, "gap": gaps}).group_by("pair").median()
        found[medians["pair"].to_numpy()] = medians["gap"].to_numpy()
        return found


def _shared(references: References, column: str, rarer: Indices, commoner: Indices) -> np.ndarray:
    """The share of the rarer name's roles, or employers, that the other has too; NaN if either has none."""
    hashes = references.corpus.chains[column].to_numpy()
    distinct, values = np.unique(hashes[hashes > 0], return_inverse=True)
    held = incidence(references.of[hashes > 0], values, (len(references), len(distinct) + 1))
    sizes = np.diff(held.indptr)
    shared = shared_columns(held, rarer, commoner, np.ones(held.shape[1]))
    return np.where(sizes[rarer] * sizes[commoner] > 0, shared / np.maximum(sizes[rarer], 1), np.nan)


def _full_forms(references: References) -> pl.DataFrame:
    """The references in each chain: its own, and the main one of each other full name in it."""
    corpus = references.corpus
    main = references.table.select("fold", "articles").with_row_index("reference")
    main = main.sort("articles", "reference").unique("fold", keep="last")
    own = references.chains.select("chain", "reference", "counted", "partial").filter(~pl.col("partial"))
    forms = corpus.forms.select("chain", "fold", "counted", "partial").filter(~pl.col("partial"))
    whole = corpus.chains.select("fold", "partial")[forms["chain"]]
    others = forms.filter((forms["fold"] != whole["fold"]) & ~whole["partial"]).join(main, on="fold")
    return pl.concat(
        frame.select("chain", pl.col("reference").cast(pl.Int32), "counted") for frame in (own, others)
    )


def _languages(references: References) -> pl.Series:
    """The language of most of each reference's chains."""
    codes, of_chains = references.corpus.languages
    counts = [
        np.bincount(references.of[of_chains == code], minlength=len(references)) for code in range(len(codes))
    ]
    return pl.Series(codes, dtype=pl.String).gather(np.argmax(counts, axis=0) if codes else [])


def _genders(references: References) -> tuple[np.ndarray, np.ndarray]:
    """For each reference: its gender if its titles agree on one, and the mean of all signs of it."""
    gender = references.corpus.chains["gender"].to_numpy()
    titled = mean_sign(references.of, gender * (np.abs(gender) == Gender.TITLED_MALE), len(references))
    agreed = (np.sign(titled) * (np.abs(titled) > PARAMETERS.title_agreement)).astype(np.int8)
    return agreed, mean_sign(references.of, gender, len(references))


def mean_sign(labels: Indices, values: Indices, n: int) -> np.ndarray:
    """For each of ``n`` labels, the mean sign of those of its values that have one, or 0."""
    above, below = (
        np.bincount(labels[(labels >= 0) & side], minlength=n) for side in (values > 0, values < 0)
    )
    return np.asarray((above - below) / np.maximum(above + below, 1))
