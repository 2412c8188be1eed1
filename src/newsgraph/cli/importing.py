"""Commands that get articles in."""

import typer

app = typer.Typer()
