"""JSON inside a text, labelled as structured values are."""

import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace

from adk_memory.errors import InvalidInputError
from adk_memory.privacy.detect.layouts.field import Field, Stretch
from adk_memory.privacy.findings import Finding
from adk_memory.privacy.structured import labelled_leaves

_OPENING = re.compile(r'\{\s*"|\[\s*["{\[\d]')
_LEAF = re.compile(r'"(?:[^"\\]|\\.)*+"|-?\d[\d.eE+-]*')
_CHARACTER = re.compile(r"\\ud[89ab]..\\ud[c-f]..|\\u....|\\.|.", re.DOTALL | re.IGNORECASE)
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)
_MOST_FAILURES = 200  # Each costs a pass over the text.


def documents(text: str) -> Iterator[Stretch]:
    at = failures = 0
    while (opening := _OPENING.search(text, at)) and failures < _MOST_FAILURES:
        try:
            value, at = _DECODER.raw_decode(text, opening.start())
            leaves = labelled_leaves(value)
        except (ValueError, RecursionError, InvalidInputError):
            at, failures = opening.start() + 1, failures + 1
            continue
        spelled = list(_LEAF.finditer(text, opening.start(), at))
        # A key that comes twice has one leaf. A list of plain values, as in "SSN [4399]", belongs to its sentence.
        if len(spelled) == len(leaves) and (
            isinstance(value, dict) or not _is_in_a_sentence(text, opening.start(), value)
        ):
            yield opening.start(), at, [_field(match, *leaf) for match, leaf in zip(spelled, leaves, strict=True)]


def fitted(text: str, findings: Sequence[Finding], replacements: Sequence[str]) -> list[tuple[Finding, str]]:
    """Each finding and its replacement, made such that JSON stays valid: escaped, and quoted in place of a number."""
    pairs = list(zip(findings, replacements, strict=True))
    for field in (field for _, _, fields in documents(text) for field in fields):
        end = field.start + (field.offsets[-1] if field.offsets else len(field.value))
        first, last = (bisect_left(findings, at, key=lambda each: each.start) for at in (field.start, end))
        if first < last and text[field.start - 1] != '"':
            whole = replace(findings[first], start=field.start, end=end)
            pairs[first:last] = [
                (whole, json.dumps(replacements[first])),
                *[(replace(whole, start=end), "")] * (last - first - 1),
            ]
        elif first < last:
            inner = [_within(field, each) for each in findings[first:last]]
            pairs[first:last] = [
                (field.locate(each), json.dumps(new, ensure_ascii=False)[1:-1])
                for each, new in fitted(field.value, inner, replacements[first:last])
            ]
    return pairs


def _within(field: Field, finding: Finding) -> Finding:
    offsets = field.offsets or range(len(field.value) + 1)
    start, end = bisect_right(offsets, finding.start - field.start) - 1, bisect_left(offsets, finding.end - field.start)
    return replace(finding, start=start, end=min(end, len(field.value)))


def _is_in_a_sentence(text: str, start: int, items: list[object]) -> bool:
    return bool(text[max(0, start - 2) : start].strip()) and not any(isinstance(each, dict | list) for each in items)


def _field(match: re.Match[str], value: str, label: str | None) -> Field:
    if not match[0].startswith('"'):
        return Field(label or "", value, match.start())
    spelled = match[0][1:-1]
    offsets = [*(each.start() for each in _CHARACTER.finditer(spelled)), len(spelled)] if "\\" in spelled else []
    return Field(label or "", value, match.start() + 1, offsets)
