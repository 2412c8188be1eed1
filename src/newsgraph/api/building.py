"""Resolving names and building the graph."""

from __future__ import annotations

from newsgraph.api.base import Base


class Building(Base):
    pass
