"""A network, and one entity's circle. Groups differ in shape and in lightness, for print in grey."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np
import polars as pl
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path

from newsgraph.arrays import Floats
from newsgraph.export.figures import labels
from newsgraph.export.figures.page import LINE, MARGIN, Page, box
from newsgraph.graph.layout import layout

TYPE_NAMES = {"PERSON": "Person", "ORG": "Organisation", "PLACE": "Place"}
MARKS = (
    ("o", "#2f5d8a"),
    ("s", "#f2c25b"),
    ("^", "#c8603a"),
    ("D", "#c9e4de"),
    ("v", "#222222"),
    ("p", "#8fb36b"),
)
UNGROUPED = ("o", "white")
RADIUS, THICKNESS = 7.5, 3.0
"""Those of the largest node and the strongest tie, in points. Areas and widths are in proportion."""
_SMALLEST, _THINNEST = 1.8, 0.3
_TIE, _FAINT = "#8c8c8c", "#c4c4c4"

Mark = tuple[str, str]


def draw_network(page: Page, nodes: pl.DataFrame, edges: pl.DataFrame, seed: int, unit: str) -> pl.DataFrame:
    """Returns the nodes with their ``x`` and ``y`` on the page, upwards."""
    nodes = nodes.join(layout(edges, seed).rename({"id": "key"}), on="key", maintain_order="left")
    names = [page.label(name, 130) for name in nodes["name"]]
    widths, radii = np.array([page.measure(name) for name in names]), _radii(nodes["units"])
    inner = page.width - 2 * MARGIN
    at, height = labels.spread(nodes.select("x", "y").to_numpy(), radii, widths, inner)
    reach = np.maximum(widths / 2, radii)
    at += [(page.width - (at[:, 0] + reach).max() - (at[:, 0] - reach).min()) / 2, MARGIN]
    lines = at[_ends(nodes, edges)]
    page.lines(lines, thickness := _thickness(edges["count"], edges["count"]), _TIE)
    centres = labels.place(at, radii, widths, lines, thickness, np.array([page.width, height + MARGIN]))
    for (x, y), name in zip(centres, names, strict=True):
        page.text(x, y, name, "center", backed=True)
    _finish(page, nodes, at, edges["count"], height + MARGIN, unit)
    return _placed(page, nodes, at)


def draw_circle(
    page: Page, nodes: pl.DataFrame, edges: pl.DataFrame, centre: int, seed: int, unit: str
) -> pl.DataFrame:
    """The centre comes first. Those tied to each other sit near each other on the ring."""
    is_spoke = (pl.col("source") == centre) | (pl.col("target") == centre)
    spokes, among = edges.filter(is_spoke), edges.filter(~is_spoke)
    counts = spokes.select("count", key=pl.col("source") + (pl.col("target") - centre))
    angles = layout(among, seed).select(key="id", angle=pl.arctan2("y", "x"))
    nodes = nodes.join(counts, on="key", how="left").join(angles, on="key", how="left")
    nodes = nodes.sort(pl.col("key") != centre, "angle", -pl.col("count"), "key", nulls_last=True)
    room = min(page.width / 2 - MARGIN - RADIUS - 15 - page.measure(f" ({max(spokes['count']):,})"), 150)
    names = [f"{page.label(name, room)} ({count:,})" for name, count in nodes[1:]["name", "count"].rows()]
    right = -(-len(names) // 2)
    wide = min(page.width / 2 - MARGIN - RADIUS - 3 - max(map(page.measure, names)), max(60, 11 * right))
    wide = max(wide, 12)
    tall = max(wide, right * (RADIUS + 1.5))
    # Even steps down each side, and not even angles, keep the labels at the top and bottom apart.
    down = [(2 * np.arange(count) + 1) / max(count, 1) - 1 for count in (right, len(names) - right)]
    y, side = np.concatenate([down[0], -down[1]]), np.repeat([1, -1], [right, len(names) - right])
    middle = np.array([page.width / 2, MARGIN + RADIUS + tall])
    at = middle + np.vstack([[0, 0], np.column_stack([side * wide * (1 - y**2) ** 0.5, tall * y])])
    title = page.label(nodes[0, "name"], page.width - 2 * MARGIN)
    fits = page.measure(title) / 2 + 2 * RADIUS < wide
    lift = np.array([0, at[:, 1].min() - MARGIN - RADIUS - (0 if fits else 1.5 * LINE)])
    at, middle = at - lift, middle - lift
    bend = [Path.MOVETO, Path.CURVE3, Path.CURVE3]
    curves = [
        Path([a, (a + b) / 2 + (middle - (a + b) / 2) * min(np.hypot(*(a - b)) / tall, 0.7), b], bend)
        for a, b in at[_ends(nodes, among)]
    ]
    page.lines(curves, 0.4, _FAINT)
    page.lines(at[_ends(nodes, spokes)], _thickness(spokes["count"], spokes["count"]), "#6e6e6e")
    for (x, y), way, radius, name in zip(at[1:], side, _radii(nodes[1:]["units"]), names, strict=True):
        page.text(x + way * (radius + 3), y, name, "left" if way > 0 else "right")
    half, high = (page.measure(title) / 2 + 4, 0.8 * LINE) if fits else (3, 3)
    page.shapes([box(middle[0] - half, middle[1] - high, 2 * half, 2 * high)], "white", widths=0.8)
    page.text(middle[0], middle[1] if fits else MARGIN + LINE / 2, title, "center")
    _finish(page, nodes[1:], at[1:], spokes["count"], at[:, 1].max() + RADIUS + 2, unit)
    return _placed(page, nodes.drop("angle", "count"), at)


def _finish(page: Page, nodes: pl.DataFrame, at: Floats, counts: pl.Series, bottom: float, unit: str) -> None:
    """Draw the nodes, and under them the key to their shapes and sizes and to the ties' widths."""
    sizes = nodes["group"].drop_nulls().value_counts().sort("count", "group", descending=[True, False])
    marks = dict(zip(sorted(sizes["group"][: len(MARKS)]), MARKS, strict=False))
    own = [marks.get(group, UNGROUPED) for group in nodes["group"]]
    shapes = list(map(_shape, own, at, _radii(nodes["units"])))
    page.shapes(shapes, [fill for _, fill in own])

    def node(mark: Mark, radius: float, x: float, y: float) -> None:
        page.shapes([_shape(mark, np.array([x + RADIUS * 2 - radius, y]), radius)], mark[1])

    def tie(count: int, x: float, y: float) -> None:
        page.lines([[(x, y), (x + RADIUS * 2 - 1, y)]], _thickness(pl.Series([count]), counts), _TIE)

    named = {page.label(group, 120): mark for group, mark in marks.items()}
    named |= {"Other or none": UNGROUPED} if UNGROUPED in own else {}
    plain, units = ("o", "#d9d9d9") if len(named) > 1 else own[0], nodes["units"]
    keys: list[list[tuple[str, Callable[[float, float], None] | None]]] = [
        [(name, partial(node, mark, 3.5)) for name, mark in named.items() if len(named) > 1],
        [(f"{unit.capitalize()} per name:", None)]
        + [
            (f"{n:,}", partial(node, plain, _radii(pl.Series([n]), units)[0]))
            for n in _samples(units, (_SMALLEST / RADIUS) ** 2)
        ],
        [(f"{unit.capitalize()} shared:", None)]
        + [(f"{n:,}", partial(tie, n)) for n in _samples(counts, _THINNEST / THICKNESS)],
    ]
    x, y = MARGIN, bottom + 2 * RADIUS
    for key in filter(None, keys):
        spans = [page.measure(text) + (2 * RADIUS + 9 if sign else 4) for text, sign in key]
        for number, ((text, sign), span) in enumerate(zip(key, spans, strict=True)):
            if x > MARGIN and x + (span if number else sum(spans)) > page.width:
                x, y = MARGIN, y + 2 * RADIUS + 2
            if sign:
                sign(x, y)
            page.text(x + (2 * RADIUS + 3) * bool(sign), y, text)
            x += span
        x += 14
    page.height = y + RADIUS + MARGIN


