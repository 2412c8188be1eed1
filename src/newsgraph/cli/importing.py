"""Commands that get articles in."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Literal

import typer

import newsgraph
from newsgraph.cli.options import Scheduler, StorePath, Tagger, Workers
from newsgraph.cli.printing import harmless

if TYPE_CHECKING:
    from newsgraph.pipeline.importing import ImportReport

app = typer.Typer()


@app.command("import")
def import_articles(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Files or folders.")],
    store: StorePath = None,
    use_mentions: Annotated[
        bool, typer.Option("--use-mentions", help="Take each row's mentions instead of tagging it.")
    ] = False,
    workers: Workers = None,
    tagger: Tagger = None,
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FIELD=NAME", help="The column, or dotted path, that holds a field; repeatable."
        ),
    ] = None,
    date_order: Annotated[
        Literal["day-first", "month-first"] | None,
        typer.Option(help="How to read 01/02/2024, where a file's other dates do not show it."),
    ] = None,
    encoding: Annotated[str, typer.Option(metavar="NAME", help="That of the text files.")] = "utf-8",
    since: Annotated[
        str | None, typer.Option(metavar="DATE", help="The first year, month, day or instant (UTC).")
    ] = None,
    until: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="The last, included whole. Dates leave out undated articles."),
    ] = None,
    scheduler: Scheduler = None,
) -> None:
    """Read existing articles into the store.

    Takes downloads from Nexis, Factiva and ProQuest, saved replies of news APIs, NITF, NewsML, Reuters-21578,
    JSON Lines, JSON, CSV, TSV, Parquet, workbooks, WARC, text, Word, RTF and HTML, plain or compressed, and
    folders of them. The fields are id, url, source, published, title and text; only text is needed.
    Importing again adds nothing, so an interrupted import resumes. If a row is bad, the rest are
    imported and the exit status is 1.

    \b
        newsgraph import archive-*.jsonl.gz
        newsgraph import "Files(500).DOCX" Factiva.rtf --since 2020 --until 2021-06
        newsgraph import clippings.xlsx --column text="Story body" --date-order day-first
    """
    from newsgraph.ingest.files.sources import list_sources

    if bad := [choice for choice in column or [] if "=" not in choice]:
        raise typer.BadParameter(f"write it like text=Body, not {bad[0]!r}", param_hint="--column")
    sources = list_sources(files)  # before a store is made for nothing
    printed = 0
    with newsgraph.open(store) as news, _progress() as show:

        def watch(report: "ImportReport") -> None:
            nonlocal printed
            for problem in report.problems[printed:]:
                print(harmless(f"{problem}."), file=sys.stderr)
            printed = len(report.problems)
            show(report.added + report.updated + report.unchanged, report.bytes_read, report.bytes_total)

        report = news.import_articles(
            sources,
            use_mentions=use_mentions,
            workers=workers,
            tagger=tagger,
            columns=dict(choice.split("=", 1) for choice in column or []),
            date_order=date_order,
            encoding=encoding,
            since=since,
            until=until,
            scheduler=scheduler,
            watch=watch,
        )
    _summarise(report)
    if report.failed:
        raise typer.Exit(1)


@app.command()
def retag(
    store: StorePath = None, tagger: Tagger = None, workers: Workers = None, scheduler: Scheduler = None
) -> None:
    """Find the names again in articles that another tagger read, or that none could.

    Run it after an upgrade that changes the built-in tagger, or to change taggers. Articles that came
    with their own mentions are left alone.

    \b
        newsgraph retag
        newsgraph retag --tagger spacy:en_core_web_lg
    """
    with newsgraph.open(store, create=False) as news, _progress() as show:
        total = news.stale_readings(tagger)
        done = news.retag(
            tagger=tagger, workers=workers, scheduler=scheduler, watch=lambda n: show(n, n, total)
        )
    print(f"Retagged {_articles(done)}. Next: newsgraph build" if done else "Nothing to retag.")


def _summarise(report: "ImportReport") -> None:
    counts = {
        "already there": report.unchanged,
        "updated": report.updated,
        "cut short (the stored text was kept)": report.poorer,
        "in a language that needs --tagger (kept, but left out of the graph)": report.set_aside,
        "outside the dates": report.outside_dates,
        "undated and so left out": report.undated,
        "deleted earlier, and left out": report.deleted,
        "files or pages of other kinds passed over": report.passed_over,
        "row or file failed" if report.failed == 1 else "rows or files failed": report.failed,
    }
    print(
        "; ".join([f"Added {_articles(report.added)}", *(f"{n:,} {what}" for what, n in counts.items() if n)])
        + "."
    )
    for table, columns in list(report.columns.items())[:10]:
        if any(field != column for field, column in columns.items()):
            taken = ", ".join(f"{field}={column}" for field, column in columns.items())
            print(harmless(f"Columns of {table}: {taken}."))
    if report.shared_ids:
        id, other = report.shared_ids[0]
        notice = f"Different articles had the same id. All are kept, some under a longer id: {id} as {other}"
        more = len(report.shared_ids) - 1
        print(harmless(notice) + (f", and {more:,} more." if more else "."), file=sys.stderr)
    if report.added or report.updated:
        print("Next: newsgraph build")


def _articles(count: int) -> str:
    from newsgraph.wording import counted

    return counted(count, "article")


@contextmanager
def _progress() -> Iterator[Callable[[int, int, int | None], object]]:
    """A bar on a terminal, and nothing in a log. Takes the articles so far, the work done and its total."""
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, refresh_per_second=2) as bar:
        task = bar.add_task("Annotations", total=None)
        yield lambda count, done, total: bar.update(
            task, description=_articles(count), completed=done, total=total
        )
