"""Counts, significance, neighbourhoods, analysis and exports, for any article-by-item matrix."""
