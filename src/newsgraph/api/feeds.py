"""Subscriptions and the daemon."""

from __future__ import annotations

from newsgraph.api.base import Base


class Feeds(Base):
    pass
