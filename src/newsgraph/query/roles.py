"""Who holds which role: every mention of one, a person's over time, an organisation's at a date."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Mapping
from datetime import date, timedelta

import polars as pl

from newsgraph.errors import NewsgraphError
from newsgraph.model import FIELDS
from newsgraph.names import parse_organisation
from newsgraph.query.descriptions import commonest, phrase, with_kind
from newsgraph.query.evidence import cut_sentences
from newsgraph.query.selection import iso_prefix
from newsgraph.query.view import View
from newsgraph.store import Store, holders, queries, search, selecting
from newsgraph.wording import counted

LAPSE = timedelta(days=365)
"""A role that is never printed again is taken to be held for this long."""
SENTENCES = CITED = 3
STORIES_FOR_A_TIE = 100
"""A tie with no role needs an article for every so many of the person's stories: the famous collect slips."""

_GROUP = ["entity", "kind", "place"]
_COLUMNS = ("role", "organisation", "organisation_id", "former", "first_seen", "last_seen", "articles")


def left_out(view: View) -> str | None:
    """Which of the slice's articles have no roles, if any."""
    foreign, old = selecting.count_unread(view.store, "roles", view.selection.bounds)
    causes = [f"{counted(foreign, 'article')} not in English"] * (foreign > 0)
    causes += [f"{counted(old, 'article')} from before roles were read (run `newsgraph retag`)"] * (old > 0)
    return f"Roles leave out {' and '.join(causes)}." if causes else None


def _warn(view: View) -> None:
    if message := left_out(view):
        warnings.warn(message, stacklevel=4)


def mentions(view: View) -> Iterator[pl.DataFrame]:
    """The export: a row for each role beside each mention, built or not."""
    _warn(view)
    for keys in view.article_batches():
        found = holders.in_articles(view.store, keys).sort("article_id", "field", "start", "number")
        labels = queries.labels(view.store, _entities(found))
        role = pl.when(pl.col("role") != "").then("role")
        yield found.select(
            "article_id",
            pl.col("field").replace_strict(dict(enumerate(FIELDS)), return_dtype=pl.String),
            "start",
            "end",
            entity_id=_label("entity", labels, "id"),
            name=_label("entity", labels, "name"),
            role=pl.when(pl.col("former") == 1).then("former " + role).otherwise(role),
            former=pl.col("former") == 1,
            organisation="organisation",
            organisation_id=_label("organisation_entity", labels, "id"),
            published="published",
        )


def held(
    view: View, name: str | None, organisation: str | None, on: str | int | date | None, with_text: bool
) -> pl.DataFrame:
    """A row for each person, role and organisation of a slice."""
    view.need_build()
    _warn(view)
    store, person = view.store, None if name is None else view.find(name)
    if organisation is None:
        found = holders.of_entities(store, None if person is None else [person])
    else:
        found = _at(store, organisation)
        found = found if person is None else found.filter(entity=person)
    if not view.whole:
        found = found.join(view.articles, on="article", how="semi")
    table = summarise(store, found, None if on is None else iso_prefix(on))
    if with_text:
        table = table.with_columns(sentences=_sentences(store, table["shown"]))
    return table.drop("entity", "shown")


def cite(store: Store, labels: Mapping[int, str]) -> list[str]:
    """For each of the entities that has roles, a sentence on its commonest, each with its first article."""
    table = summarise(store, holders.of_entities(store, labels))
    table = table.with_columns(pl.col("role").fill_null("")).with_columns(phrase=phrase("organisation"))
    cited = []
    for key, label in labels.items():
        rows = table.filter(entity=key).sort("articles", descending=True, maintain_order=True).head(CITED)
        parts = []
        for row in rows.iter_rows(named=True):
            days = " to ".join(
                dict.fromkeys(row[end][:10] for end in ("first_seen", "last_seen") if row[end])
            )
            facts = filter(None, (counted(row["articles"], "article"), days))
            parts.append(f"{row['phrase']} ({', '.join(facts)}) [{row['article_ids'][0]}]")
        cited += [f"Roles of {label}: {'; '.join(parts)}."] if parts else []
    return cited


