"""A text file or standard input."""

import io
import sys
import time
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from adk_memory._util.decoding import decode
from adk_memory._util.failures import translated
from adk_memory.errors import InvalidInputError


class TextFile:
    """Can be read more than once. A pipe is kept in memory, so that its raw text never touches the disk."""

    def __init__(self, name: str) -> None:
        self.label = "standard input" if name == "-" else name
        self.path = Path(name).expanduser()
        self.modified = time.time()
        self._piped: bytes | None = None
        with translated(OSError, self._unreadable):
            if name != "-" and self.path.is_file():
                self.modified = self.path.stat().st_mtime
                with self.path.open("rb") as file:
                    self.start = file.read(16)
            else:
                self._piped = sys.stdin.buffer.read() if name == "-" else self.path.read_bytes()
                self.start = self._piped[:16]

    @property
    def is_piped(self) -> bool:
        return self._piped is not None

    def lines(self) -> Iterator[tuple[int, str]]:
        return enumerate(io.StringIO(self._text), 1)

    def error(self, line: int, problem: str) -> InvalidInputError:
        return InvalidInputError(f"{self.label}, line {line}: {problem}.")

    @cached_property
    def _text(self) -> str:
        with translated(OSError, self._unreadable):
            return decode(self.path.read_bytes() if self._piped is None else self._piped, self.label)

    def _unreadable(self, error: OSError) -> InvalidInputError:
        return InvalidInputError(f"Cannot read {self.label}: {error.strerror}.")
