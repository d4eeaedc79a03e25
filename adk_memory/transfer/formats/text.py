"""A text file or standard input, in any of Unicode's encodings and with any line ending."""

import io
import json
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from adk_memory.errors import InvalidInputError

_UNDECODABLE = re.compile("[\udc80-\udcff]")


class TextFile:
    """Can be read more than once. A pipe is kept in memory, so that its raw text never touches the disk."""

    def __init__(self, name: str) -> None:
        self.label = "standard input" if name == "-" else name
        self.path = Path(name).expanduser()
        self.modified = time.time()
        self._data: bytes | None = None
        try:
            if name == "-":
                self._data = sys.stdin.buffer.read()
            elif self.path.is_file():
                self.modified = self.path.stat().st_mtime
            else:
                self._data = self.path.read_bytes()
            with self._open() as file:
                self.start = file.read(16)
        except OSError as error:
            raise InvalidInputError(f"Cannot read {self.label}: {error.strerror}.") from None

    @property
    def is_piped(self) -> bool:
        return self._data is not None

    def lines(self) -> Iterator[tuple[int, str]]:
        encoding = json.detect_encoding(self.start)
        errors = "surrogateescape" if encoding.startswith("utf-8") else "replace"
        with io.TextIOWrapper(self._open(), encoding, errors) as file:
            for number, line in enumerate(file, 1):
                if "\0" in line:
                    raise self.error(number, "it holds a NUL, so this may not be text. Save the file as plain UTF-8")
                if _UNDECODABLE.search(line):
                    raise self.error(number, "it is not UTF-8 or UTF-16 text. Save the file as UTF-8")
                yield number, line

    def error(self, line: int, problem: str) -> InvalidInputError:
        return InvalidInputError(f"{self.label}, line {line}: {problem}.")

    def _open(self) -> BinaryIO:
        return self.path.open("rb") if self._data is None else io.BytesIO(self._data)
