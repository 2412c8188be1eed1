"""The command line: it parses, calls the library and prints."""

import io
import os
import re
import sys
import warnings
from typing import Annotated

import typer

import newsgraph
from newsgraph.cli import (
    auditing,
    build,
    compare,
    demo,
    eval_names,
    eval_ner,
    eval_records,
    feeds,
    importing,
    linking,
    publishing,
    quotes,
    records,
    removing,
    research,
    roles,
    verdicts,
    viewing,
    watching,
)
from newsgraph.cli.guards import guarded
from newsgraph.cli.options import StorePath
from newsgraph.cli.printing import harmless
from newsgraph.garbage import collect_seldom

app = typer.Typer(
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    add_completion=False,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for subject in (
    demo,
    importing,
    feeds,
    build,
    research,
    roles,
    quotes,
    publishing,
    watching,
    verdicts,
    auditing,
    removing,
    compare,
    records,
    linking,
    viewing,
):
    app.add_typer(subject.app)

evaluation = typer.Typer(no_args_is_help=True, help="Measure accuracy against labelled data.")
for subject in (eval_ner, eval_names, eval_records):
    evaluation.add_typer(subject.app)
app.add_typer(evaluation, name="eval")


def _finish(group: typer.Typer) -> None:
    """Guard every command, and list it by its whole first sentence, which would be cut to fit one line."""
    for command in group.registered_commands:
        if command.callback:
            command.short_help = re.split(r"(?<=\.)\s", command.callback.__doc__ or "")[0]
            command.callback = guarded(command.callback)
    for inner in group.registered_groups:
        if inner.typer_instance:
            _finish(inner.typer_instance)


_finish(app)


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
    collect_seldom()
    sys.stdout = sys.stdout or io.StringIO()  # there is none after `>&-`
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # names come in every script; pipes may not
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {harmless(str(message))}\n"
    try:
        try:
            app(prog_name="newsgraph")
        finally:
            sys.stdout.flush()  # now, while a closed pipe or a full disk can still be told apart from a fault
    except BrokenPipeError:
        _drop_output()
        sys.exit(1)
    except newsgraph.NewsgraphError as error:
        sys.exit("\n".join(map(harmless, f"Error: {error}".split("\n"))))
    except OSError as error:
        _drop_output()
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(harmless(f"Error: {place}{error.strerror or error}."))
    except MemoryError:
        sys.exit("Error: there is not enough memory. docs/reference/limits.md says what a job needs.")


def _drop_output() -> None:
    """What could not be written would be tried again at exit, and fail with a dump of Python's."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
