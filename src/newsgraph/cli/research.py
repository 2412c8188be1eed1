"""Commands that read the results."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import newsgraph
from newsgraph.cli.options import Output, StorePath
from newsgraph.cli.printing import cell, harmless, print_frame, print_table
from newsgraph.cli.slicing import Against, AgainstSource, Chosen, picking, sliced
from newsgraph.wording import counted

if TYPE_CHECKING:
    from polars import DataFrame

app = typer.Typer()

Name = Annotated[str, typer.Argument(metavar="NAME", help="An id, any alias, or a surname that is clear.")]
Other = Annotated[str | None, typer.Argument(metavar="OTHER", help="A second name, for the pair.")]
Limit = Annotated[int, typer.Option("--limit", "-n", min=1, metavar="N", help="How many rows to print.")]
Seed = Annotated[int, typer.Option(min=0, metavar="N", help="The seed of the communities.")]
File = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="Write every row and column here, and print none."),
]


@app.command()
@picking
def people(
    options: dict[str, Any],
    name: Annotated[
        str | None, typer.Argument(help="An id, any alias, part of a name or a near miss.")
    ] = None,
    kind: Annotated[
        str, typer.Option("--type", metavar="TYPE", help="person, org, place or all.")
    ] = "person",
    limit: Limit = 20,
    store: StorePath = None,
) -> None:
    """Look someone up, or list the people in the most articles.

    \b
    newsgraph people gaddafi
    newsgraph people --type org -n 50
    newsgraph people --language de --during 2024
    """
    with newsgraph.open(store, readonly=True) as news:
        found = news.people(name, types=kind, limit=limit, **options)
        left_out = found["description"].has_nulls() and news.roles_left_out()
    if name is not None and found.is_empty():
        raise newsgraph.NewsgraphError(
            f"Nobody is called {name!r} or nearly so{' in these articles' * bool(options)}."
        )
    shown = ["id", "name", "articles", "first_seen", "last_seen"]
    shown += ["description"] if found["description"].count() else []
    shown += ["type"] if found["type"].n_unique() > 1 else []
    shown += ["authority_id"] if found["authority_id"].count() else []
    most = 4 if name is None else 12
    rows = [
        [*(row[column] for column in shown), _some([a for a in row["aliases"] if a != row["name"]], most)]
        for row in found.iter_rows(named=True)
    ]
    print_table([*(column.replace("_", " ") for column in shown), "also written"], rows)
    if left_out:
        print(f"Note: descriptions come from roles. {left_out}", file=sys.stderr)


@app.command()
def aliases(name: Name, store: StorePath = None) -> None:
    """List the spellings that were merged into one entity, and why.

    \b
    newsgraph aliases "Muammar Gaddafi"
    """
    with newsgraph.open(store, readonly=True) as news:
        found = news.aliases(name)
        entity_id, title = found.select("entity_id", "name").row(0)
        apart = news.matches(entity_id).filter(merged=False)
    print_frame(found.drop("entity_id", "name", "type"), f"{title} ({entity_id})")
    if len(apart):
        print()
        print_frame(apart.select("name_a", "name_b", "probability", "reason").head(10), "Kept apart")


@app.command()
def outlets(store: StorePath = None) -> None:
    """List the outlets, as --source takes them, with their articles and dates."""
    with newsgraph.open(store, readonly=True) as news:
        print_frame(news.outlets())


@app.command()
def status(
    as_json: Annotated[bool, typer.Option("--json", help="Print it all as JSON.")] = False,
    store: StorePath = None,
) -> None:
    """Show what the store holds, what is not built yet, and the health of its feeds."""
    from newsgraph.cli.feeds import print_health
    from newsgraph.store.status import summary

    with newsgraph.open(store, readonly=True) as news:
        if as_json:
            print(json.dumps(news.status(), indent=2))
            return
        for topic, line in summary(news.status()):
            print(f"{topic:13}{harmless(line)}")
        print_health(news)


@app.command()
@sliced
def export(
    chosen: Chosen,
    what: Annotated[
        str,
        typer.Argument(
            help="articles, mentions, roles, quotes, entities, aliases, matches, edges, nodes, graph, "
            "talk (who talks about whom) or verdicts."
        ),
    ],
    output: Output,
    with_text: Annotated[
        bool, typer.Option("--with-text", help="Include the text of articles or quotes.")
    ] = False,
    seed: Seed = 0,
) -> None:
    """Write a table (CSV, TSV, Parquet, JSON Lines, JSON, xlsx) or the graph (GraphML, GEXF).

    \b
    newsgraph export edges -o edges.csv
    newsgraph export talk -o who-on-whom.graphml
    newsgraph export graph -o 2018.gexf --during 2018 --window sentence
    """
    _wrote(rows := chosen.slice.export(what, output, with_text=with_text, seed=seed), output, what)
    if not rows and what.lower() not in ("verdicts", "quotes", "talk"):
        chosen.explain_empty(of="ties" if what.lower() in ("edges", "nodes", "graph") else "evidence")


@app.command()
@sliced
def ties(
    chosen: Chosen,
    name: Annotated[str | None, typer.Argument(help="Whose ties; by default everyone's.")] = None,
    against: Against = None,
    against_source: AgainstSource = None,
    with_articles: Annotated[
        bool, typer.Option("--with-articles", help="Add the ids of the articles behind each tie.")
    ] = False,
    companions: Annotated[
        bool, typer.Option("--companions", help="Also list those often named with NAME who fail the test.")
    ] = False,
    limit: Limit = 20,
    output: File = None,
) -> None:
    """Show the strongest ties, in any slice or in one slice against another.

    \b
    newsgraph ties "Robert Mueller" --window sentence
    newsgraph ties "Robert Mueller" --during 2018 --against 2017 --with-articles -o ties.csv
    """
    part, other = chosen.slice, chosen.against(against, against_source)
    if companions and (name is None or other is not None):
        raise newsgraph.NewsgraphError("--companions needs a name, and no second slice to compare with.")
    if other is not None:
        found = part.compare(other, name, with_articles=with_articles)
    elif name is not None:
        found = part.ties(name, with_articles=with_articles, companions=companions)
    elif with_articles:
        raise newsgraph.NewsgraphError("--with-articles needs a name.")
    else:
        found = part.edges()
    if found.is_empty():
        chosen.explain_empty(name, of="ties")
    if saved(chosen, found, output, name=name, against=other and other.provenance.get("slice")):
        return
    names = ["source_name", "target_name"] if name is None else ["name"]
    articles = ["article_ids"] if with_articles else []
    subject = "Ties" if name is None else f"Ties of {chosen.who(name)}"
    if other is None:
        shown = ["count", "expected", "npmi", "p_value", *(["tied"] if companions else [])]
        print_rows(found.select(*names, *shown, *articles), limit, subject)
        return
    for here, there, where in (
        (True, False, f"only in the first ({part.description})"),
        (False, True, f"only in the second ({other.description})"),
        (True, True, "in both"),
    ):
        behind = [column if here else f"{column}_other" for column in articles]
        rows = found.filter(tied=here, tied_other=there).select(
            *names, "count", "count_other", "p_difference", *behind
        )
        if len(rows):
            print_rows(rows, limit, f"{subject} {where}")
        else:
            print(f"{subject} {harmless(where)}: none")
        print()


@app.command()
@sliced
def evidence(
    chosen: Chosen,
    name: Name,
    other: Other = None,
    with_text: Annotated[
        bool, typer.Option("--with-text", help="Put the sentences in the file too.")
    ] = False,
    limit: Limit = 10,
    output: File = None,
) -> None:
    """Show the articles and sentences behind an entity or an edge, earliest first.

    \b
    newsgraph evidence "Robert Mueller" "Roger Stone" --during 2018
    """
    every = chosen.slice.evidence(name, other, with_text=with_text and output is not None)
    if every.is_empty():
        chosen.explain_empty(name, other)
    if saved(chosen, every, output, name=name, other=other):
        return
    stories = counted(every["story_id"].n_unique(), "story", "stories")
    print(f"{chosen.who(name, other)}: {counted(len(every), 'article')} in {stories}")
    for row in chosen.slice.evidence(name, other, limit=limit).iter_rows(named=True):
        print(f"\n{cell(row['published']) or 'undated'}  {cell(row['source'])}  {cell(row['title'])}")
        print(f"  {cell(row['article_id'])}  {cell(row['url'])}".rstrip())
        for sentence in (row["sentences"] or [])[:3]:
            print(f"  > {harmless(sentence)}")
    print_more(len(every) - limit)


@app.command()
@sliced
def timeline(
    chosen: Chosen,
    name: Name,
    other: Other = None,
    every: Annotated[str, typer.Option(metavar="STEP", help="day, week, month, quarter or year.")] = "month",
    output: File = None,
) -> None:
    """Count an entity or a pair over time, beside all the news of each period.

    \b
    newsgraph timeline "Robert Mueller" --every quarter --since 2017
    """
    found = chosen.slice.timeline(name, other, every=every)
    if not found["count"].sum():
        chosen.explain_empty(name, other, of="timeline")
    if saved(chosen, found, output, name=name, other=other, every=every):
        return
    named = (found["count"] > 0).arg_true()
    rows = found[named[0] : named[-1] + 1].rows() if len(named) else []
    highest = max((count for _, count, _, _ in rows), default=1)
    print_table(
        ["period", "count", "total", "share", ""],
        [
            (*row, "no news" if share is None else f"{share:6.1%}", "#" * -(-30 * row[1] // highest))
            for *row, share in rows
        ],
        chosen.who(name, other),
    )


@app.command()
@sliced
def rising(
    chosen: Chosen,
    days: Annotated[int, typer.Option(metavar="N", help="How many of the last days are recent.")] = 30,
    against: Against = None,
    against_source: AgainstSource = None,
    limit: Limit = 20,
    output: File = None,
) -> None:
    """Show who is named more of late than before, or more in one slice than in another.

    \b
    newsgraph rising --days 7
    newsgraph rising --source "Fox*" --against-source "CNN*"
    """
    notes: dict[str, Any]
    if (other := chosen.against(against, against_source)) is None:
        found, notes = chosen.slice.rising(days), {"days": days}
        title = f"Named more in the {days} days up to {chosen.slice.last_day} than before"
    else:
        found = chosen.slice.compare_coverage(other)
        found, notes = found.filter(found["g"] > 0), {"against": other.provenance.get("slice")}
        title = (
            f"Named more in the first ({chosen.slice.description}) than in the second ({other.description})"
        )
    if found.is_empty():
        chosen.explain_empty(otherwise="Nobody who reaches the floor (--min-count) has a larger share.")
    if not saved(chosen, found, output, **notes):
        print_rows(found.drop("id", "type", "g"), limit, title)


@app.command()
@sliced
def communities(
    chosen: Chosen,
    seed: Seed = 0,
    resolution: Annotated[float, typer.Option(metavar="R", help="Above 1 gives more, smaller ones.")] = 1.0,
    betweenness: Annotated[
        int, typer.Option(min=0, metavar="N", help="Add betweenness to the file, from N starting nodes.")
    ] = 0,
    limit: Limit = 20,
    output: File = None,
) -> None:
    """Show the communities of the graph, each by its most central members.

    \b
    newsgraph communities --during 2016 --seed 1 -o nodes.csv
    """
    found = chosen.slice.nodes(seed=seed, resolution=resolution, betweenness=betweenness)
    if found.is_empty():
        chosen.explain_empty(of="ties")
    if not saved(chosen, found, output, seed=seed, resolution=resolution, betweenness=betweenness):
        members = found.sort("pagerank", "id", descending=True).group_by("community").agg(members="name")
        members = members.sort("community")
        print_rows(members.insert_column(1, members["members"].list.len().rename("size")), limit, most=6)


def saved(chosen: Chosen, table: DataFrame, output: Path | None, **notes: Any) -> bool:
    if output is not None:
        chosen.slice.save(table, output, **{name: note for name, note in notes.items() if note is not None})
        _wrote(len(table), output)
    return output is not None


def _wrote(count: int, output: Path, what: str = "") -> None:
    from newsgraph.wording import counted

    print(f"Wrote {counted(count, 'edge' if what.lower() == 'graph' else 'row')} to {output}.")


def print_rows(table: DataFrame, limit: int, title: str | None = None, most: int = 3) -> None:
    rows = [[_some(v, most) if isinstance(v, list) else v for v in row] for row in table[:limit].rows()]
    sides = {"count": "first", "count_other": "second", "article_ids_other": "article_ids"}
    headings = table.rename(sides, strict=False).columns if "count_other" in table else table.columns
    print_table([name.replace("_", " ") for name in headings], rows, title)
    print_more(len(table) - limit)


def _some(values: list[str], most: int) -> list[str]:
    return values if len(values) <= most else [*values[:most], f"and {len(values) - most:,} more"]


def print_more(left: int) -> None:
    if left > 0:
        print(f"... and {left:,} more: raise --limit, or write them all with -o FILE.")
