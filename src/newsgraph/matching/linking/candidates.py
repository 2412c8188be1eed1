"""Pairs of an entity and a row, with all that is known of both before any model weighs it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from newsgraph.arrays import Floats, Ints, positions
from newsgraph.matching.linking import subjects
from newsgraph.matching.linking.authority_file import AuthorityFile
from newsgraph.matching.linking.facts import Facts, years
from newsgraph.matching.linking.mention_contexts import Contexts, hashed
from newsgraph.matching.linking.parameters import LINKER
from newsgraph.tables.numbers import parse_counts

ReadContexts = Callable[[pl.Series, set[str]], Contexts]
"""From entities, and the keys to look for."""


class Candidates:
    """``entity`` numbers the ``entities``, and ``row`` the ``rows``, which start with a sample of the table.

    Args:
        pairs: ``NAMESAKES``, each with a ``label``: 1 or 0 where a person has said, otherwise null.
        also: Other entities whose contexts are wanted.
        population: If the table holds only the namesakes out of a larger one, the size of that.
    """

    def __init__(
        self,
        authority: AuthorityFile,
        pairs: pl.DataFrame,
        read: ReadContexts,
        also: pl.Series,
        population: int = 0,
    ) -> None:
        self.layout, self.sampled = authority.layout, len(authority.sample)
        self.size, self._is_extract = population or self.layout.size, bool(population)
        ids = pl.concat([authority.sample, pairs["id"]]).unique(maintain_order=True)
        self.rows = authority.rows(ids)
        self.entities = pairs["entity"].unique(maintain_order=True)
        self.entity: Ints = positions(self.entities, pairs["entity"]).to_numpy().astype(np.int64)
        self.row: Ints = positions(ids, pairs["id"]).to_numpy().astype(np.int64)
        self.name, self.fit = pairs["name"].to_numpy(), pairs["fit"].to_numpy()
        self.labels: Floats = pairs["label"].fill_null(np.nan).to_numpy()
        self.facts = Facts(self.layout, self.rows, self.sampled)
        self.contexts = read(pl.concat([self.entities, also]), self.facts.sought)

        drawn = np.random.default_rng(0).integers(self.sampled, size=len(pairs) if len(also) else 0)
        both = pl.DataFrame(
            {
                "entity": pl.concat([pairs["entity"], pairs["entity"].head(len(drawn))]),
                "row": np.r_[self.row, drawn],
            }
        ).cast({"row": pl.UInt32})
        self.states, self.random_states = np.split(self.facts.states(both, self.contexts), [len(pairs)])
        """The state of each fact in each pair; and, for learning, what it is with a random row instead."""
        self.gender = (
            self.facts.gender(both[: len(pairs)], self.contexts) if self.layout.having("gender") else None
        )

    def subject_ratios(self, presence: Floats) -> dict[str, Floats]:
        """The log likelihood ratio of each aspect, against a row drawn by its ``presence`` in the news."""
        shares = np.cumsum(np.exp(presence[: self.sampled].clip(max=LINKER.most_presence)))
        drawn = np.searchsorted(
            shares, (np.arange(LINKER.reference_rows) + 0.5) / LINKER.reference_rows * shares[-1]
        )
        reference = np.bincount(drawn, minlength=len(self.rows)).astype(float)
        return {
            aspect: scores.log_ratios(np.bincount(kinds, reference).astype(np.float64))
            for aspect, (kinds, scores) in self._descriptions.items()
        }

    @cached_property
    def _said(self) -> list[subjects.Embedded]:
        return subjects.of_entities(self.contexts, self.entities)

    @cached_property
    def _descriptions(self) -> dict[str, tuple[Ints, subjects.Scores]]:
        """For each aspect, the number of each row's text among the distinct ones, and their scores."""

        def words(columns: list[str]) -> pl.Expr:
            return (
                pl.concat_str(columns, separator=" ", ignore_nulls=True)
                .str.to_lowercase()
                .str.extract_all(r"\w+")
            )

        found = {}
        for aspect in subjects.ASPECTS:
            if columns := self.layout.having(aspect):
                # "Father of Ana Roe" would suit any article that names her.
                own = words([*self.layout.whole, *self.layout.parts.values()])
                texts = self.rows.select(words(columns).list.set_difference(own).list.join(" ")).to_series()
                distinct = texts.unique(maintain_order=True)
                kinds, rows = positions(distinct, texts).to_numpy(), subjects.of_rows(distinct)
                found[aspect] = (
                    kinds,
                    subjects.Scores(aspect, self._said, rows, (self.entity, kinds[self.row])),
                )
        return found

    @cached_property
    def log_fame(self) -> Floats:
        """A column for each measure of fame."""
        found = [
            parse_counts(self.rows[name].str.replace(";.*", "")).to_numpy()
            for name in self.layout.having("fame")
        ]
        return np.asarray(np.log1p(np.nan_to_num(found).clip(0, 1e12)).reshape(len(found), len(self.rows)).T)

    @cached_property
    def fame(self) -> Floats:
        """Until it is learned, a row's share of the news is taken to be its share of the fame. In logs."""
        if not (fame := self.log_fame).size:
            return np.zeros(len(self.rows))
        usual = LINKER.mean_sitelinks if self._is_extract else np.exp(fame[: self.sampled]).mean(axis=0)
        return np.asarray((fame - np.log(usual)).mean(axis=1))

    @cached_property
    def traits(self) -> csr_array:
        """Features of each row, from which to learn which kinds of row appear in the news. Fame is last."""
        born = years(self.layout, self.rows, "birthdate").fill_null(0)
        traits = [
            pl.lit(f"born {span} ") + pl.lit(born // span).cast(pl.String) for span in LINKER.birth_cohorts
        ]
        for name, role in self.layout.roles.items():
            values = pl.col(name).str.to_lowercase()
            if role != "fame":
                traits.append(f"{name} " + values.is_null().cast(pl.String))
            if role in ("category", "country", "description"):
                each = values.fill_null("").str.extract_all(
                    r"\w+" if role == "description" else r"[^;|\s][^;|]*"
                )
                traits.append(each.list.eval(f"{name}=" + pl.element()))
            elif role == "alias":
                traits.append(f"{name} " + values.str.count_matches("[;|,]").log1p().round().cast(pl.String))
        listed = self.rows.select(trait.alias(str(at)) for at, trait in enumerate(traits))
        parts: list[Any] = [hashed(listed.select(pl.concat_list(pl.all())).to_series()), self.log_fame]
        return csr_array(hstack(parts))
