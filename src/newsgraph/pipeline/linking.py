"""Linking a store to an authority file, and keeping the links current."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from functools import partial

import msgspec
import polars as pl

from newsgraph.errors import NewsgraphError
from newsgraph.garbage import no_collection
from newsgraph.matching.core.settings import LinkageSettings
from newsgraph.matching.linking import index
from newsgraph.matching.linking.authority_file import AuthorityFile
from newsgraph.matching.linking.columns import Layout
from newsgraph.matching.linking.learning import LinkModel
from newsgraph.matching.linking.linker import Task, check_scorer, link_entities
from newsgraph.matching.linking.parameters import LINKER
from newsgraph.pipeline import link_constraints
from newsgraph.pipeline.link_review import record_answers
from newsgraph.query.mention_contexts import read_mention_contexts
from newsgraph.store import Store, authority_rows, links, results, search, verdicts
from newsgraph.store.authority_rows import StoredRows
from newsgraph.tables import TableSource
from newsgraph.tables.wikidata import ITEM


class Setup(msgspec.Struct):
    """What the store keeps with an authority's rows."""

    settings: LinkageSettings
    types: tuple[str, ...] | None
    layout: Layout | None = None
    """None for a table of format 1 that has not been indexed yet."""
    learned: LinkModel | None = None
    articles: int = 0
    """How many the store had when the model was learned."""
    population: int = 0
    """If the table holds only the namesakes out of a larger one, the size of that."""
    least_articles: int = 0
    """Entities in fewer are not linked."""

    def encoded(self) -> str:
        return msgspec.json.encode(self).decode()


def add_authority(
    store: Store,
    name: str,
    label: str,
    frames: Iterable[pl.DataFrame],
    setup: Setup,
    labels: TableSource | None,
) -> None:
    """Link every entity to a table, and keep the table in place of any of that name."""
    built = results.require_build(store)
    indexer = index.Indexer(label, setup.settings.id, setup.settings.roles, setup.types)
    authority = _staged(store, name, indexer, frames)
    setup.layout = layout = authority.layout
    if not set(layout.types) & set(built.settings["types"]):
        wanted = ",".join(layout.types).lower()
        raise NewsgraphError(
            f"{label} lists no type that was resolved. Run `newsgraph build --types {wanted}`."
        )
    if labels is not None:
        record_answers(store, name, authority, labels, None, setup.settings.sheet_encoding)
    with store.snapshot():
        built, changes = results.require_build(store), links.last_change(store)
        found, apart = _link(store, name, authority, setup, None)
    check_scorer(setup.settings, setup.learned or LinkModel())
    with store.write():
        links.add_authority(store, name)
        authority_rows.save_staged(store, name)
        links.save_setup(store, name, setup.encoded(), wikidata=layout.wikidata)
        fresh = links.Authority(name, setup.encoded(), 0)
        if results.require_build(store).number != built.number:
            setup.learned = None  # with no table linked yet, nobody noted what that build changed
        links.save_links(store, fresh, links.Authority(name, setup.encoded(), changes), found, None)
        _constrain(store, name, AuthorityFile(layout, StoredRows(store, name)), apart)


def refresh(store: Store) -> None:
    """Link the entities that have changed; or all, with a new model, once the store has grown enough."""
    for name, _, _ in links.authorities(store):
        authority = load_authority(store, name)
        with store.snapshot():
            before = next((each for each in links.authorities(store) if each.name == name), None)
            if before is None or authority.sample.is_empty():  # unlinked meanwhile, or every row erased
                continue
            setup = msgspec.json.decode(before.setup, type=Setup)
            articles, changes = results.require_build(store).statistics["articles"], links.last_change(store)
            only: set[int] | None = links.changed(store, before) | _verdicts(store, name, authority).keys()
            has_grown = articles > setup.articles * LINKER.growth and links.is_fully_built(store)
            if has_grown or not setup.learned:
                only = None
            elif not only:
                continue
            found, apart = _link(store, name, authority, setup, only)
        with store.write():
            links.save_links(store, before, links.Authority(name, setup.encoded(), changes), found, only)
            _constrain(store, name, authority, apart)


