"""Tables, matrices, graphs and exports."""

from __future__ import annotations

from newsgraph.api.base import Base


class Research(Base):
    pass
