"""The plain spelling of a text that recognizers read, and the way back to the text as it was given."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from adk_memory.privacy.findings import Finding

# Letters and signs that Unicode does not decompose.
_PLAIN = {
    **dict(zip("øØłŁđĐðÐħĦıŧŦəƏ", "oOlLdDdDhHitTeE", strict=True)),
    **{"ß": "ss", "ẞ": "SS", "æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe", "þ": "th", "Þ": "Th"},
    **dict.fromkeys("‘’‚ʼ´′", "'"),
    **dict.fromkeys("“”„", '"'),
    **dict.fromkeys("‐‑‒–−", "-"),
    **dict.fromkeys("\x85\u2028\u2029", "\n"),
    **dict.fromkeys("™®©", " "),
    "⁄": "/",
}
_UNUSUAL = re.compile(r"[^\t\n\r -~]")
_INVISIBLE = {"Cc", "Cf", "Cs", "Mn", "Me"}


@lru_cache(maxsize=8192)
def _plain(character: str) -> str:
    if character in _PLAIN:
        return _PLAIN[character]
    if character.isspace():
        return " "
    if character.isdecimal():
        return str(int(character))
    if unicodedata.category(character) in _INVISIBLE:
        return ""
    parts = unicodedata.normalize("NFKD", character)
    plain = "".join(_PLAIN.get(part, part) for part in parts if not unicodedata.combining(part))
    return plain if plain.isascii() else character


def plain_spelling(text: str) -> str:
    """ASCII for Latin letters, digits and punctuation; invisible characters dropped; case and other scripts kept."""
    return _UNUSUAL.sub(lambda match: _plain(match[0]), text)


class View:
    """A text in its plain spelling, with each `hidden` span swapped for what `stand_in` gives for its type."""

    def __init__(self, original: str, hidden: Sequence[Finding], stand_in: Callable[[str], str]) -> None:
        # Only edits that change the length are listed: where each starts in the view, and what it spans in both.
        self._starts: list[int] = []
        self._edits: list[tuple[int, int, int]] = []
        pieces = []
        done = length = 0
        for start, end, replacement in _edits(original, hidden, stand_in):
            pieces += [original[done:start], replacement]
            length += start - done
            if len(replacement) != end - start:
                self._starts.append(length)
                self._edits.append((length + len(replacement), start, end))
            length += len(replacement)
            done = end
        self.text = "".join([*pieces, original[done:]])
        self._original = original

    def locate(self, finding: Finding) -> Finding:
        """The same finding, with offsets into the original text."""
        start, end = self._source(finding.start)[0], self._source(finding.end - 1)[1]
        while end < len(self._original) and unicodedata.category(self._original[end]) == "Mn":
            end += 1
        return Finding(finding.entity_type, start, end, finding.score)

    def _source(self, position: int) -> tuple[int, int]:
        index = bisect_right(self._starts, position) - 1
        if index < 0:
            return position, position + 1
        view_end, start, end = self._edits[index]
        if position < view_end:
            return start, end
        return end + position - view_end, end + position - view_end + 1


def _edits(text: str, hidden: Sequence[Finding], stand_in: Callable[[str], str]) -> Iterator[tuple[int, int, str]]:
    done = 0
    for span in [*hidden, None]:
        for match in _UNUSUAL.finditer(text, done, span.start if span else len(text)):
            if (plain := _plain(match[0])) != match[0]:
                yield match.start(), match.end(), plain
        if span:
            yield span.start, span.end, stand_in(span.entity_type)
            done = span.end
