"""The options that pick a slice, which every command of research takes."""

from __future__ import annotations

import functools
import inspect
import sys
from collections.abc import Callable, Container
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import newsgraph
from newsgraph.cli.options import StorePath
from newsgraph.cli.printing import harmless
from newsgraph.wording import counted

if TYPE_CHECKING:
    from newsgraph.api.slices import Slice

_OPTIONS: dict[str, tuple[Any, str, str, str]] = {
    "during": (str, "--during", "PERIOD", "Only 2018, 2018-03, 2018-03-05 or a range: 2017..2018-06."),
    "since": (str, "--since", "DATE", "The first year, month, day or instant (UTC)."),
    "until": (str, "--until", "DATE", "The last, included whole. Dates leave out undated articles."),
    "sources": (list[str], "--source", "OUTLET", "Only this outlet; * stands for anything. Repeatable."),
    "language": (list[str], "--language", "CODE", "Only this language, such as de. Repeatable."),
    "text": (str, "--text", "QUERY", 'Only articles with these words: "a phrase", prefix*, AND, OR, NOT.'),
    "naming": (
        list[str],
        "--naming",
        "NAME",
        "Only articles that name this entity. Repeat it for any of several.",
    ),
    "article_ids": (
        Path,
        "--article-ids",
        "FILE",
        "Only these: an id to a line, or a table with an id column.",
    ),
    "types": (list[str], "--type", "TYPE", "Only person, org or place. Repeatable."),
    "window": (str, "--window", "WINDOW", "What names must share: article, paragraph or sentence."),
    "count": (str, "--count", "UNIT", "Count stories, outlets or articles. [default: as built]"),
    "min_count": (int, "--min-count", "N", "The floor on an edge's count. [default: as built]"),
    "test": (str, "--test", "TEST", "degrees, chi2, g or fisher. [default: as built]"),
    "correction": (str, "--correction", "KIND", "bonferroni, fdr or none. [default: as built]"),
    "alpha": (float, "--alpha", "LEVEL", "The level before correction. [default: as built]"),
    "max_names": (int, "--max-names", "N", "A unit with more names makes no pairs. [default: as built]"),
}

Against = Annotated[
    str | None, typer.Option("--against", metavar="PERIOD", help="Compare with this period, as in --during.")
]
AgainstSource = Annotated[
    list[str] | None,
    typer.Option("--against-source", metavar="OUTLET", help="Compare with this outlet. Repeatable."),
]


class Chosen:
    """The open store, and the slice of it that the options picked."""

    def __init__(self, news: newsgraph.Newsgraph, options: dict[str, Any]) -> None:
        self.news = news
        self.options = options
        self.slice = self._noted(news.slice(**options))

    def against(self, period: str | None, sources: list[str] | None) -> Slice | None:
        """The slice that differs from this one only in its dates or outlets, if either is given."""
        changes: dict[str, Any] = {"during": period, "since": None, "until": None} if period else {}
        changes |= {"sources": sources} if sources else {}
        if not changes:
            return None
        other = self.news.slice(**self.options | changes)
        return other if other.undated == self.slice.undated else self._noted(other)

    def who(self, *names: str | None) -> str:
        """The entities that were meant, so that a wrong guess at a surname shows."""
        meant = (self.news.entity(name) for name in names if name is not None)
        return harmless(" and ".join(f"{entity['name']} ({entity['id']})" for entity in meant))

    def explain_empty(
        self, name: str | None = None, other: str | None = None, *, of: str = "evidence", otherwise: str = ""
    ) -> None:
        """Say why an answer is empty, beside the answer so that a pipe still gets only the table."""
        if reason := self.slice.why_empty(name, other, of=of) or otherwise:
            print(f"Nothing found. {harmless(reason)}", file=sys.stderr)

    @staticmethod
    def _noted(part: Slice) -> Slice:
        if part.undated:
            print(
                f"Note: the dates leave out {counted(part.undated, 'article')} with no date.", file=sys.stderr
            )
        return part


def sliced(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command ``--store`` and the slice options, and pass it a :class:`Chosen` first."""

    @functools.wraps(command)
    def run(store: Path | None, **given: Any) -> None:
        options = {name: given.pop(name) for name in _OPTIONS}
        with newsgraph.open(store, readonly=True) as news:
            command(Chosen(news, options), **given)

    return _with_options(run, command, _OPTIONS)


def picking(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command only the options that choose articles, and pass it those given first."""
    names = list(takewhile("types".__ne__, _OPTIONS))

    @functools.wraps(command)
    def run(**given: Any) -> None:
        command({name: value for name in names if (value := given.pop(name)) is not None}, **given)

    return _with_options(run, command, names)


def _with_options(
    run: Callable[..., None], command: Callable[..., None], names: Container[str]
) -> Callable[..., None]:
    added: dict[str, Any] = {
        name: Annotated[kind | None, typer.Option(flag, metavar=metavar, help=text)]
        for name, (kind, flag, metavar, text) in _OPTIONS.items()
        if name in names
    }
    own = list(inspect.signature(command, eval_str=True).parameters.values())[1:]
    parameters = [parameter for parameter in own if parameter.name != "store"] + [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        for name, annotation in (added | {"store": StorePath}).items()
    ]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
