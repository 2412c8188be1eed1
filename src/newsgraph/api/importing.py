"""Getting articles in."""

from __future__ import annotations

from newsgraph.api.base import Base


class Importing(Base):
    pass
