"""Making room for labels, so that none covers another or a node."""

from __future__ import annotations

import numpy as np

from newsgraph.arrays import Floats
from newsgraph.export.figures.page import LINE

GAP = 3.0
_SIDES = np.array([(0, 1), (0, -1), (1, 0), (-1, 0), (0.8, 0.8), (-0.8, 0.8), (0.8, -0.8), (-0.8, -0.8)])


def spread(points: Floats, radii: Floats, widths: Floats, width: float) -> tuple[Floats, float]:
    """Fit a layout to a width, with room under each node for its label. Returns it and its height.

    Each node with its label is a box. Boxes that overlap push each other apart, and if they cannot all part
    within the frame, the frame grows taller.
    """
    halves = np.column_stack([np.maximum(widths / 2, radii) + GAP, radii + LINE / 2 + GAP / 2])
    needed = 4 * halves.prod(axis=1).sum()
    width = min(width, max(3.5 * needed**0.5, 2 * halves[:, 0].max()))
    height = max(0.6 * width, 2.8 * needed / width)
    # Half way to their ranks, the nodes keep their order, and the crowded middle gets more of the page.
    even = points.argsort(axis=0, kind="stable").argsort(axis=0) / (len(points) - 1)
    unit = 0.55 * (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9) + 0.45 * even
    first, second = np.triu_indices(len(points), 1)
    reach = halves[first] + halves[second]
    while True:
        frame = np.array([width, height])
        at = halves + unit * (frame - 2 * halves)
        for step in range(200):
            gaps = at[first] - at[second]
            # At first they keep more than they need between them, which evens out the page.
            overlaps = reach * max(1, 1.3 - step / 100) - np.abs(gaps)
            close = np.flatnonzero((overlaps[:, 0] > 0) & (overlaps[:, 1] > 0))
            if not len(close):
                at[:, 1] -= (at - halves)[:, 1].min()
                return at - [0, LINE / 2], float((at + halves)[:, 1].max())
            sideways = overlaps[close, 0] < 1.5 * overlaps[close, 1]
            pushes = (overlaps[close] * 0.5 + 0.4) * np.where(gaps[close] < 0, -1, 1)
            pushes *= np.column_stack([sideways, ~sideways])
            np.add.at(at, first[close], pushes)
            np.add.at(at, second[close], -pushes)
            at = at.clip(halves, frame - halves)
        height *= 1.15


def place(
    points: Floats, radii: Floats, widths: Floats, lines: Floats, thickness: Floats, frame: Floats
) -> Floats:
    """The centre of each label: on the free side of its node that hides the least of the ``lines``.

    All start below their nodes, where :func:`spread` left room, and move only to free places.
    """
    halves = np.column_stack([widths / 2 + 1, np.full(len(widths), LINE / 2)])
    options = points[:, None] + _SIDES * radii[:, None, None] + np.sign(_SIDES) * halves[:, None]
    centres = options[:, 0].copy()
    lengths = np.hypot(*(lines[:, 0] - lines[:, 1]).T) * (0.3 + 2 * thickness)
    steps = np.linspace(0, 1, 24)[:, None, None]
    ink, weight = (
        (lines[:, 0] * steps + lines[:, 1] * (1 - steps)).reshape(-1, 2).T,
        np.tile(lengths / 24, 24),
    )
    hidden = [
        ((np.abs(ink[0] - sides[:, :1]) < half[0]) & (np.abs(ink[1] - sides[:, 1:]) < half[1] + 1)) @ weight
        for sides, half in zip(options, halves, strict=True)
    ]
    for node in np.tile(np.arange(len(points)), 2):
        sides, half, others = options[node], halves[node], np.arange(len(points)) != node
        to_labels = (np.abs(sides[:, None] - centres[others]) - halves[others] - half - [GAP, 0]).max(axis=2)
        to_nodes = (np.abs(sides[:, None] - points[others]) - radii[others, None] - half).max(axis=2)
        free = (to_labels.min(axis=1) >= 0) & (to_nodes.min(axis=1) >= 1)
        free &= ((sides >= half) & (sides <= frame - half)).all(axis=1)
        # A label that is close to another node could be taken for that node's.
        cost = hidden[node] + 12 * np.maximum(8 - to_nodes, 0).sum(axis=1) + 2 * np.arange(len(_SIDES))
        if free.any():
            centres[node] = sides[np.where(free, cost, np.inf).argmin()]
    return np.asarray(centres)
