"""Which names, and which records, are the same."""
