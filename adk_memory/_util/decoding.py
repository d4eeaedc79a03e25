"""How a file's bytes become text, for every reader."""

import logging
import re

from bs4.dammit import UnicodeDammit

from adk_memory.errors import InvalidInputError

logger = logging.getLogger(__name__)

_WINDOWS = "windows-1252"


def decode(data: bytes, label: str, declared: str | None = None) -> str:
    """By its byte order mark, else UTF-8, else what the file declares, else Windows-1252. Lines end in a line feed."""
    read = UnicodeDammit(data, user_encodings=["utf-8", *filter(None, [declared]), _WINDOWS])
    if "\0" in (text := read.unicode_markup or ""):
        raise InvalidInputError(f"{label} is not text: it holds a NUL. Save it as plain UTF-8.")
    if read.original_encoding == _WINDOWS:
        logger.warning("%s is not valid UTF-8, so Windows-1252 was assumed. If that is wrong, save it as UTF-8.", label)
    return re.sub(r"\r\n?", "\n", text)
