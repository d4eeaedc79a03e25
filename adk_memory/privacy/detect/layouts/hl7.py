"""HL7 version 2. hl7apy knows the name and the type of each field."""

import re
from collections.abc import Iterator
from functools import cache

from adk_memory.privacy.detect.layouts.field import Field, Stretch

_SEGMENT = re.compile(r"(?<![\w|^])(?P<name>[A-Z][A-Z0-9]{2})\|(?:[^\r\n\\]|\\(?![rn][A-Z0-9]{3}\|))*")
_LABEL_OF_TYPE = {
    **dict.fromkeys(["XPN", "XCN", "PN", "CN", "CNN", "PPN", "NDL"], "full name"),
    **dict.fromkeys(["XAD", "AD"], "address"),
    **dict.fromkeys(["CX", "CK", "EI", "EIP", "DLN"], "identifier"),
    **dict.fromkeys(["TS", "DT", "DTM", "DR"], "visit date"),
    **dict.fromkeys(["XTN", "TN"], "telecom"),
    **dict.fromkeys(["CE", "CWE", "CNE"], "snomed"),
}


def segments(text: str) -> Iterator[Stretch]:
    """A segment counts if the standard has it, or if it is a site's own after one that does."""
    in_message = False
    for segment in _SEGMENT.finditer(text):
        name = segment["name"]
        if segment[0].count("|") > 1 and (_definitions(name) or (in_message and name.startswith("Z"))):
            in_message = True
            yield *segment.span(), list(_fields(name, segment[0], segment.start()))


def _fields(name: str, segment: str, start: int) -> Iterator[Field]:
    values, definitions = segment.split("|"), _definitions(name)
    for number, value in enumerate(values):
        number += name == "MSH"  # Its first field is the bar itself.
        long_name, datatype = definitions.get(number, ("", ""))
        datatype = values[2] if (name, number) == ("OBX", 5) else datatype
        label = _LABEL_OF_TYPE.get(datatype)
        # A name or an address goes whole. Other values are read a component at a time.
        parts = re.finditer(r"[^~]*[^~^]" if label in ("full name", "address") else r"[^~^&]+", value)
        if number > 1 + (name == "MSH") or (number == 1 and name != "MSH"):
            yield from (Field(label or long_name, part[0], start + part.start()) for part in parts)
        start += len(value) + 1


@cache
def _definitions(name: str) -> dict[int, tuple[str, str]]:
    """By number. Version 2.5.1 has fields that later ones withdrew, such as the SSN."""
    from hl7apy.v2_5_1.segments import SEGMENTS

    fields = SEGMENTS[name][1] if name in SEGMENTS else ()
    return {int(id.rpartition("_")[2]): (_as_key(about[3]), about[2]) for id, about, *_ in fields}


def _as_key(long_name: str) -> str:
    return long_name.lower().replace("_", " ").removesuffix(" patient")
