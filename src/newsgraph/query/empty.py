"""Why a question got no rows, and what would give some."""

from __future__ import annotations

import polars as pl

from newsgraph.query import questions
from newsgraph.query.view import View
from newsgraph.store import queries, selecting
from newsgraph.wording import counted


def explain(view: View, a: int | None, b: int | None, of: str) -> str | None:
    if of == "ties":
        return why_no_ties(view, a) if (view.edges if a is None else view.edges_of(a)).is_empty() else None
    return no_articles(view) if view.build is None else why_empty(view, a, b, dated=of == "timeline")


def no_articles(view: View) -> str | None:
    """Which of the slice's conditions leaves it without articles, if it has none."""
    bounds, everything = view.selection.bounds, selecting.Bounds()

    def has_any(within: selecting.Bounds) -> bool:
        return bool(next(selecting.article_batches(view.store, within, 1)))

    if has_any(bounds):
        return None
    if not has_any(everything):
        return "The store has no articles. `newsgraph import` reads some."
    dated = selecting.outlets(view.store).select(pl.min("first_seen"), pl.max("last_seen")).row(0)
    if not has_any(selecting.Bounds(bounds.since, bounds.until)):
        span = f"run from {dated[0][:10]} to {dated[1][:10]}" if dated[0] else "have no dates"
        return f"No article is of those dates: the store's {span}."
    if bounds.text and not has_any(selecting.Bounds(text=bounds.text)):
        return f"No article has the words {bounds.text!r}."
    return f"No article meets all the conditions at once ({view.describe()})."


def why_empty(view: View, a: int | None = None, b: int | None = None, *, dated: bool = False) -> str | None:
    """What the slice lacks: articles, these entities, their meeting or, if ``dated``, dates."""
    if reason := no_articles(view):
        return reason
    if view.articles.is_empty():
        return "None of these articles is in the graph: they are not built yet, or not in a tagged language."
    keys, names = [key for key in (a, b) if key is not None], []
    for key in keys:
        _, _, name, kind = queries.labels(view.store, [key]).row(0)
        names.append(name)
        if kind not in view.selection.types:
            flags = " ".join(f"--type {each.lower()}" for each in (kind, *view.selection.types))
            return f"{name} is of type {kind.lower()}, which the slice leaves out. Give both types: {flags}."
        if key not in view.around(key)[1].entities:
            if not queries.articles_naming(view.store, key):
                return f"{name} is named only in bylines, credits or teasers, which do not count."
            return f"{name} is not named in this slice ({view.describe()})."
    if a is not None and b is not None and b not in view.around(a)[1].beside(a)["entity"]:
        return f"No {view.selection.window} of this slice names both {names[0]} and {names[1]}."
    if dated and a is not None and not questions.timeline(view, a, b, "year")["count"].sum():
        return f"None of the articles that name {' and '.join(names)} has a date."
    return None


def why_no_ties(view: View, key: int | None) -> str:
    if reason := why_empty(view, key):
        return reason
    floor = view.selection.min_count
    looser = f"Try {'--correction fdr or ' * (view.selection.correction == 'bonferroni')}a larger --alpha"
    if key is None:
        from newsgraph.graph.counts import without_lists

        matrix = without_lists(view.counted.matrix, view.selection.max_names)
        pairs = (matrix.T @ matrix).tocoo()
        counts, who = pl.Series(pairs.data[pairs.row < pairs.col]), "Nobody is"
    else:
        met = view.around(key)[1].beside(key).group_by("entity").agg(pl.col("unit").n_unique())
        counts, who = met["unit"], f"{queries.labels(view.store, [key])[0, 'name']} is not"
        looser += "; --companions lists them"
    if counts.is_empty():
        return f"{who} named in one {view.selection.window} with anyone else."
    if passing := int((counts >= floor).sum()):
        return (
            f"{counted(passing, 'pair')} at or past the floor of {floor}, but none passes the test. {looser}."
        )
    most = counted(counts.sort()[-1], "time")
    return f"{who} named with anyone more than {most}, and a tie needs {floor}. Try a lower --min-count."
