"""The files in a message, as the text that is remembered and that the shield can cover."""

import asyncio
import hashlib
import logging
import mimetypes
from collections.abc import Callable, Sequence
from email.message import Message
from functools import partial

from google.adk.events import Event
from google.genai import types

from adk_memory._util.caching import Recent
from adk_memory.errors import InvalidInputError

MAX_CHARACTERS = 200_000
"""Of all the files of one message."""
_MAX_MEGABYTES, _MAX_PDF_MEGABYTES = 2, 20
_FORMATS = {"application/pdf": ".pdf", "text/html": ".html", "application/xhtml+xml": ".html"}
_TOO_LONG = f"A message's files may hold {MAX_CHARACTERS:,} characters in all."
_read: Recent[tuple[bytes, str, str | None], tuple[str, str]] = Recent(20_000_000, lambda read: 200 + len(read[0]))
"""A file is in every later request, so its text, or why it has none, is kept."""


def has_files(content: types.Content | None) -> bool:
    return any(part.inline_data or part.file_data for part in (content and content.parts) or [])


def with_files_read(content: types.Content, *, stays: Callable[[types.Blob | types.FileData], bool]) -> types.Content:
    """Blocks. A file that cannot be read becomes a note of that, unless it `stays`.

    The file's name is left out: it often identifies someone, and gives a detector nothing to go by.
    """
    parts, room = [], MAX_CHARACTERS
    for part in content.parts or []:
        if file := part.inline_data or part.file_data:
            text, cause = _text_of(file)
            if text and len(text) <= room:
                part, room = types.Part(text=f"(An attached file follows.)\n{text}"), room - len(text)
            elif not stays(file):
                kind = _type_of(file).get_content_type()
                part = types.Part(text=f"(An attached file, {kind}, could not be read. {cause or _TOO_LONG})")
        parts.append(part)
    return content.model_copy(update={"parts": parts})


async def with_attachments(events: Sequence[Event]) -> Sequence[Event]:
    """Copies in which the user's documents are text. Pictures, sound and links are not remembered."""
    read, events = partial(with_files_read, stays=lambda file: not _format_of(file)), list(events)
    for place, event in enumerate(events):
        if event.content and event.content.role != "model" and has_files(event.content):
            events[place] = event.model_copy(update={"content": await asyncio.to_thread(read, event.content)})
    return events


def _type_of(file: types.Blob | types.FileData) -> Message:
    header = Message()
    header["Content-Type"] = file.mime_type or "application/octet-stream"
    return header


def _format_of(file: types.Blob | types.FileData) -> str | None:
    """Browsers call Markdown "octet-stream" and CSV "ms-excel", so there the name decides."""
    kind, name = _type_of(file).get_content_type(), (file.display_name or "").lower()
    if kind in ("application/octet-stream", "application/vnd.ms-excel"):
        kind = "text/plain" if name.endswith(".md") else mimetypes.guess_type(name)[0] or kind
    is_text = kind.startswith("text/") or (kind.startswith("application/") and kind.endswith(("json", "xml")))
    return _FORMATS.get(kind, ".txt" if is_text else None) if isinstance(file, types.Blob) else None


def _text_of(file: types.Blob | types.FileData) -> tuple[str, str]:
    """Or else, why it has none."""
    if not isinstance(file, types.Blob) or not (format := _format_of(file)):
        return "", "Only text, HTML and PDF files can be, and no links."
    data, megabytes = file.data or b"", _MAX_PDF_MEGABYTES if format == ".pdf" else _MAX_MEGABYTES
    if len(data) > megabytes * 1_000_000:
        return "", f"It is larger than {megabytes} MB."
    charset = _type_of(file).get_content_charset()
    key = hashlib.sha256(data).digest(), format, charset
    try:
        return _read.get(key) or _read.put(key, (_extracted(data, format, charset), ""))
    except InvalidInputError as error:
        return _read.put(key, ("", str(error)))


def _extracted(data: bytes, format: str, charset: str | None) -> str:
    from adk_memory.documents.readers import READERS, File, reading

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # Its warnings quote the file.
    pieces, length, pages, headings = [], 0, dict[int | None, bool](), tuple[str, ...]()
    with reading(format):
        for section in READERS[format](File(data, "An attachment", charset)):
            pages[section.page] = bool(section.text.strip()) or pages.get(section.page, False)
            if section.text.strip():
                pieces += [" > ".join(section.headings)] * (section.headings != headings) + [section.text.strip()]
                headings = section.headings
            if (length := length + len(section.text)) > MAX_CHARACTERS:
                raise InvalidInputError(_TOO_LONG)
    if not pieces:
        raise InvalidInputError("It holds no text.")
    unread = ", ".join(str(page) for page, has_text in pages.items() if not has_text)
    return "\n\n".join([*pieces, *[f"(These pages hold no text, and may be scans: {unread}.)"] * bool(unread)])
