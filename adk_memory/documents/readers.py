"""Turns a document into sections that follow its headings."""

import io
import logging
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from bs4.dammit import EncodingDetector
from markdown_it import MarkdownIt
from markdownify import MarkdownConverter
from pypdf import PdfReader

from adk_memory._util.decoding import decode
from adk_memory._util.failures import translated
from adk_memory.context.text import one_line
from adk_memory.errors import InvalidInputError

logger = logging.getLogger(__name__)

MAX_FILE_BYTES = 50_000_000
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?=[\w-]+:).*?\n---[ \t]*\n", re.DOTALL)


@dataclass(frozen=True)
class Section:
    headings: tuple[str, ...]
    """From the outermost in."""
    text: str
    page: int | None = None


@dataclass(frozen=True)
class File:
    data: bytes
    label: str
    """What messages call it."""
    charset: str | None = None


def reading(suffix: str) -> AbstractContextManager[None]:
    def explain(error: Exception) -> InvalidInputError:
        if isinstance(error, OSError):
            return InvalidInputError(f"It could not be opened: {error.strerror}.")
        return InvalidInputError(f"It is damaged, or not a {suffix} file ({type(error).__name__}).")

    return translated(Exception, explain)


def read_sections(path: Path) -> list[Section]:
    """The file's sections that hold text. A file that cannot be read raises `InvalidInputError` with the cause."""
    if path.suffix.lower() not in READERS:
        raise InvalidInputError(f"Only these types are read: {', '.join(READERS)}.")
    with reading(path.suffix):
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InvalidInputError(f"It is larger than {MAX_FILE_BYTES // 1_000_000} MB. Split it up.")
        file = File(path.read_bytes(), repr(path.name))
        sections = [section for section in READERS[path.suffix.lower()](file) if section.text.strip()]
    if not sections:  # More often a failed export than meant.
        raise InvalidInputError("It holds no text. Delete it to remove its passages.")
    return sections


def _read_text(file: File) -> Iterator[Section]:
    yield Section((), decode(file.data, file.label, file.charset))


def _read_markdown(file: File) -> Iterator[Section]:
    return _split_markdown(_FRONT_MATTER.sub("", decode(file.data, file.label)))


def _read_html(file: File) -> Iterator[Section]:
    text = decode(
        file.data, file.label, file.charset or EncodingDetector.find_declared_encoding(file.data, is_html=True)
    )
    page = BeautifulSoup(text, "lxml")  # Python's own parser nests unclosed cells.
    for element in page.select("title, script, style, template, nav, svg, [hidden], a.headerlink"):
        element.extract()
    converter = MarkdownConverter(
        heading_style="atx", strip=["a", "img"], escape_asterisks=False, escape_underscores=False, sup_symbol="<sup>"
    )
    return _split_markdown(converter.convert_soup(page))


def _split_markdown(text: str) -> Iterator[Section]:
    lines = text.split("\n")
    tokens = MarkdownIt().parse(text)
    trail: dict[int, str] = {}
    start = 0
    for index, token in enumerate(tokens):
        if token.type != "heading_open" or token.level or not token.map:
            continue
        depth, body = int(token.tag[1]), "\n".join(lines[start : token.map[0]])
        # A heading with nothing under it, not even another heading, is itself all there is to find.
        if not body.strip() and trail and depth <= max(trail):
            body = trail[max(trail)]
        yield Section(tuple(filter(None, trail.values())), body)
        words = [
            child.content or " " * child.type.endswith("break")
            for child in tokens[index + 1].children or []
            if child.type != "html_inline"
        ]
        trail = {level: title for level, title in trail.items() if level < depth} | {depth: one_line("".join(words))}
        start = token.map[1]
    body = "\n".join(lines[start:])
    yield Section(tuple(filter(None, trail.values())), body if body.strip() or not trail else trail[max(trail)])


def _read_pdf(file: File) -> Iterator[Section]:
    """A PDF's headings are its bookmarks."""
    reader = PdfReader(io.BytesIO(file.data))
    if reader.is_encrypted and not reader.decrypt(""):
        raise InvalidInputError("It needs a password. Save a copy without one.")
    bookmarks, empty = list(_bookmarks(reader, reader.outline, ())), []
    headings: tuple[str, ...] = ()
    for index, text in enumerate(page.extract_text() for page in reader.pages):
        empty += [] if text.strip() else [index]
        for following in [trail for page, trail in bookmarks if page == index]:
            title = r"\s+".join(map(re.escape, following[-1].split()))
            if found := re.search(rf"^[\d. ]*{title} *$", text, re.MULTILINE | re.IGNORECASE):
                yield Section(headings, text[: found.start()], index + 1)
                text = text[found.end() :]
            headings = following
        yield Section(headings, text, index + 1)
    if len(empty) == len(reader.pages):
        raise InvalidInputError("It holds no text. If it is a scan, run OCR on it first.")
    if scans := [index + 1 for index in empty if len(reader.pages[index].images)]:
        logger.warning("%s has pictures but no text on pages %s, so those are left out.", file.label, scans)


def _bookmarks(
    reader: PdfReader, outline: Sequence[Any], parents: tuple[str, ...]
) -> Iterator[tuple[int | None, tuple[str, ...]]]:
    trail = parents
    for item in outline:
        if isinstance(item, list):  # The children of the item before.
            yield from _bookmarks(reader, item, trail)
        elif title := one_line(item.title or ""):
            trail = (*parents, title)
            yield reader.get_destination_page_number(item), trail


READERS: dict[str, Callable[[File], Iterator[Section]]] = {
    ".md": _read_markdown,
    ".markdown": _read_markdown,
    ".txt": _read_text,
    ".html": _read_html,
    ".htm": _read_html,
    ".pdf": _read_pdf,
}
