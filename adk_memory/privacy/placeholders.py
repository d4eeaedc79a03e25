"""What stands in for an identifier: the tag `[PERSON]`, or the pseudonym `[PERSON_k3f9a2]`."""

import re
import unicodedata
from collections.abc import Mapping

import regex

SUFFIX_LENGTH = 6
# No suffix is all digits, so that [MRN_482913] does not pass for redacted.
_SUFFIX = rf"(?![0-9]+\])[a-z0-9]{{{SUFFIX_LENGTH}}}"
PLACEHOLDER = re.compile(rf"\[(?P<type>[A-Z][A-Z0-9_]{{0,39}}?)(?:_(?P<suffix>{_SUFFIX}))?\]")

# Accents are dropped from Latin letters only: in many other scripts a mark is a vowel.
_IGNORED = regex.compile(r"\p{Cf}|(?<=\p{Latin})\p{Mn}+")
_INVISIBLE = regex.compile(r"\p{Cf}")
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*")


def fold(text: str) -> str:
    """One spelling for all the ways to type a text: case, accents, width and invisible characters."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", _IGNORED.sub("", unicodedata.normalize("NFKD", text).casefold()))


def spelled_words(text: str) -> list[str]:
    """Folded, but for their accents: Rene and René may be two people."""
    plain = _INVISIBLE.sub("", unicodedata.normalize("NFKD", text).casefold())
    return _WORD.findall(unicodedata.normalize("NFC", plain))


def as_plain_tags(text: str) -> str:
    """The text with each pseudonym cut down to its tag."""
    return PLACEHOLDER.sub(r"[\g<type>]", text)


def restore(text: str, originals: Mapping[str, str]) -> str:
    """The text with each placeholder that `originals` knows turned back."""
    return PLACEHOLDER.sub(lambda match: originals.get(match[0], match[0]), text)


def values_behind(redacted: str, original: str) -> dict[str, str]:
    """What each placeholder of a text stands for, as far as its original lines up with it."""
    tags = [match[0] for match in PLACEHOLDER.finditer(redacted)] if redacted != original else []
    first, *pieces = PLACEHOLDER.split(redacted)[:: PLACEHOLDER.groups + 1]
    values, done = dict[str, str](), len(first)
    for number, (tag, piece) in enumerate(zip(tags if original.startswith(first) else [], pieces, strict=False), 1):
        end = len(original) - len(piece) if number == len(tags) else original.find(piece, done + 1)
        if end <= done or not original.startswith(piece, end):
            break
        values.setdefault(tag, original[done:end])
        done = end + len(piece)
    return values
