"""Neo4j and the report."""

import typer

app = typer.Typer()