def _placed(page: Page, nodes: pl.DataFrame, at: Floats) -> pl.DataFrame:
    return nodes.with_columns(x=at[:, 0].round(2), y=(page.height - at[:, 1]).round(2))


def _samples(values: pl.Series, least: float) -> list[int]:
    """Up to three round numbers among the values, down to the share of the largest that is drawn to scale."""
    low, high = int(values.sort()[0]), int(values.sort()[-1])
    low = max(low, round(high * least))
    rounded = [n for power in range(9) for digit in (1, 2, 5) if low <= (n := digit * 10**power) <= high]
    return rounded[:: -1 if len(rounded) < 4 else -2][:3][::-1] if len(rounded) > 1 else sorted({low, high})


def _radii(units: pl.Series, among: pl.Series | None = None) -> Floats:
    largest = max((units if among is None else among).to_numpy().max(), 1)
    return np.asarray(np.maximum(RADIUS * (units.to_numpy() / largest) ** 0.5, _SMALLEST))


def _thickness(counts: pl.Series, among: pl.Series) -> Floats:
    return np.asarray(np.maximum(THICKNESS * counts.to_numpy() / among.to_numpy().max(), _THINNEST))


def _shape(mark: Mark, at: Floats, radius: float) -> Path:
    style = MarkerStyle(mark[0])
    path = style.get_path().transformed(style.get_transform())
    scale = 2 * radius * {"s": 0.88, "D": 0.8}.get(mark[0], 1)
    return Path(np.asarray(path.vertices) * [scale, -scale] + at, path.codes)


def _ends(nodes: pl.DataFrame, edges: pl.DataFrame) -> np.ndarray:
    rows = {key: row for row, key in enumerate(nodes["key"])}
    return np.array([(rows[a], rows[b]) for a, b in edges["source", "target"].rows()], int).reshape(-1, 2)
