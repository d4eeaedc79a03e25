"""Tables in Markdown, HTML and CSV. One with no telling label is left to be read as prose."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from adk_memory.privacy.detect.fields import among, is_telling, kind_of_key
from adk_memory.privacy.detect.layouts.field import Field

_Row = list[re.Match[str]]

_LINE = re.compile(r"[^\r\n]+")
_CELL = {
    sign: re.compile(rf'(?:^|(?<=[\r\n])|{re.escape(sign)}) *(?P<cell>"[^"\n]*"|[^{sign}\r\n]*)') for sign in "|\t,;"
}
_HTML_CELL = re.compile(
    r"<(?P<tag>t[dh]|d[dt])\b[^<>]{0,300}>(?P<cell>(?:[^<]|<(?!/?(?:t[dhr]|d[dt])\b)){0,300})"
    r"|(?P<end></(?:tr|dd|table)>)",
    re.IGNORECASE,
)
_MARKUP = r"""(?:[\s"*_`]|<[^<>]{0,200}>|\x1b\[[\d;]{0,24}m)*+"""
_BARE = re.compile(rf"{_MARKUP}(?P<value>.*?){_MARKUP}\Z", re.DOTALL)
_RULE = re.compile(r"[\s:+-]*")
_MOST_LABEL_WORDS = 5
_LONGEST_CELL = 300


def cells(text: str) -> Iterator[Field]:
    for rows, is_marked in _tables(text):
        yield from _by_header(rows, is_marked)
        if is_marked:
            yield from _by_first_cell(rows)


def _tables(text: str) -> Iterator[tuple[list[_Row], bool]]:
    """The rows of each, and whether it cannot be prose that only happens to have commas."""
    lines = list(_LINE.finditer(text))
    for sign in (sign for sign in _CELL if sign in text and (sign == "|" or len(lines) > 1)):
        split = (list(_CELL[sign].finditer(text, *line.span())) for line in lines)
        yield from ((list(rows), sign in "|\t") for count, rows in groupby(split, len) if count > 1)
    html: list[_Row] = [[]]
    for match in _HTML_CELL.finditer(text) if "<" in text else ():
        html.append([]) if match["end"] else html[-1].append(match)
    yield from ((list(rows), True) for count, rows in groupby(html, len) if count > 1)


def _by_header(rows: Sequence[_Row], is_marked: bool) -> Iterator[Field]:
    labels = [_label(cell) for cell in rows[0]]
    is_pair = sum(map(bool, labels)) <= 2  # It may as well be a label and its value, or a sentence with a comma.
    most_words = 2 if is_pair and not is_marked else _MOST_LABEL_WORDS
    if any(
        len(label.split()) > most_words or re.search(r"\d|[.?!]$" if is_pair else r"\d{3}", label) for label in labels
    ):
        return
    labels = [among(label, labels) for label in labels]
    is_sure = len(rows) > 1 and not is_pair and any(map(kind_of_key, labels))
    for column, label in enumerate(labels):
        yield from _bare("", rows[0][column], "cell") if is_sure else ()
        for row in rows[1:] if is_sure or is_telling(label) else ():
            yield from labelled(label, row[column])


def _by_first_cell(rows: Sequence[_Row]) -> Iterator[Field]:
    """Rows of a label and its value. One above a rule is a header."""
    for row, below in zip(rows, [*rows[1:], None], strict=True):
        filled = [cell for cell in row if cell["cell"].strip()]
        is_header = below is not None and all(_RULE.fullmatch(cell["cell"]) for cell in below)
        if len(filled) == 2 and not is_header and is_telling(label := _label(filled[0])):
            yield from labelled(label, filled[1])


def _label(cell: re.Match[str]) -> str:
    return next((field.value for field in _bare("", cell, "cell")), "")


def labelled(label: str, match: re.Match[str], group: str = "cell") -> Iterator[Field]:
    """A value that is itself a label is a header's neighbour, or the next row of a form."""
    return (each for each in _bare(label, match, group) if not (_RULE.fullmatch(each.value) or _is_a_label(each.value)))


def _is_a_label(value: str) -> bool:
    return not re.search(r"\d", value) and len(value.split()) <= 2 and is_telling(value)


def _bare(label: str, match: re.Match[str], group: str) -> Iterator[Field]:
    if len(match[group]) <= _LONGEST_CELL and (bare := _BARE.match(match[group])):
        yield Field(label, bare["value"], match.start(group) + bare.start("value"))
