"""Commands that read the results."""

import typer

app = typer.Typer()
