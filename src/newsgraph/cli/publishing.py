"""The commands that draw figures and find brokers."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from newsgraph.cli.options import Encoding, Output
from newsgraph.cli.printing import harmless
from newsgraph.cli.research import File, Limit, print_rows, saved
from newsgraph.cli.slicing import Chosen, sliced

app = typer.Typer()

By = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="The table's column of groups. [default: group]")
]


@app.command()
@sliced
def figure(
    chosen: Chosen,
    output: Output,
    names: Annotated[
        list[str] | None, typer.Argument(help="One for a circle, several for timelines.")
    ] = None,
    kind: Annotated[
        str | None,
        typer.Option("--kind", metavar="KIND", help="network, circle or timeline. [default: by the names]"),
    ] = None,
    top: Annotated[
        int | None, typer.Option(metavar="N", help="How many names. [default: 50, 24 or 5, by the kind]")
    ] = None,
    groups: Annotated[Path | None, typer.Option(metavar="TABLE", help="Mark these groups by shape.")] = None,
    by: By = None,
    encoding: Encoding = None,
    every: Annotated[
        str | None, typer.Option(metavar="STEP", help="day, week, month, quarter or year. [default: to fit]")
    ] = None,
    width: Annotated[
        float, typer.Option(metavar="MM", help="The printed width; type is 7 points at it.")
    ] = 170,
    font: Annotated[
        str | None, typer.Option(metavar="NAME", help="An installed font. [default: DejaVu Sans]")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="The seed of the layout.")] = 0,
) -> None:
    """Draw the network, a person's circle or timelines for print, as SVG, PDF or PNG.

    It prints a caption. A name that ends in .gexf gives Gephi the same nodes in the same places.

    \b
    newsgraph figure -o network.pdf --during 2018 --groups parties.csv
    newsgraph figure "Robert Mueller" -o circle.svg
    newsgraph figure "Robert Mueller" "James Comey" -o timelines.png --width 85
    """
    drawn = chosen.slice.figure(
        output,
        names or (),
        kind=kind,
        top=top,
        seed=seed,
        every=every,
        width=width,
        font=font,
        groups=groups,
        by=by,
        encoding=encoding,
    )
    print(f"Wrote {output}.\n{harmless(drawn.caption)}")


@app.command()
@sliced
def brokers(
    chosen: Chosen,
    groups: Annotated[Path, typer.Argument(metavar="TABLE", help="A name or id, and a group, in each row.")],
    by: By = None,
    encoding: Encoding = None,
    limit: Limit = 20,
    output: File = None,
) -> None:
    """Show who stands between your groups: tied to two people of different groups who have no tie.

    \b
    newsgraph brokers members.csv --by party --during 2018
    """
    found = chosen.slice.brokers(groups, by=by, encoding=encoding)
    if not saved(chosen, found, output, groups=groups.name, by=by) and len(found):
        print_rows(found.drop("id", "type"), limit)
    if found.is_empty():
        chosen.explain_empty(of="ties", otherwise="No two of the table's names are tied to each other.")
