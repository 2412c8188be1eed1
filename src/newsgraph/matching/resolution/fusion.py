"""The pair classifier: from the features of two references to the probability that they match."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from scipy.special import expit, logit

from newsgraph.arrays import Floats
from newsgraph.matching.resolution.conflicts import EXACT
from newsgraph.matching.resolution.corpus import PERSON
from newsgraph.matching.resolution.parameters import PARAMETERS
from newsgraph.matching.resolution.references import References
from newsgraph.model import TYPES
from newsgraph.names.grades import INITIAL, NICKNAME, SAME, SHORTENED, SPELLING
from newsgraph.trees import Trees

MEANINGS = {
    "names_alone": "the names alone, as `compare` scores them",
    "given": "first word (7 same, 6 respelt, 5 nickname, 4 initial, 2 typo)",
    "surname": "last word (7 same, 6 respelt, 2 typo, 1 like in sound)",
    "weakest": "the word that agrees least",
    "middle": "middle names (1 agree, 0 missing)",
    "suffix": "suffix or legal form (1 agrees, -1 on one side only)",
    "edits": "letters changed",
    "extra_first": "extra words in front",
    "extra_middle": "extra words in the middle",
    "extra_last": "extra words at the end",
    "reordered": "words in another order",
    "alias": "a listed alias (2) or possible acronym (1)",
    "generic": "the extra words are often left out",
    "shortest": "words in the shorter name",
    "levenshtein": "Levenshtein similarity",
    "jaro_winkler": "Jaro-Winkler similarity",
    "qgram": "3-gram similarity",
    "transliterated": "one name, as two languages spell it",
    "chained": "articles that use both for one",
    "side_by_side": "share of the rarer's articles with the other as somebody else",
    "rarer_articles": "articles with the rarer name",
    "commoner_articles": "articles with the commoner name",
    "shared_rarity": "rarity of the shared words (1 in 10^x names)",
    "rarer_word_use": "use of the rarer name's own word in other names (10^x)",
    "commoner_word_use": "use of the commoner name's own word in other names (10^x)",
    "gender": "gender (1 agrees, -1 differs)",
    "days_apart": "days between their appearances",
    "role": "share of the rarer name's roles that the other has",
    "employer": "share of its employers and countries that the other has",
    "words": "likeness of the words beside the names",
    "topic": "likeness of the articles' topics",
    "company": "likeness of the others named",
    "context": "likeness of the whole context",
}
"""The features that the models may use, in words."""

_ADJUSTED = {
    "odds": (0, 3),
    "names_alone": (0.6, 0.35),
    "context": (0.05, 0.05),
    "shared_rarity": (4, 2),
    "levenshtein": (0.75, 0.15),
    "side_by_side": (0, 0.2),
}
"""What a refit reweighs, with the usual centre and spread of each."""


def model_path(kind: int) -> Path:
    return Path(__file__).with_name("people.json" if kind == PERSON else "organisations.json")


@cache
def model(kind: int) -> Trees:
    return Trees.load(model_path(kind))


def log_odds(pairs: pl.DataFrame, references: References) -> Floats:
    """Score featurised pairs."""
    kinds = references.table["type"].gather(pairs["a"]).to_numpy()
    odds = np.zeros(len(pairs))
    for kind in np.unique(kinds):
        features = pairs.select(model(kind).names).filter(kinds == kind).select(EXACT)
        odds[kinds == kind] = model(kind).log_odds(features.to_numpy())
    # A firm with and without its legal form, or two listed names, are one however unlike their contexts.
    is_plain = (kinds != PERSON) & (pairs["names_alone"].to_numpy() >= PARAMETERS.plain_score)
    odds = np.where(is_plain, np.maximum(odds, PARAMETERS.plain_odds), odds)
    # The models have seen only English. Two languages' spellings of a name need only company or dates.
    is_supported = (pl.col("company") >= PARAMETERS.foreign_company) | (
        pl.col("days_apart") <= PARAMETERS.foreign_days
    )
    is_supported |= pl.col("shortest") == 1  # a monarch or a pope, whose title agrees too
    is_main = references.table["namesake"] == 0
    sure = (pl.col("transliterated") > 0) & (pl.col("side_by_side") == 0) & is_supported
    sure &= is_main.gather(pairs["a"]) & is_main.gather(pairs["b"])
    return np.where(
        pairs.select(sure).to_series().to_numpy(), np.maximum(odds, PARAMETERS.transliterated_odds), odds
    )


def probabilities(pairs: pl.DataFrame, refitted: Sequence[float]) -> Floats:
    """From the ``odds`` of scored pairs, and the weights of :func:`refit` if there are any."""
    return np.asarray(expit(pairs["odds"].to_numpy() + (_adjusted(pairs) @ refitted if refitted else 0)))


def merge_reason() -> pl.Expr:
    """In a few words, how the names of a likely pair differ and what else speaks for it."""
    differences = {
        "a listed alias or an acronym": pl.col("alias") > 0,
        "another word order": pl.col("reordered") > 0,
        "another spelling": (pl.col("weakest") == SPELLING) | (pl.col("respaced") > 0),
        "a nickname or short form": (pl.col("weakest") == NICKNAME) | (pl.col("weakest") == SHORTENED),
        "an initial": pl.col("weakest") == INITIAL,
        "a near spelling": pl.col("weakest") < SAME,
    }
    supports = {
        "chained in an article": pl.col("chained") > 0,
        "in like contexts": pl.col("context") >= PARAMETERS.similar_context,
    }
    first = [
        pl.coalesce(
            *(pl.when(holds).then(pl.lit(words)) for words, holds in cases.items()), pl.lit(otherwise)
        )
        for cases, otherwise in ((differences, "a fuller form"), (supports, "mainly on the name"))
    ]
    return pl.concat_str(first, separator=", ")


def contributions(
    values: Mapping[str, float | None], kind: str, probability: float
) -> list[tuple[str, float | None, float]]:
    """Each feature of a recorded pair in words, with its value and what it adds to the log-odds."""
    trees = model(TYPES.index(kind))
    row = np.array([[values.get(name) for name in trees.names]], np.float64)
    weights = trees.contributions(row)[0]
    terms = [
        (MEANINGS[name], values.get(name), float(weight))
        for name, weight in zip(trees.names, weights, strict=True)
    ]
    terms.append(("any two candidates", None, trees.bias))
    if abs(trees.predict(row)[0] - probability) > 0.001:
        adjusted = logit(np.clip(probability, 1e-4, 1 - 1e-4)) - trees.log_odds(row)[0]
        cause = MEANINGS["transliterated"] if values.get("transliterated") else "the refit to your verdicts"
        cause = MEANINGS["names_alone"] if abs(logit(probability) - PARAMETERS.plain_odds) < 0.01 else cause
        terms.append((cause, None, float(adjusted)))
    return terms


def refit(pairs: pl.DataFrame) -> list[float]:
    """A logistic regression on top of the model, from scored pairs and whether each is the ``same``.

    It is shrunk towards no change, so few verdicts do little.
    """
    from scipy.optimize import minimize

    features, odds, same = _adjusted(pairs), pairs["odds"].to_numpy(), pairs["same"].to_numpy()

    def loss(weights: Floats) -> float:
        fitted = odds + features @ weights
        return float(
            (np.logaddexp(0, fitted) - same * fitted).sum() + PARAMETERS.refit_penalty * weights @ weights
        )

    return [round(float(weight), 6) for weight in minimize(loss, np.zeros(features.shape[1])).x]


def _adjusted(pairs: pl.DataFrame) -> Floats:
    centre, spread = np.array(list(_ADJUSTED.values())).T
    features = pairs.select(*_ADJUSTED).with_columns(EXACT).to_numpy()
    return np.column_stack([np.ones(len(pairs)), (features - centre) / spread])
