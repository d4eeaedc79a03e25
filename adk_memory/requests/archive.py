"""The ZIP that a person is sent: a page to read, the same as JSON, and their files."""

import json
import mimetypes
import os
import re
import shutil
import tempfile
import time
import zipfile
from collections.abc import Mapping
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, Self

import jinja2

from adk_memory.errors import InvalidInputError
from adk_memory.privacy.placeholders import PLACEHOLDER
from adk_memory.requests.receipt import Receipt

Destination = str | os.PathLike[str] | IO[bytes]

FORMAT_VERSION = 1
_HELD_IN_MEMORY = 32 * 2**20
_NAME_CHARACTERS = 50  # Of up to four bytes, within a file system's 255.
# Anyone may have put a file there, so one that a click would run gets an ending that nothing runs.
_HARMLESS = re.compile(
    r"\.(txt|md|json|csv|tsv|pdf|docx|xlsx|pptx|od[tsp]|png|jpe?g|gif|webp|heic|tiff?|bmp|dcm"
    r"|mp[34]|m4a|wav|ogg|flac|aac|webm|mov|zip|bin)"
)


class Archive:
    """It is put together in a file that has no name, so a process that is killed leaves no part of it about."""

    def __init__(self, to: Destination) -> None:
        self._to = _checked_path(to) if isinstance(to, str | os.PathLike) else _checked_file(to)
        folder = str(self._to.parent) if isinstance(self._to, Path) else None
        self._draft = tempfile.SpooledTemporaryFile(_HELD_IN_MEMORY, dir=folder)  # noqa: SIM115
        self._zip = zipfile.ZipFile(self._draft, "w")
        self._files = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._draft:
            self._zip.close()

    def add_file(self, name: str, content: bytes, mime_type: str | None) -> str:
        """Returns its path in the archive."""
        self._files += 1
        self._write(path := f"files/{self._files:03}-{_safe_name(name, mime_type)}", content)
        return path

    def deliver(self, data: Mapping[str, Any], receipt: Receipt) -> None:
        whole = {"format": FORMAT_VERSION, "receipt": receipt.to_dict(), **data}
        text = json.dumps(whole, indent=2, ensure_ascii=False)
        page = _template().render(data, receipt=receipt, has_placeholders=bool(PLACEHOLDER.search(text)))
        # In JSON, the backslash form of a lone surrogate is its proper escape.
        self._write("index.html", page.encode(errors="backslashreplace"))
        self._write("data.json", text.encode(errors="backslashreplace"))
        self._zip.close()
        self._draft.seek(0)
        if isinstance(self._to, Path):
            _replace(self._to, self._draft)
        else:
            shutil.copyfileobj(self._draft, self._to)
            self._to.flush()

    def _write(self, path: str, content: bytes) -> None:
        member = zipfile.ZipInfo(path, time.localtime()[:6])
        member.external_attr = 0o100600 << 16
        self._zip.writestr(member, content, zipfile.ZIP_DEFLATED)


def _checked_path(to: str | os.PathLike[str]) -> Path:
    path = Path(to).expanduser().resolve()
    if path.exists() and not path.is_file():
        raise InvalidInputError(f"{path} is a folder or a device. Name a file, such as export.zip.")
    if not path.parent.is_dir():
        raise InvalidInputError(f"There is no folder {path.parent}.")
    return path


def _checked_file(to: IO[bytes]) -> IO[bytes]:
    try:
        to.write(b"")
    except (AttributeError, TypeError, ValueError):
        raise InvalidInputError("An export goes to a path, or to a file that is open for writing bytes.") from None
    return to


def _replace(path: Path, content: IO[bytes]) -> None:
    """The file appears whole or not at all, and only its owner can read it."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".export.", suffix=".partial")
    try:
        with os.fdopen(descriptor, "wb") as file:
            shutil.copyfileobj(content, file)
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def _safe_name(name: str, mime_type: str | None) -> str:
    last = re.split(r"[/\\]", name.removeprefix("user:"))[-1]
    plain = re.sub(r"[^\w.-]+", "_", last).strip("._") or "file"
    ending = PurePosixPath(plain).suffix.lower()
    if _HARMLESS.fullmatch(ending):
        return plain[: -len(ending)][:_NAME_CHARACTERS] + ending
    mime_type = (mime_type or "").partition(";")[0]
    if not _HARMLESS.fullmatch(ending := mimetypes.guess_extension(mime_type) or ""):
        ending = ".txt" if mime_type.startswith("text/") else ".bin"
    return plain[:_NAME_CHARACTERS] + ending


def _template() -> jinja2.Template:
    loader = jinja2.PackageLoader(__package__, ".")
    pages = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    as_json = partial(json.dumps, indent=2, ensure_ascii=False)
    pages.filters["shown"] = lambda value: value if isinstance(value, str) else as_json(value)
    pages.filters["when"] = lambda at: f"{datetime.fromisoformat(at):%Y-%m-%d %H:%M} UTC" if at else ""
    return pages.get_template("index.html")
