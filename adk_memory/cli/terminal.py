"""Output that stored text cannot turn into escape codes or markup. Results go to stdout, all else to stderr."""

import getpass
import json
import logging
import os
import re
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.table import Column, Table
from rich.text import Text

from adk_memory.errors import InvalidInputError
from adk_memory.privacy.placeholders import PLACEHOLDER

# Control codes but tab and newline, the marks that reorder a line or break it, and lone surrogates.
_UNSAFE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_UNWRAPPED = 100_000


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


def console(*, stderr: bool = False) -> Console:
    """A console that reads no markup and no emoji codes. Give it text that has been through `safe`."""
    return _Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def safe(text: str) -> str:
    """The text with each control code spelled out, as `\\x1b`, and likewise what the output cannot encode."""
    encoding = sys.stdout.encoding or "utf-8"
    spelled = _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)
    return spelled.encode(encoding, "backslashreplace").decode(encoding)


def one_line(text: str, limit: int | None = None) -> str:
    """Safe text that cannot pass for a second row."""
    line = safe(re.sub(r"[ \t\r\n]+", " ", text).strip())
    return line if limit is None or len(line) <= limit else line[: limit - 3] + "..."


def highlighted(text: str, style: str = "cyan") -> Text:
    """Safe text with its placeholders in colour."""
    shown = Text(safe(text))
    for match in PLACEHOLDER.finditer(shown.plain):
        shown.stylize(style, *match.span())
    return shown


def say(message: str = "") -> None:
    console().print(safe(message), soft_wrap=True)


def note(message: str, *, style: str = "yellow") -> None:
    console(stderr=True).print(safe(message), style=style, soft_wrap=True)


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2, default=lambda date: date.isoformat()))


def print_table(columns: Sequence[str | Column], rows: Iterable[Sequence[str | Text]], *, header: bool = True) -> None:
    """Fits a terminal's width. In a pipe each row is one line, for grep."""
    columns = [Column(each, overflow="fold") if isinstance(each, str) else each for each in columns]
    table = Table(*columns, box=None, pad_edge=False, show_header=header)
    for row in rows:
        table.add_row(*(cell if isinstance(cell, Text) else Text(one_line(cell)) for cell in row))
    out = console()
    if out.is_terminal:
        out.print(table)
        return
    for line in out.render_lines(
        table, out.options.update_width(int(os.environ.get("COLUMNS") or _UNWRAPPED)), pad=False
    ):
        print("".join(segment.text for segment in line).rstrip())


def print_fields(fields: Mapping[str, str | Text]) -> None:
    print_table([Column(style="bold", no_wrap=True), ""], fields.items(), header=False)


@contextmanager
def progress(label: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Gives a function that moves a bar forward. The bar shows only on a terminal, and leaves no trace."""
    errors = console(stderr=True)
    columns = [TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()]
    with Progress(
        *columns, console=errors, transient=True, redirect_stdout=False, disable=not errors.is_terminal
    ) as bar:
        task = bar.add_task(one_line(label, 40), total=total)
        yield lambda steps: bar.advance(task, steps)


def login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container may run under a number that has no name.
        return "unknown"


def confirm(question: str) -> bool:
    if not sys.stdin.isatty():
        raise InvalidInputError(f"{question} There is no terminal to ask on, so nothing was changed. Pass --yes.")
    with _interruptible():
        print(f"{one_line(question)} [y/N] ", end="", file=sys.stderr, flush=True)
        return sys.stdin.readline().strip().lower() in ("y", "yes")


@contextmanager
def warnings_shown() -> Iterator[None]:
    """Shows this package's warnings. Other libraries' logs are dropped, as they may quote text or credentials."""
    handler = _Notes(logging.WARNING)
    handler.addFilter(logging.Filter("adk_memory"))
    logging.getLogger().addHandler(handler)
    try:
        yield
    finally:
        logging.getLogger().removeHandler(handler)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


@contextmanager
def _interruptible() -> Iterator[None]:
    """asyncio answers Ctrl-C at the next `await`, which a prompt never reaches."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
