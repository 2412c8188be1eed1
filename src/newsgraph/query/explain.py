"""Why two names were merged, kept apart, or joined by an edge."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import msgspec
import polars as pl

from newsgraph import names
from newsgraph.graph.counts import UNITS
from newsgraph.graph.null_model import Margins
from newsgraph.graph.significance import judge_pairs
from newsgraph.matching.resolution import constraints, fusion
from newsgraph.matching.resolution.conflicts import is_by_initials, is_turned
from newsgraph.matching.resolution.settings import BuildSettings
from newsgraph.matching.resolution.spellings import reference_key
from newsgraph.model import TYPES
from newsgraph.model.annotations import text_key
from newsgraph.query.evidence import sentences
from newsgraph.query.link_constraints import link_constraints
from newsgraph.query.roles import cite
from newsgraph.query.verdicts import Named, describe, means, named
from newsgraph.store import Store, annotated, build_inputs, queries, results, search, verdicts
from newsgraph.wording import counted

EXAMPLES = 2


class Step(NamedTuple):
    """One comparison of two names."""

    name_a: str
    name_b: str
    probability: float
    reason: str
    evidence: pl.DataFrame
    """``evidence, value, weight``, the weightiest first. The weights add up to the log-odds, or for the
    paper's method to the score."""


@dataclass(frozen=True)
class Explanation:
    same: bool
    summary: list[str]
    """The finding in a few sentences: identity, roles, verdicts, and the edge."""
    steps: list[Step]
    """For merged names, the comparisons that lead from one to the other; otherwise the closest call."""
    edge: dict[str, Any] | None
    """The pair's ``count, expected, chi2, p_value, npmi`` and whether it is ``significant``."""
    examples: pl.DataFrame
    """``name, article_id, sentence``."""

    def __str__(self) -> str:
        return "\n".join(self.summary)


def explain(store: Store, text_a: str, text_b: str) -> Explanation:
    with store.snapshot():
        build = results.require_build(store)
        settings = msgspec.convert(build.settings, BuildSettings)
        a, b = (named(store, _entity(store, text), text) for text in (text_a, text_b))
        assert a.entity is not None and b.entity is not None
        labels = {
            key: f"{name} ({id})"
            for key, id, name, _ in queries.labels(store, [a.entity, b.entity]).iter_rows()
        }
        matches = build_inputs.rows_for(store, "matches", "entity_a", [a.entity, b.entity])
        matches = matches.filter(pl.col("entity_a") + pl.col("entity_b") == a.entity + b.entity)
        shown = [examples(store, side, EXAMPLES) for side in (a, b)]
        if a.entity == b.entity:
            path, edge = _path(matches, a, b), None
            summary = [
                f"{a.name} and {b.name} are one: {labels[a.entity]}.",
                *([] if path else [_why_chained(a, b)]),
                *(
                    line
                    for name in dict.fromkeys([a.name, b.name])
                    for line in _elsewhere(store, name, a.entity)
                ),
            ]
        else:
            path = matches.sort("probability", "name_a", "name_b").tail(1).rows(named=True)
            edge = _edge(store, a.entity, b.entity, build, settings)
            summary = [
                f"{labels[a.entity]} and {labels[b.entity]} are two.",
                _why_apart(a, b, path, settings),
                *_exceptions(store, a, b, labels),
                _about_edge(edge, settings),
            ]
            together = queries.articles_naming(store, a.entity, b.entity)[:50]
            shown.append(
                _quoted(store, "both", sentences(store, together, a.entity, b.entity)).head(EXAMPLES + 1)
            )
        summary += cite(store, labels)
        summary += [
            f"Verdict {verdict.number} by {verdict.author}, {verdict.made[:10]}: {describe(verdict)}."
            if verdict.number
            else f"They are {'one' if verdict.kind == 'merge' else 'two'}, as {verdict.subject['reason']}."
            for verdict in [*link_constraints(store), *verdicts.active(store, constraints.KINDS)]
            if all(
                means(store, handle, a) or means(store, handle, b) for handle in constraints.handles(verdict)
            )
        ]
        return Explanation(
            a.entity == b.entity,
            summary,
            [_step(row, a.type, settings) for row in path],
            edge,
            pl.concat(shown),
        )


