"""Neo4j and the report."""

from __future__ import annotations

from newsgraph.api.base import Base


class Viewing(Base):
    pass
