"""Explanations, review and human verdicts."""

from __future__ import annotations

from newsgraph.api.base import Base


class Verdicts(Base):
    pass
