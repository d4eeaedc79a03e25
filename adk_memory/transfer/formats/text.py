"""A text file, standard input, or the conversations in a ZIP."""

import io
import re
import sys
import time
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import IO
from zipfile import ZipFile

from adk_memory._util.decoding import decode
from adk_memory._util.failures import failing_as, translated
from adk_memory.errors import InvalidInputError

# A large export is split into numbered files, and OpenAI's privacy portal wraps its ZIP in another.
_CONVERSATIONS = re.compile(r"(?:.*/)?conversations(?:-\d+\.json|\.json|(?P<zip>[^/]*\.zip))", re.IGNORECASE)
_MOST_UNPACKED = 10**9


class TextFile:
    """Can be read more than once. A pipe is kept in memory, so that its raw text never touches the disk."""

    def __init__(self, name: str, data: bytes | None = None) -> None:
        self.label = "standard input" if name == "-" else name
        self.path = Path(name).expanduser()
        self.modified = time.time()
        self._piped = data
        with translated(OSError, self._unreadable):
            if data is not None:
                self.start = data[:16]
            elif name != "-" and self.path.is_file():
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

    def unpacked(self) -> Iterator["TextFile"]:
        """The files of conversations in this ZIP. None of them touches the disk."""
        with failing_as(InvalidInputError, f"{self.label} is damaged, cut short or locked with a password ({{}})."):
            yield from _unpacked(self.path if self._piped is None else io.BytesIO(self._piped), self.label)

    def error(self, line: int, problem: str) -> InvalidInputError:
        return InvalidInputError(f"{self.label}, line {line}: {problem}.")

    @cached_property
    def _text(self) -> str:
        with translated(OSError, self._unreadable):
            return decode(self.path.read_bytes() if self._piped is None else self._piped, self.label)

    def _unreadable(self, error: OSError) -> InvalidInputError:
        return InvalidInputError(f"Cannot read {self.label}: {error.strerror}.")


def _unpacked(file: Path | IO[bytes], label: str, *, is_inner: bool = False) -> Iterator[TextFile]:
    with ZipFile(file) as archive:
        for name in sorted(archive.namelist()):
            if not (match := _CONVERSATIONS.fullmatch(name)):
                continue
            if not match["zip"]:
                if archive.getinfo(name).file_size > _MOST_UNPACKED:
                    raise InvalidInputError(f"{label} holds a file of over 1 GB. Unpack it, and import that file.")
                yield TextFile(f"{label}, {Path(name).name}", archive.read(name))
            elif not is_inner:
                with archive.open(name) as inner:
                    yield from _unpacked(inner, label, is_inner=True)
