"""Subscriptions and the daemon."""

import typer

app = typer.Typer()