def examples(store: Store, whom: Named, limit: int) -> pl.DataFrame:
    """Sentences that name an entity, in the spelling that was asked for where there are any."""
    assert whom.entity is not None
    anchors = build_inputs.anchors(
        store, whom.entity, [reference_key(whom.name, TYPES.index(whom.type))], (), 3 * limit
    )
    keys = build_inputs.article_keys(store, anchors)
    if not keys:  # the spelling only occurs beside a fuller one
        mentions = annotated.load_mentions(store, queries.articles_naming(store, whom.entity))
        keys = mentions.filter(name=text_key(whom.name))["article"].unique().head(3 * limit).to_list()
    found = sentences(store, keys, whom.entity, spelling=whom.name)
    return _quoted(store, whom.name, found if len(found) else sentences(store, keys, whom.entity)).head(limit)


def _entity(store: Store, text: str) -> int:
    """Of those with this very name, the one that most of its articles mean."""
    exact = search.find_entities(store, text)
    if names.is_partial(text) and (not exact or queries.labels(store, exact[:1])["type"][0] == "PERSON"):
        return search.one_entity(store, text)
    return max(exact, key=lambda key: _uses(store, key, text)) if exact else search.one_entity(store, text)


def _uses(store: Store, entity: int, name: str) -> int:
    """The articles in which a name stands for an entity."""
    rows = queries.aliases(store, [entity]).select("alias", "type", "articles").iter_rows()
    return sum(n for alias, kind, n in rows if names.name_key(alias, kind) == names.name_key(name, kind))


def _exceptions(store: Store, a: Named, b: Named, labels: dict[int, str]) -> Iterator[str]:
    """Where the mentions of one name go to the other's entity after all."""
    for one, other in ((a, b), (b, a)):
        if other.entity and one.folded != other.folded and (uses := _uses(store, other.entity, one.name)):
            yield f"But in {counted(uses, 'article')}, {one.name} stands for {labels[other.entity]}."


def _elsewhere(store: Store, name: str, entity: int) -> Iterator[str]:
    """The commonest other meanings of a name."""
    uses = {key: _uses(store, key, name) for key in search.find_entities(store, name) if key != entity}
    for key in sorted(filter(uses.get, uses), key=uses.__getitem__, reverse=True)[:EXAMPLES]:
        _, id, other, _ = queries.labels(store, [key]).row(0)
        yield f"But in {counted(uses[key], 'article')}, {name} stands for {other} ({id})."


def _quoted(store: Store, name: str, found: pl.DataFrame) -> pl.DataFrame:
    found = found.filter(pl.col("sentences").list.len() > 0)
    return (
        found.join(queries.articles(store, found["article"]), left_on="article", right_on="key")
        .sort(pl.col("sentences").list.len() > 1, "id")
        .select(
            name=pl.lit(name), article_id="id", sentence=pl.col("sentences").list.head(2).list.join(" … ")
        )
        .unique("sentence", keep="first", maintain_order=True)
    )


def _path(matches: pl.DataFrame, a: Named, b: Named) -> list[dict[str, Any]]:
    """The surest run of comparisons from one name to the other."""
    import networkx as nx

    graph: nx.Graph[str] = nx.Graph()
    graph.add_nodes_from([a.folded, b.folded])
    for row in matches.sort("probability").iter_rows(named=True):
        ends = (names.name_key(row[side], a.type) for side in ("name_a", "name_b"))
        graph.add_edge(*ends, row=row, doubt=1.1 - row["probability"])
    if not nx.has_path(graph, a.folded, b.folded):
        return []
    path = nx.shortest_path(graph, a.folded, b.folded, weight="doubt")
    return [graph.edges[edge]["row"] for edge in nx.utils.pairwise(path)]


