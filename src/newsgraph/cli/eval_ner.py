"""Measuring the tagger."""

import typer

app = typer.Typer()
