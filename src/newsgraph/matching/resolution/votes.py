"""Each name's type, from the tagger's votes and from how the corpus uses the name.

A tagger that errs on a name errs on it everywhere, so its votes count by their logarithm. The cues of its
chains ("Mr", "he", "which", "at") are beta-binomial: a name has its own rate of each, drawn from its type's.
"""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.special import betaln

from newsgraph.arrays import batches, rows_with
from newsgraph.matching.resolution.parameters import PARAMETERS
from newsgraph.matching.resolution.statistics import USES, counted
from newsgraph.model import TYPES
from newsgraph.model.annotations import text_keys
from newsgraph.model.roles import Cue
from newsgraph.names.frequency import given_names
from newsgraph.names.nobility import RANKS

MODEL = Path(__file__).with_name("cues.json")
PRONOUNS = Cue.HE | Cue.SHE | Cue.IT
_PERSONAL = Cue.TITLED | Cue.ROLE | Cue.AGE | Cue.WHO | Cue.HE | Cue.SHE | Cue.SPEAKS
_IMPERSONAL = Cue.AT | Cue.IN | Cue.FIRM | Cue.WHICH
_MUTE = (Cue.EMPLOYER | Cue.THE, Cue.EMPLOYER | Cue.ROLE, Cue.EMPLOYER | Cue.ROLE | PRONOUNS)
"""For each tag, the cues that are not read, or that mislead: "the Roe administration"."""
_BATCH = 20_000
_PERSON = TYPES.index("PERSON")


def tally_votes(tagged: pl.DataFrame, texts: pl.DataFrame) -> pl.DataFrame:
    """The ``votes``, from the tally of names and tags and the ``name, text`` of each."""
    return counted(tagged.join(lowered(texts), left_on="key", right_on="name"), "lowered", "value", "count")


def lowered(texts: pl.DataFrame) -> pl.DataFrame:
    """``name, lowered``: the key under which each name's votes are counted."""
    keys = (
        pl.Series(text_keys(some["text"].str.to_lowercase().to_list())) for some in batches(texts, _BATCH)
    )
    return texts.select("name", lowered=pl.concat(keys))


def vote_types(tagged: pl.DataFrame, texts: pl.DataFrame, votes: pl.DataFrame) -> pl.DataFrame:
    """Add the ``type`` to each ``name, tagged``. One that is often both (Jordan) keeps its tags."""
    keys = lowered(texts).with_columns(unfamiliar=_is_unfamiliar(texts["text"]))
    tagged, votes = tagged.join(keys, on="name").sort("lowered"), votes.sort("key").rechunk()
    types = [
        _settle(batch, rows_with(votes, "key", batch["lowered"].unique().sort().to_numpy()))
        for batch in batches(tagged, _BATCH)
    ]
    return tagged.drop("lowered", "unfamiliar").with_columns(type=np.concatenate(types).astype(np.uint8))


def settle_types(
    tagged: pl.DataFrame, texts: pl.DataFrame, votes: pl.DataFrame, retyped: pl.DataFrame
) -> pl.DataFrame:
    """:func:`vote_types`, overruled by the tally of verdicts."""
    verdicts = retyped.select(name="key", type=pl.col("value").cast(pl.UInt8))
    return vote_types(tagged, texts, votes).update(verdicts, on="name")


def _is_unfamiliar(texts: pl.Series) -> pl.Series:
    """Whether a name of several words opens with no known given name, initial or rank."""
    first = texts.str.extract(r"^(\pL{3,}) ").str.to_lowercase()
    first = first.str.normalize("NFD").str.replace_all(r"\pM", "")
    return (~first.is_in([*given_names(), *map(str.lower, RANKS), "the"])).fill_null(False)


def _settle(tagged: pl.DataFrame, votes: pl.DataFrame) -> NDArray[np.int64]:
    """A stray tag that the people's tags outvote shares their fate."""
    types = _likeliest(tagged, votes)
    is_stray = (types == _PERSON) & (tagged["tagged"] != _PERSON).to_numpy()
    strays = tagged.filter(is_stray).with_columns(tagged=_PERSON)
    types[is_stray] = _likeliest(strays, votes)
    return types


def uses(tagged: pl.DataFrame, votes: pl.DataFrame) -> tuple[NDArray[np.int64], ...]:
    """For each ``lowered, tagged``: the tag; the votes by type; the chains with each cue, and those read."""
    rows = tagged.select("tagged", key="lowered").with_row_index().join(votes, on="key")
    row, tag, value, count = (rows[name].to_numpy() for name in ("index", "tagged", "value", "count"))
    by_type, cues = (np.zeros((len(tagged), width), np.int64) for width in (len(TYPES), len(Cue) + 1))
    is_vote, is_own = value < USES, value // USES == tag + 1
    by_type[row[is_vote], value[is_vote]] = count[is_vote]
    cues[row[is_own], value[is_own] % USES] = count[is_own]
    return tagged["tagged"].to_numpy().astype(np.int64), by_type, cues


def cue_evidence(shapes: NDArray[np.float64], cues: NDArray[np.int64]) -> NDArray[np.float64]:
    """The log-likelihood of each row of cues, given the two shapes of each cue's beta distribution."""
    a, b, seen = shapes[:, 0], shapes[:, 1], cues[:, :-1]
    return np.asarray((betaln(a + seen, b + cues[:, -1:] - seen) - betaln(a, b)).sum(axis=1))


@cache
def _shapes() -> NDArray[np.float64]:
    """By tag, type and cue. A cue that says nothing under a tag has the same shapes for every type."""
    model = json.loads(MODEL.read_text(encoding="utf-8"))
    return np.array(
        [
            [[(1, 1) if cue in mute else model[kind][cue.name] for cue in Cue] for kind in TYPES]
            for mute in _MUTE
        ]
    )


def _likeliest(tagged: pl.DataFrame, tallied: pl.DataFrame) -> NDArray[np.int64]:
    """Cues tell a person from the rest. Between an organisation and a place the votes rule."""
    tag, votes, cues = uses(tagged, tallied)
    rows, unfamiliar = np.arange(len(tag)), tagged["unfamiliar"].to_numpy()
    odds = np.log(votes + PARAMETERS.unseen_votes)
    odds[rows, tag] += np.log(np.where(votes[rows, tag] > 1, PARAMETERS.type_vote_ratio - 0.1, 1.5))
    voted = odds.argmax(axis=1)
    # Taggers take unknown words for people's names, so any doubt counts for more against those.
    has_cue = [cues[:, :-1][:, [cue in kind for cue in Cue]].any(axis=1) for kind in (_IMPERSONAL, _PERSONAL)]
    is_doubted = has_cue[0] | (votes[:, _PERSON] < PARAMETERS.undoubted_share * votes.sum(axis=1))
    odds[unfamiliar & is_doubted & ~has_cue[1] & (cues[:, -1] > 1), _PERSON] -= PARAMETERS.unfamiliar_odds
    for own, shapes in enumerate(_shapes()):
        read = np.flatnonzero((tag == own) & (cues[:, -1] > 1))
        distinct, inverse = np.unique(cues[read], axis=0, return_inverse=True)
        evidence = np.column_stack([cue_evidence(each, distinct) for each in shapes])
        odds[read] += PARAMETERS.cue_weight * evidence[inverse]
    odds[(voted != _PERSON) & (votes[:, _PERSON] < votes.max(axis=1)), _PERSON] = -np.inf  # firms speak too
    weighed = odds.argmax(axis=1)
    return np.asarray(np.where((voted == _PERSON) | (weighed == _PERSON), weighed, voted))
