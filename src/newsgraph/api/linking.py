"""Links to an authority file."""

from __future__ import annotations

from newsgraph.api.base import Base


class Linking(Base):
    def _after_build(self) -> None:
        """Link the new entities."""
