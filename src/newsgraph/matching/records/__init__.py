"""Record linkage: cluster one table, match two, or link the news to an authority file."""
