"""The passes of a full build, from one commit of the store to results that wait to be written.

The caller holds the distinct names and their statistics. All that grows with the articles is on disk, or with
a worker one part at a time.
"""

from __future__ import annotations

import logging
import pickle
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import polars as pl

from newsgraph.arrays import Indices, rows_with
from newsgraph.garbage import keeping_memory, long_lived
from newsgraph.graph import partitions
from newsgraph.graph.counts import UNITS
from newsgraph.graph.null_model import Margins
from newsgraph.matching.resolution import candidates, constraints, entities, fusion
from newsgraph.matching.resolution.settings import BuildSettings
from newsgraph.matching.resolution.spellings import Catalogue
from newsgraph.matching.resolution.statistics import BY_NAME, WHOLE, Tallies, summed
from newsgraph.model.verdict import Verdict
from newsgraph.parallel import Executor
from newsgraph.pipeline import passes
from newsgraph.pipeline.corpus import retyped, survey
from newsgraph.pipeline.recurring_passages import repeated_passages
from newsgraph.spill import Share, Spill, gather, load
from newsgraph.store import Store, annotated, build_inputs, unpacking

PART = 100_000
"""The chains in one piece of work."""
MOST_PARTS = 200
"""Each batch of articles has a share in every part, so past this number both grow instead."""
_log = logging.getLogger("newsgraph.build")


@contextmanager
def step(name: str) -> Iterator[None]:
    """Log how long a step of the build takes, and give back the memory that it has freed."""
    start = time.perf_counter()
    with keeping_memory():
        yield
    _log.debug("%s: %.1f s", name, time.perf_counter() - start)


