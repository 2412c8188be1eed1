"""The build command."""

import typer

app = typer.Typer()
