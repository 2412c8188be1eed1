"""Explanations, review and verdicts."""

import typer

app = typer.Typer()
