"""Record linkage commands."""

import typer

app = typer.Typer()
