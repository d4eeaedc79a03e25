"""The demo's look. No text that passes through here is read as markup or as an escape code."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.rule import Rule
from rich.table import Column, Table
from rich.text import Text

from adk_memory.cli import terminal

WIDTH = 100


class Screen:
    def __init__(self, console: Console | None = None) -> None:
        self._console = console or terminal.console()
        self._console.width = min(self._console.width, WIDTH) if self._console.is_terminal else WIDTH

    def title(self, text: str) -> None:
        self._console.print(Text(terminal.safe(text), "bold"))

    def heading(self, text: str) -> None:
        self._console.print()
        self._console.print(Rule(Text(text, "bold magenta"), align="left", style="dim"))

    def remark(self, text: str, style: str = "") -> None:
        self._console.print(terminal.highlighted(text), style=style)

    def columns(self, headers: Sequence[str], rows: Iterable[Sequence[str | Text]]) -> None:
        columns = [Column(header, ratio=1, overflow="fold") for header in headers]
        table = Table(*columns, box=box.ROUNDED, border_style="dim", show_lines=True, expand=True)
        for row in rows:
            table.add_row(*(cell if isinstance(cell, Text) else terminal.highlighted(cell) for cell in row))
        self._console.print(table)

    def ask(self) -> str:
        return self._console.input(Text("\nyou> ", "bold"))


def marked(text: str, values: Iterable[str]) -> Text:
    """Safe text in which real identifiers stand out, as placeholders do in another colour."""
    shown = terminal.highlighted(text)
    shown.highlight_words(values, "yellow")
    return shown


def labelled(*lines: tuple[str, str]) -> Text:
    return Text("\n").join(Text.assemble((f"{label} ", "dim"), terminal.highlighted(text)) for label, text in lines)