class Run(ExitStack):
    """One build's passes, and what they leave. Its scratch files go when it is closed."""

    def __init__(self, settings: BuildSettings, executor: Executor, *, local: bool) -> None:
        """The executor is ``local`` if its workers are on this machine."""
        super().__init__()
        self._local = local
        self._executor: Executor = lambda function, items: executor(partial(_work, function), items)
        self.plan = passes.Plan(settings, 1, 1)
        self.filed, self.postings, self.matches, self.by_article, self._by_unit, self._unread, self._names = (
            self._spill(1) for _ in range(7)
        )
        none = pl.DataFrame(schema=entities.ALIASES)
        self.aliases, self._named = none.drop("type", "bare"), entities.name_entities(none)
        self.counts: Counter[str] = Counter(references=0, candidates=0, pairs=0)
        self.fingerprint = 0

    def read(self, store: Store) -> None:
        """Tally the articles, find the blocks, and send each chain to its block."""
        settings = self.plan.settings
        self.revision, self.last_key = annotated.last_revision(store), build_inputs.last_key(store)
        chains = build_inputs.count_chains(store)
        parts = min(chains // PART + 1, MOST_PARTS)
        self.plan = passes.Plan(settings, parts, self.last_key // parts + 1)
        self.counts["articles"], self.counts["units"] = build_inputs.count_units(store, UNITS[settings.count])
        self._by_block, self._by_word = ((self._spill(parts), self._spill(1)) for _ in range(2))
        batches = unpacking.scan(store, larger=max(chains / parts / PART, 1))
        with Spill() as printings, self._spill(parts) as waiting:
            with step("tallying the articles"):
                tallies = summed(chain([retyped(store)], self._tally(batches, printings, waiting)))
                self.repeated = self._find_repeated(store, printings)
            with step("parsing and blocking the names"):
                found, self.statistics, variants = survey(
                    tallies, annotated.load_names(store), settings.type_numbers, self.filed, self._executor
                )
            self.names = len(self.statistics["named"])
            with step("sending the chains to their blocks"):
                self._set_aside(self.statistics.keys() - {*WHOLE, *BY_NAME, "named"})
                self._route(found, variants, waiting)
        self._set_aside(["named"])

    def tallies(self) -> Iterator[tuple[str, pl.DataFrame]]:
        """Hand over each statistic, once the names are resolved."""
        while self.statistics:
            yield self.statistics.popitem()
        yield from map(load, self._unread.read(0))

    def resolve(self, verdicts: Sequence[Verdict]) -> None:
        if self.plan.settings.method == "paper":
            self._resolve(passes.resolve_as_the_paper, self._by_block, map)
        else:
            if self.plan.settings.refit:
                self.plan = self.plan._replace(refitted=self._refit(verdicts))
            for name, function, spills in (
                ("resolving full names", passes.resolve_names, self._by_block),
                ("resolving bare names", passes.resolve_words, self._by_word),
            ):
                with step(name):
                    self._resolve(function, spills, self._executor)

    @step("counting")
    def count(self) -> None:
        """Count the entities and the pairs, a part of the units at a time."""
        times = dict.fromkeys(["first_seen", "last_seen"], pl.Datetime("us"))
        counts = [pl.DataFrame(schema=dict.fromkeys(["entity", "articles", "units"], pl.Int64) | times)]
        self.sizes = nothing = Margins.tally([], [])
        past_floor = [pl.DataFrame(schema=partitions.PAIRS)]
        with Spill() as pairs:
            for counted in self._executor(partial(passes.count_units, self.plan), self._by_unit.drain()):
                counts.append(counted.entities)
                if sum(map(len, counts)) > 2 * len(counts[0]) + PART:
                    counts = [partitions.add_entities(*counts)]
                self.sizes = self.sizes.replace(nothing, counted.sizes)
                pairs.add(counted.pairs)
            for passed, every in self._executor(partial(passes.sum_pairs, self.plan), pairs):
                past_floor.append(passed)
                self.counts["pairs"] += every
        self.pairs = pl.concat(past_floor)
        self.entities = self._named.join(partitions.add_entities(*counts), on="entity", how="left")
        del self._named

    def _set_aside(self, kinds: Iterable[str]) -> None:
        """Statistics that no later pass reads wait on disk."""
        for kind in kinds:
            self._unread.add({0: pickle.dumps((kind, self.statistics.pop(kind)))})

    def _spill(self, parts: int) -> Spill:
        return self.enter_context(Spill(parts, shared=self._local and parts > 1))

    def _tally(self, batches: Iterator[pl.DataFrame], printings: Spill, waiting: Spill) -> Iterator[Tallies]:
        tally = partial(passes.tally, self.plan._replace(door=waiting.door))
        for batch in self._executor(tally, enumerate(batches)):
            printings.add(batch.printings)
            waiting.add(batch.unpacked)
            self._names.add(dict.fromkeys(batch.unpacked, pickle.dumps(batch.names)))
            self.fingerprint += batch.fingerprint
            yield batch.tallies

    def _find_repeated(self, store: Store, printings: Spill) -> pl.DataFrame:
        found = [pl.DataFrame(schema=dict.fromkeys(["passage", "article", "story"], pl.Int64))]
        for often in self._executor(partial(passes.often_printed, self.plan), printings.drain()):
            articles = build_inputs.english_articles(store, often["article"].unique())
            found.append(repeated_passages([often], articles, self.plan.settings.repeats))
        return pl.concat(found, rechunk=True)

    def _route(self, found: Catalogue, variants: pl.DataFrame, waiting: Spill) -> None:
        """The spellings go to disk with their chains, so that no later pass needs all of them."""
        pieces, spellings = self._by_block
        batches = self._batches(found, self._homes(found.spellings, variants), waiting)
        route = partial(passes.route, self.plan._replace(door=pieces.door))
        with Spill() as used:
            for sent in waiting.freeing(self._executor(route, batches)):
                self._post(sent, (pieces, used))
            for part in used.parts:
                rows = gather(used.read(part))[0]["row"].unique().sort()
                spellings.add({part: pickle.dumps([found.spellings[rows]])})

    def _homes(self, spellings: pl.DataFrame, variants: pl.DataFrame) -> Indices:
        """The part of each spelling: blocks in alphabetical order, cut into parts of about equal size."""
        fold = spellings["fold"].to_numpy()
        block = candidates.block_numbers(variants, int(fold.max(initial=0)) + 1)[fold]
        sizes = np.bincount(block, spellings["chains"].to_numpy()).astype(np.int64)
        parts = (np.cumsum(sizes) - sizes) // max(sizes.sum() // self.plan.parts + 1, PART)
        _log.debug("The largest block has %d chains.", sizes.max(initial=0))
        return np.asarray(parts[block], np.int32)

    def _batches(self, found: Catalogue, homes: Indices, waiting: Spill) -> Iterator[passes.Batch]:
        by_name = found.spellings.select("name", "type", "row", part=homes).sort("name").rechunk()
        tables = ((found.types.rechunk(), "name"), (by_name, "name"), (self.statistics["named"], "key"))
        for (unpacked,), (names,) in zip(waiting, self._names.drain(), strict=True):
            own = load(names)
            types, spellings, named = (rows_with(*table, own) for table in tables)
            yield passes.Batch(unpacked, types, spellings, named, self.repeated)

    def _blocks(self, pieces: list[Share], used: list[Share]) -> passes.Blocks:
        spellings = gather(used)[0].unique("row").sort("row")
        return passes.Blocks(pieces, spellings, self.statistics.about(spellings))

    @staticmethod
    def _post(sent: passes.Sent, spills: tuple[Spill, Spill]) -> None:
        for dealt, spill in zip(sent, spills, strict=True):
            spill.add(dealt)

    def _resolve(
        self, function: Callable[..., passes.Resolved], spills: tuple[Spill, Spill], executor: Executor
    ) -> None:
        pieces, used = spills
        resolve = partial(function, self.plan._replace(door=self._by_word[0].door))
        for found in pieces.freeing(executor(resolve, map(self._blocks, pieces, used))):
            self.postings.add({len(self.postings.parts): found.postings})
            self.matches.add(found.matches)
            self.aliases.vstack(found.aliases, in_place=True)
            self._named.vstack(found.entities, in_place=True)
            self.by_article.add(found.by_article)
            self._by_unit.add(found.by_unit)
            self._post(found.by_word, self._by_word)
            self.counts.update(found.statistics)

    def _refit(self, verdicts: Sequence[Verdict]) -> list[float]:
        answers = {
            tuple(map(constraints.reference, constraints.handles(verdict)))[::way]: int(
                verdict.kind == "merge"
            )
            for verdict in verdicts
            for way in (1, -1)
            if verdict.kind in ("merge", "split")
        }
        same = pl.DataFrame([(*pair, answer) for pair, answer in answers.items()], _ANSWERS, orient="row")
        wanted = pl.col("stored_as").is_in(same["key"].implode())
        blocks = (each for each in map(self._blocks, *self._by_block) if len(each.spellings.filter(wanted)))
        pairs = list(self._executor(partial(passes.judged_pairs, self.plan, same), blocks))
        return fusion.refit(pl.concat(pairs).sort("key", "value")) if pairs else []


def _work(function: Callable[[Any], Any], item: Any) -> Any:
    with long_lived():
        return function(item)


_ANSWERS = {"key": pl.Int64, "value": pl.Int64, "same": pl.Int64}
