"""The commands on who is quoted."""

from __future__ import annotations

import warnings
from datetime import date
from typing import Annotated

import typer

from newsgraph.cli.printing import cell, harmless, print_table
from newsgraph.cli.research import File, Limit, Name, print_more, saved
from newsgraph.cli.slicing import Chosen, sliced
from newsgraph.wording import counted

app = typer.Typer()

WithText = Annotated[bool, typer.Option("--with-text", help="Put the words in the file too.")]


@app.command()
@sliced
def quotes(
    chosen: Chosen,
    name: Name,
    about: Annotated[
        str | None, typer.Option(metavar="OTHER", help="Only quotes that name this entity.")
    ] = None,
    kind: Annotated[
        str | None, typer.Option("--kind", metavar="KIND", help="direct, indirect or mixed.")
    ] = None,
    with_text: WithText = False,
    limit: Limit = 10,
    output: File = None,
) -> None:
    """Show what somebody said, earliest first. A wire story counts once.

    \b
    newsgraph quotes "Nancy Pelosi" --during 2019 --kind direct
    newsgraph quotes Pelosi --about Trump --with-text -o said.csv
    """
    part = chosen.slice
    every = part.quotes(name, about=about, kind=kind, with_text=with_text and output is not None)
    if every.is_empty():
        chosen.explain_empty(name, otherwise="No article of this slice has such a quote.")
    if saved(chosen, every, output, name=name, about=about, kind=kind, left_out=part.without_quotes):
        return
    subject = chosen.who(name) + (f" on {chosen.who(about)}" if about else "")
    stories = counted(every["story_id"].n_unique(), "story", "stories")
    print(f"{subject}: {counted(len(every), 'quote')} in {stories}")
    last = None
    for row in part.quotes(name, about=about, kind=kind, with_text=True, limit=limit).iter_rows(named=True):
        if last != (last := row["article_id"]):
            print(f"\n{cell(row['published']) or 'undated'}  {cell(row['source'])}  {cell(row['title'])}")
            print(f"  {cell(row['article_id'])}  {cell(row['url'])}".rstrip())
        words = " ".join((row["text"] or "(the text is no longer kept)").split())
        print(f"  {row['kind']:8} > {harmless(words)}")
    print_more(len(every) - limit)


@app.command()
@sliced
def sources(
    chosen: Chosen,
    by: Annotated[
        list[str] | None,
        typer.Option(
            metavar="GROUP",
            help="person (the default), outlet, role, gender, day, week, month, quarter or year. Repeatable.",
        ),
    ] = None,
    limit: Limit = 20,
    output: File = None,
) -> None:
    """Show who is quoted and who is only talked about, with 95% intervals.

    It counts people in stories. The share is the part of a row's that are quoted. The voice is the row's
    part of all who are quoted, within any groups before the last.

    \b
    newsgraph sources --during 2019
    newsgraph sources --by outlet --by gender -o voices.csv
    """
    found = chosen.slice.sources(by or "person")
    if found.is_empty():
        chosen.explain_empty(otherwise="No article that was read for quotes names a person.")
    if saved(chosen, found, output, by=by, left_out=chosen.slice.without_quotes):
        return
    plain = [column for column in found.columns[: found.columns.index("quotes")] if column != "id"]
    rows = [
        [
            *(_group(row[column], column) for column in plain),
            *(_interval(row[name], row[f"{name}_low"], row[f"{name}_high"]) for name in ("share", "voice")),
        ]
        for row in found[:limit].iter_rows(named=True)
    ]
    print_table([*(column.replace("_", " ") for column in plain), "share quoted", "voice"], rows)
    print_more(len(found) - limit)


@app.command()
@sliced
def gender(
    chosen: Chosen, name: Name, with_text: WithText = False, limit: Limit = 10, output: File = None
) -> None:
    """Show how the articles refer to a person, with the honorifics and pronouns that say so.

    Gender is never guessed from a name. It rests on the whole store; a slice narrows only the evidence.

    \b
    newsgraph gender "Robin Vos"
    """
    part = chosen.slice
    every = part.gender_evidence(name, with_text=with_text and output is not None)
    if saved(chosen, every, output, name=name, left_out=part.without_quotes):
        return
    with warnings.catch_warnings():
        if part.without_quotes:  # it has just been said, of the slice
            warnings.filterwarnings("ignore", "Quotes and gender leave out")
        found = chosen.news.gender(name)
        shown = part.gender_evidence(name, with_text=True, limit=limit)
    votes = f"{counted(found['female'], 'story says', 'stories say')} female, {found['male']:,} male"
    print(f"{chosen.who(name)}: {found['gender'] or 'unknown'} ({votes})")
    if len(shown):
        columns = ("published", "article_id", "gender", "word", "sentence")
        print_table([column.replace("_", " ") for column in columns], shown.select(columns).iter_rows())
    print_more(len(every) - limit)


def _group(value: object, column: str) -> object:
    if isinstance(value, date):
        forms = {"year": "%Y", "quarter": f"%Y-Q{(value.month + 2) // 3}", "month": "%Y-%m"}
        return value.strftime(forms.get(column, "%Y-%m-%d"))
    return "unknown" if value is None else value


def _interval(share: float | None, low: float, high: float) -> str:
    return "" if share is None else f"{share:6.1%} ({low * 100:.1f}-{high * 100:.1f})"
