"""Measuring record linkage."""

import typer

app = typer.Typer()
