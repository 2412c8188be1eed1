"""Measuring name resolution."""

import typer

app = typer.Typer()
