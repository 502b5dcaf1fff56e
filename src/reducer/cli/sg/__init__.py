"""`reducer sg`: impartial games and their Sprague-Grundy values."""

import typer

from reducer.cli.sg import cutting, heaps, positions, table

app = typer.Typer()
sg = typer.Typer(help="Sprague-Grundy values of the Cutting Game and other impartial games.")
app.add_typer(sg, name="sg")
for module in cutting, positions, table, heaps:
    sg.add_typer(module.app)
