"""How a file's bytes become text, for every reader."""

import json
import logging
import re

import ftfy
from bs4.dammit import UnicodeDammit

from adk_memory.errors import InvalidInputError

logger = logging.getLogger(__name__)

_WINDOWS = "sloppy-windows-1252"  # ftfy's spelling of it, in which every byte has a meaning.


def decode(data: bytes, label: str, declared: str | None = None) -> str:
    """Unicode in any of its encodings, else what the file declares, else Windows-1252. Lines end in a line feed."""
    read = UnicodeDammit(data, [json.detect_encoding(data), *filter(None, [declared]), _WINDOWS])
    text = read.unicode_markup or ""
    if "\0" in text:
        raise InvalidInputError(f"{label} is not text: it holds a NUL. Save it as plain UTF-8.")
    if read.original_encoding == _WINDOWS:
        logger.warning("%s is not valid UTF-8, so Windows-1252 was assumed. If that is wrong, save it as UTF-8.", label)
        text = ftfy.fix_encoding(text)  # Gives back the parts that were UTF-8 after all.
    return re.sub(r"\r\n?", "\n", text)
