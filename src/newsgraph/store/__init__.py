"""The SQLite file that is the record. All SQL lives here, a module for each subject."""

from newsgraph.store.connection import Store

__all__ = ["Store"]