def _why_chained(a: Named, b: Named) -> str:
    if a.folded == b.folded:
        return "They are the same name, apart from any titles, capitals, accents and punctuation."
    return "An article used one of them for what it also named otherwise, and nothing there conflicts."


def _why_apart(a: Named, b: Named, closest: list[dict[str, Any]], settings: BuildSettings) -> str:
    if a.type != b.type:
        return "They are of different types."
    if closest:
        return "Their closest comparison, {name_a} with {name_b}, scored {probability:.2f}: {reason}.".format(
            **closest[0]
        )
    if settings.method == "paper":
        return "The paper's method found them more than two hops apart, ambiguous, or under its threshold."
    if a.folded == b.folded:
        return "They are namesakes: the contexts of their mentions have too little in common."
    agreement = names.compare_names(a.name, b.name, a.type)
    if is_by_initials(agreement, TYPES.index(a.type)):
        return "The letters fit, but too few articles define the acronym so."
    turned = is_turned(agreement, a.name, b.name, TYPES.index(a.type))
    if conflict := agreement.conflict or (turned and "another word order"):
        return f"The names conflict ({conflict}), and too few articles define one as the other."
    return "The names could be one's, but their titles conflict or next to nothing speaks for it."


def _edge(store: Store, a: int, b: int, build: results.Build, settings: BuildSettings) -> dict[str, Any]:
    if len(
        stored := results.rows_at(
            store, "edges", pl.DataFrame({"source": [min(a, b)], "target": [max(a, b)]})
        )
    ):
        return stored.drop("source", "target").row(0, named=True) | {"significant": True}
    sizes = build_inputs.rows_for(store, "entities", "key", [a, b]).sort("articles")
    count = build_inputs.shared_units(store, [tuple(sizes["key"])], UNITS[settings.count], settings.max_names)
    judged = judge_pairs(
        count,
        sizes["units"][:1],
        sizes["units"][1:],
        build.statistics["units"],
        build.statistics["tests"],
        settings,
        Margins(results.load(store, "margins")),
    )
    return judged.row(0, named=True) | {"significant": False}


def _about_edge(edge: dict[str, Any], settings: BuildSettings) -> str:
    expected = f"{edge['expected']:{',.0f' if edge['expected'] >= 100 else '.3g'}}"
    seen = f"they share {edge['count']:,} {settings.count} where {expected} would be expected"
    figures = "chi-square {chi2:,.1f}, p = {p_value:.2g}, NPMI {npmi:.2f}".format(**edge)
    if edge["significant"]:
        return f"An edge joins them: {seen} ({figures})."
    if edge["count"] < settings.min_count:
        return f"No edge joins them: {seen}, and the floor is {settings.min_count}."
    if edge["count"] <= edge["expected"]:
        return f"No edge joins them: {seen}, so no more than by chance."
    allowing = " once the number of names in each is allowed for" if settings.test == "degrees" else ""
    return f"No edge joins them: {seen}, which does not pass the test{allowing} ({figures})."


def _step(row: dict[str, Any], kind: str, settings: BuildSettings) -> Step:
    values = json.loads(row["evidence"])
    if settings.method == "paper":
        weights = {str(name): weight for name, weight in settings.weights.items()}
        terms = [(name, value, value * weights[name]) for name, value in values.items()]
    else:
        terms = fusion.contributions(values, kind, row["probability"]) if values else []
    evidence = pl.DataFrame(
        terms, {"evidence": pl.String, "value": pl.Float64, "weight": pl.Float64}, orient="row"
    )
    return Step(
        row["name_a"],
        row["name_b"],
        row["probability"],
        row["reason"],
        evidence.sort(-pl.col("weight").abs()),
    )
