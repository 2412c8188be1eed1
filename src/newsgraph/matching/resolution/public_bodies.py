"""Which names of courts, parties and parliaments a corpus uses for those of several countries."""

from __future__ import annotations

from typing import NamedTuple

import polars as pl

from newsgraph.matching.resolution.corpus import ORG
from newsgraph.matching.resolution.parameters import PARAMETERS
from newsgraph.matching.resolution.references import References


class Bodies(NamedTuple):
    """A country is the one word of a body's context: the place printed before it, or else its article's."""

    chains: pl.DataFrame
    """``reference, chain, country`` for those that have one."""
    homes: pl.DataFrame
    """Each ``reference``, its commonest country as ``home``, and whether it ``is_shared``."""

    @classmethod
    def of(cls, references: References) -> Bodies:
        """The stories on a reader's own Senate are mostly on the reader's country, or on none."""
        chains = references.chains.with_columns(country=references.corpus.contexts)
        chains = chains.filter(type=ORG, tagged=ORG).select(
            "reference", "chain", "country", "weight", total=pl.sum("weight").over("reference")
        )
        chains = chains.filter(pl.col("country") != b"")
        counts = chains.group_by("reference", "country").agg(pl.sum("weight"), pl.first("total"))
        needed = (PARAMETERS.abroad_share * pl.first("total")).clip(PARAMETERS.abroad_chains)
        homes = counts.sort("weight", "country").group_by("reference")
        is_shared = pl.sum("weight") - pl.max("weight") >= needed
        return cls(chains, homes.agg(home=pl.last("country"), is_shared=is_shared))

    @property
    def shared(self) -> pl.Series:
        """The references that are no one body."""
        return self.homes.filter("is_shared")["reference"]