def _constrain(store: Store, name: str, authority: AuthorityFile, apart: list[links.Constraint]) -> None:
    if results.require_build(store).settings["method"] != "paper":  # which stays as the paper has it
        links.add_constraints(store, name, [*apart, *link_constraints.merges(store, name, authority)])


def load_authority(store: Store, name: str) -> AuthorityFile:
    """A linked table. One that an earlier release kept or indexed in another way is indexed again."""
    stored = next(each for each in links.authorities(store) if each.name == name)
    setup = msgspec.json.decode(stored.setup, type=Setup)
    frames: Iterable[pl.DataFrame]
    if setup.layout is None:
        frames = [table := pl.read_parquet(authority_rows.of_format_1(store, name))]
        indexer = index.Indexer(name, table.columns[0], setup.settings.roles, setup.types)
    else:
        authority = AuthorityFile(layout := setup.layout, StoredRows(store, name))
        if layout.index == index.version():
            return authority
        frames = authority.scan()
        indexer = index.Indexer(name, layout.id, {c: r for c, r in layout.roles.items() if r}, layout.types)
    authority = _staged(store, name, indexer, frames, keep_ids=True)
    if store.readonly:
        return authority
    authority.layout.wikidata |= bool(setup.layout and setup.layout.wikidata)
    setup.layout = authority.layout
    with store.write():
        if stored in links.authorities(store):
            authority_rows.save_staged(store, name)
            links.save_setup(store, name, setup.encoded(), wikidata=setup.layout.wikidata)
    return load_authority(store, name)


def _staged(
    store: Store, name: str, indexer: index.Indexer, frames: Iterable[pl.DataFrame], *, keep_ids: bool = False
) -> AuthorityFile:
    rows = authority_rows.stage(store, name, indexer.batches(frames, keep_ids=keep_ids))
    indexer.layout.size, clash = authority_rows.count_staged(store)
    if clash and not indexer.layout.wikidata:
        raise NewsgraphError(
            "The id {!r} is repeated in {table}, for both {!r} and {!r}. If a spreadsheet has rounded the "
            "ids, format them as text; other names go in a column called aliases.".format(
                *clash, table=indexer.table
            )
        )
    return AuthorityFile(indexer.layout, rows)


@no_collection()
def _link(
    store: Store, name: str, authority: AuthorityFile, setup: Setup, only: Collection[int] | None
) -> tuple[pl.DataFrame, list[links.Constraint]]:
    """The links of the given entities by the model in ``setup``; or of all by a new one, with its splits."""
    task = Task(
        links.aliases(store, authority.layout.types, only, setup.least_articles),
        partial(read_mention_contexts, store),
        _verdicts(store, name, authority),
        setup.settings,
        setup.population,
    )
    linked = link_entities(authority, task, None if only is None else setup.learned)
    setup.learned = linked.model
    if only is not None:
        return linked.links, []
    setup.articles = results.require_build(store).statistics["articles"]
    return linked.links, link_constraints.splits(store, name, authority, linked)


def _verdicts(store: Store, name: str, authority: AuthorityFile) -> dict[int, dict[str, bool]]:
    """The verdicts in force on each entity: whether it is each row. A later one outranks an earlier."""
    given = [each.subject for each in verdicts.active(store, ["link"]) if each.subject["authority"] == name]
    known = authority.known(subject["authority_id"] for subject in given)
    answers: dict[int, dict[str, bool]] = {}
    for subject in given:
        id = subject["authority_id"]
        id = id if id in known else re.sub(ITEM, r"\1", id)
        for entity in search.find_entities(store, subject["entity"]):
            answers.setdefault(entity, {}).pop(id, None)
            answers[entity][id] = subject["same"]
    return answers
