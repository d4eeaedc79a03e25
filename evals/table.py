"""Figures as a table, with a column for each service."""

from rich.console import Console
from rich.table import Table


def show(results: dict[str, dict[str, float]], title: str) -> None:
    table = Table("", *results, title=title)
    for measure in dict.fromkeys(measure for figures in results.values() for measure in figures):
        table.add_row(measure, *(_cell(figures.get(measure)) for figures in results.values()))
    Console(width=max(Console().width, 160)).print(table)


def _cell(value: float | None) -> str:
    """A share is a float, and a count is an int."""
    return "-" if value is None else f"{value:.3f}" if isinstance(value, float) else f"{value:,}"
