"""Feeds: their addresses, formats and schedules, and the HTTP client that fetches them."""
