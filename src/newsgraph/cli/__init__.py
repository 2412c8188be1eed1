"""The command line: it parses, calls the library and prints."""

import io
import os
import sys
from typing import Annotated

import typer

import newsgraph
from newsgraph.cli import (
    building,
    compare,
    demo,
    eval_names,
    eval_ner,
    eval_records,
    feeds,
    importing,
    records,
    research,
    verdicts,
    viewing,
)
from newsgraph.cli.options import StorePath

app = typer.Typer(
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    add_completion=False,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for subject in (demo, importing, feeds, building, research, verdicts, compare, records, viewing):
    app.add_typer(subject.app)

evaluation = typer.Typer(no_args_is_help=True, help="Measure accuracy against labelled data.")
for subject in (eval_ner, eval_names, eval_records):
    evaluation.add_typer(subject.app)
app.add_typer(evaluation, name="eval")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"newsgraph {newsgraph.__version__}")
        raise typer.Exit


@app.callback()
def _newsgraph(
    store: StorePath = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Find the people in the news, and who is mentioned with whom. Try `newsgraph demo`."""
    if store is not None:
        os.environ["NEWSGRAPH_STORE"] = str(store)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # names come in every script; pipes may not
    try:
        app(prog_name="newsgraph")
    except (newsgraph.NewsgraphError, OSError) as error:
        sys.exit(f"Error: {error}")
