"""Values that bring their own label: in XML, DICOM dumps, contact cards and percent-encoded forms."""

import re
from collections.abc import Iterator
from urllib.parse import unquote_plus

from adk_memory.privacy.detect.fields import is_telling, kind_of_key
from adk_memory.privacy.detect.layouts.field import Field
from adk_memory.privacy.detect.layouts.tables import labelled

_ELEMENT = re.compile(r"<(?:\w{1,20}:)?(?P<name>[\w-]{1,60})(?P<attributes>\s[^<>]{0,2000})?>(?:(?P<text>[^<>]+)</)?")
_ATTRIBUTE = re.compile(r"""(?<![\w-])(?P<name>[\w-]+)\s*=\s*(["'])(?P<value>.*?)\2""")
# As DCMTK, dcm4che and pydicom print it. The two capitals are the value's type.
_DICOM = re.compile(
    r"""\([\dA-Fa-f]{4},\ ?[\dA-Fa-f]{4}\) (?P<name>[\w\ '/-]{0,80}?) \ (?P<type>[A-Z]{2}) (?::|\ \#\d+)?
        \ [\['"] (?P<value>(?:\[\w+\]|[^\]\n]){1,300}?) (?:\]|['"]\r?$) (?:[\ \#\d,]{1,80}(?P<keyword>\w+))?""",
    re.VERBOSE | re.MULTILINE,
)
_LABEL_OF_TYPE = {"PN": "full name", "DA": "visit date", "DT": "visit date"}
_CARD_LINE = re.compile(r"^(?:item\d+\.)?(?P<name>[A-Z]+)(?:;[^:\n]*)?:;*(?P<value>[^\r\n]*[^\r\n;])", re.MULTILINE)
_LABEL_ON_CARD = {"ADR": "address", "BDAY": "dob", "TEL": "phone", "N": "surname", "FN": "full name"}
_PAIR = re.compile(r"""(?:(?P<name>[^\s&?="<>]++)=)?(?P<value>[^\s&?="<>]++)""")
_ESCAPE = re.compile(r"%[\dA-Fa-f]{2}|=[^\s&=+]{1,99}\+\w")
_CHARACTER = re.compile(r"(?i)%[0-7][\da-f]|%[c-f][\da-f](?:%[89ab][\da-f]){1,3}|.")


def elements(text: str) -> Iterator[Field]:
    for element in _ELEMENT.finditer(text):
        own = element["name"]
        if element["text"] and is_telling(own):
            yield from labelled(own, element, "text")
        attributes = list(_ATTRIBUTE.finditer(text, *element.span("attributes")))
        named = [own, *(each["value"] for each in attributes if each["name"] in ("name", "id"))]
        for attribute in attributes:
            name = attribute["name"]
            labels = filter(is_telling, named) if name == "value" else filter(kind_of_key, [name, f"{own} {name}"])
            if label := next(labels, None):
                yield from labelled(label, attribute, "value")


def dicom_values(text: str) -> Iterator[Field]:
    for line in _DICOM.finditer(text):
        label = _LABEL_OF_TYPE.get(line["type"]) or line["name"].replace("'s", "").strip() or line["keyword"] or ""
        yield Field(label, line["value"], line.start("value"))


def card_values(text: str) -> Iterator[Field]:
    for line in _CARD_LINE.finditer(text) if "BEGIN:VCARD" in text else ():
        if line["name"] in _LABEL_ON_CARD:
            yield Field(_LABEL_ON_CARD[line["name"]], line["value"], line.start("value"))


def percent_encoded(text: str) -> Iterator[Field]:
    for pair in filter(lambda pair: _ESCAPE.search(pair[0]), _PAIR.finditer(text) if _ESCAPE.search(text) else ()):
        characters = list(_CHARACTER.finditer(pair["value"]))
        value = "".join(unquote_plus(each[0])[0] for each in characters)
        offsets = [*(each.start() for each in characters), len(pair["value"])]
        if value != pair["value"]:
            yield Field(unquote_plus(pair["name"] or ""), value, pair.start("value"), offsets)
