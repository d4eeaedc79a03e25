"""HL7 version 2 and X12, in which a field is known by its segment and its place."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from adk_memory.privacy.detect.layouts.field import Field, Stretch

_SEGMENT = re.compile(
    r"(?<![\w|^])[A-Z][A-Z0-9]{2}(?P<bar>\|)(?:[^\r\n\\]|\\(?![rn][A-Z0-9]{3}\|))*"
    r"|(?<![\w*])[A-Z][A-Z0-9]{1,2}\*[^~\r\n]*"
)
# A name or an address goes whole. Other values are read a component at a time, and a code without its system.
_WHOLE, _COMPONENT, _CODE = map(re.compile, [r"([^~]*[^~^])", r"([^~^&]+)", r"(?:[A-Z]{2,3}:)?([^~^&]+)"])
_LABELS = {"name": "full name", "id": "identifier", "date": "visit date", "code": "snomed"}
_KINDS = {
    segment: {number: kind for kind, numbers in fields.items() for number in numbers}
    for segment, fields in tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")).items()
}
_KIND_OF_OBSERVATION = {
    **dict.fromkeys(["XPN", "XCN", "PN", "CN"], "name"),
    **dict.fromkeys(["TS", "DT", "DTM", "DR"], "date"),
    **dict.fromkeys(["CE", "CWE", "CNE"], "code"),
    **{"XAD": "address", "AD": "address", "CX": "id", "EI": "id", "XTN": "phone", "TN": "phone"},
}


def segments(text: str) -> Iterator[Stretch]:
    """A message starts at a segment that the table has. Those right after it count, whatever their name."""
    end = None
    for segment in _SEGMENT.finditer(text):
        values = segment[0].split(segment["bar"] or "*")
        if (len(values) > 2 and values[0] in _KINDS) or (end is not None and segment.start() - end <= len(r"\r\n")):
            end = segment.end()
            yield *segment.span(), list(_fields(values, segment.start()))


def _fields(values: list[str], start: int) -> Iterator[Field]:
    name = values[0]
    kinds = _KINDS.get(name, {})
    if name == "OBX" and len(values) > 5:  # Its second field gives the type of its fifth.
        kinds = kinds | {5: _KIND_OF_OBSERVATION.get(values[2], "result")}
    if name == "NM1" and values[2:3] == ["2"]:  # Of a clinic or an insurer, which the model tells apart.
        kinds = kinds | {3: "provider"}
    for number, value in enumerate(values, start=name == "MSH"):  # Its first field is the bar itself.
        kind = kinds.get(number, "field")
        parts = (_WHOLE if kind in ("name", "address") else _CODE if kind == "code" else _COMPONENT).finditer(value)
        if number > 2 * (name == "MSH"):
            yield from (Field(_LABELS.get(kind, kind), part[1], start + part.start(1)) for part in parts)
        start += len(value) + 1