def summarise(store: Store, found: pl.DataFrame, on: str | None = None) -> pl.DataFrame:
    """Gather :data:`holders.HELD` by person, role and organisation, in order of first mention.

    ``former`` is what the latest mention says. ``shown`` has the first, the last and a middle mention.
    """
    labels = queries.labels(store, _entities(found))
    found = with_kind(found).with_columns(
        organisation=pl.coalesce(_label("organisation_entity", labels, "name"), "organisation_name"),
        organisation_id=_label("organisation_entity", labels, "id"),
    )
    keys = {name: _key(name) for name in found["organisation"].drop_nulls().unique()}
    found = found.with_columns(place=pl.col("organisation").replace(keys).fill_null(""))
    # Within an article, one mention that does not say "former" outweighs the rest.
    found = found.sort(
        "published", "article_id", "former", "field", "start", "number", nulls_last=True
    ).unique([*_GROUP, "article"], keep="first", maintain_order=True)
    if on is not None:
        found = found.filter(_is_held(on).over(_GROUP))
    spread = pl.int_range(SENTENCES) * (pl.len() - 1) // (SENTENCES - 1)
    table = found.group_by(_GROUP).agg(
        pl.col("organisation_id").min(),
        former=pl.col("former").get(pl.col("published").count().clip(1) - 1) == 1,
        first_seen=pl.col("published").min(),
        last_seen=pl.col("published").max(),
        articles=pl.len().cast(pl.Int64),
        article_ids="article_id",
        shown=pl.struct("article", "field", "start", "end").gather(spread.unique(maintain_order=True)),
    )
    units = selecting.stored_units(store, table.filter(kind="")["entity"].unique())
    is_stray = (pl.col("kind") == "") & (pl.col("articles") * STORIES_FOR_A_TIE < pl.col("units"))
    table = table.join(units, on="entity", how="left").filter(~is_stray.fill_null(False))
    for column in ("role", "organisation"):
        table = table.join(commonest(found, _GROUP, column).drop("count"), on=_GROUP, how="left")
    table = table.with_columns(
        pl.when(pl.col("role") != "").then("role"),
        id=_label("entity", labels, "id"),
        name=_label("entity", labels, "name"),
    )
    table = table.sort("first_seen", "name", "id", "kind", "place", nulls_last=True)
    return table.select("entity", "id", "name", *_COLUMNS, "article_ids", "shown")


def _is_held(on: str) -> pl.Expr:
    """Of one role's mentions: whether it is printed as current in the period, or was and has not lapsed."""
    start = f"{on}-01-01"[:10] if len(on) == 4 else f"{on}-01"[:10]
    lapsed = date.fromordinal(max(date.fromisoformat(start).toordinal() - LAPSE.days, 1)).isoformat()
    published, current = pl.col("published"), pl.col("former") == 0
    during = (current & published.str.starts_with(on)).any()
    before = current.filter(published < on).last().fill_null(False)
    return during | (before & (current & (published >= lapsed)).any())


def _at(store: Store, organisation: str) -> pl.DataFrame:
    keys = [
        key
        for key, _, _, type in queries.labels(store, search.find_entities(store, organisation)).iter_rows()
        if type != "PERSON"
    ]
    wanted = {_key(name) for name in (organisation, *queries.labels(store, keys)["name"])}
    known = holders.organisation_names(store)
    found = holders.at_organisation(store, [name for name in known if _key(name) in wanted], keys)
    if found.is_empty():
        from rapidfuzz import process, utils

        near = process.extract(organisation, known, processor=utils.default_process, score_cutoff=80)
        hint = f" The nearest: {', '.join(repr(name) for name, *_ in near)}." if near else ""
        raise NewsgraphError(f"Nobody has a role at {organisation!r}.{hint}")
    return found


def _sentences(store: Store, shown: pl.Series) -> pl.Series:
    cut = []
    for batch in shown.to_frame().iter_slices(1_000):
        groups = batch["shown"].to_list()
        texts = queries.articles(store, {m["article"] for group in groups for m in group}, with_text=True)
        fields = {key: rest for key, *rest in texts.select("key", *FIELDS).iter_rows()}
        for group in groups:
            places = [(fields[m["article"]], [(m["field"], m["start"], m["end"])]) for m in group]
            cut.append(list(dict.fromkeys(text for place in places for text in cut_sentences(*place))))
    return pl.Series(cut, dtype=pl.List(pl.String))


def _entities(found: pl.DataFrame) -> pl.Series:
    return pl.concat([found["entity"], found["organisation_entity"]]).drop_nulls().unique()


def _label(column: str, labels: pl.DataFrame, wanted: str) -> pl.Expr:
    return pl.col(column).replace_strict(labels["key"], labels[wanted], default=None, return_dtype=pl.String)


def _key(organisation: str) -> str:
    """The same for "Acme" and "Acme Corp."."""
    return " ".join(parse_organisation(organisation, "ORG").core) or organisation
