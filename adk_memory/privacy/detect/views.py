"""The plain spelling of a text that recognizers read, and the way back to the text as it was given."""

import html
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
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
    "`": '"',
}
MASK = "\ufffc"
"""What a recognizer sees in place of a placeholder or an earlier finding."""
NAME_MASKS = 4
"""A name has this many, and anything else three."""
END_OF_LEAD = "\f"
"""Stands between the turn before and a text. A view has none of its own."""

_UNUSUAL = re.compile(r"[^\t\n\r -~]")
_INLINE = "a|abbr|b|code|em|font|i|kbd|mark|small|span|strong|sub|sup|tt|u"
_BLOCK = "br|dd|div|dl|dt|h[1-6]|label|li|ol|p|pre|table|tbody|td|th|thead|tr|ul"
# Markup, which would stand between a label and its value. A tag whose attributes may hold an identifier is text.
_EDITED = re.compile(
    rf"""(?P<dropped> \x1b\[[\d;]{{0,24}}m
                   | (?<![\w*])(?:\*{{1,3}}|__?)(?=[^\W_]) | (?<=[^\W_]|:)(?:\*{{1,3}}|__?)(?![\w*]) )
      | (?P<tag> </?(?i:{_INLINE}|(?P<block>{_BLOCK}))
                (?:\ (?:class|style|align|scope)="[^"<>]{{0,200}}"){{0,4}} \ ?/?> )
      | (?P<entity> &\#?\w{{2,8}}; ) | \\u(?P<escaped>[0-9a-fA-F]{{4}}) | (?P<newline> \\[nr](?=[A-Z\d]|\\n) )
      | {_UNUSUAL.pattern} | `""",
    re.VERBOSE,
)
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
    """A text in its plain spelling and without markup, with a few masks in the place of each `hidden` span."""

    def __init__(self, original: str, hidden: Sequence[Finding], before: str = "") -> None:
        """`before` is read first, and is no part of the original."""
        # Only edits that change the length are listed: where each starts in the view, and what it spans in both.
        self._starts: list[int] = []
        self._edits: list[tuple[int, int, int]] = []
        pieces = []
        done = length = 0
        for start, end, replacement in _edits(original, hidden):
            pieces += [original[done:start], replacement]
            length += start - done
            if len(replacement) != end - start:
                self._starts.append(length)
                self._edits.append((length + len(replacement), start, end))
            length += len(replacement)
            done = end
        self.text = "".join([before, *pieces, original[done:]])
        self._shift = len(before)
        self._original = original

    def locate(self, findings: Iterable[Finding]) -> Iterator[Finding]:
        """The same findings, with offsets into the original text."""
        for finding in (each for each in findings if each.end > self._shift):
            start, _ = self._source(max(finding.start - self._shift, 0))
            _, end = self._source(finding.end - self._shift - 1)
            while end < len(self._original) and unicodedata.category(self._original[end]) == "Mn":
                end += 1
            yield Finding(finding.entity_type, start, end, finding.score)

    def _source(self, position: int) -> tuple[int, int]:
        index = bisect_right(self._starts, position) - 1
        if index < 0:
            return position, position + 1
        view_end, start, end = self._edits[index]
        if position < view_end:
            return start, end
        return end + position - view_end, end + position - view_end + 1


def _edits(text: str, hidden: Sequence[Finding]) -> Iterator[tuple[int, int, str]]:
    done = 0
    for span in [*hidden, None]:
        for match in _EDITED.finditer(text, done, span.start if span else len(text)):
            if (plain := _edited(match)) != match[0]:
                yield match.start(), match.end(), plain
        if span:
            yield span.start, span.end, MASK * (NAME_MASKS if span.entity_type == "PERSON" else 3)
            done = span.end


def _edited(match: re.Match[str]) -> str:
    if match["dropped"]:
        return ""
    if match["tag"] or match["newline"]:
        return "\n" if match["block"] or match["newline"] else " "
    if match["entity"]:
        return plain_spelling(html.unescape(match[0]))
    return _plain(chr(int(match["escaped"], 16)) if match["escaped"] else match[0])
