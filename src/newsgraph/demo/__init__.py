"""The whole chain on a bundled sample of fiction."""

from newsgraph.demo.sample import sample_articles

__all__ = ["sample_articles"]
