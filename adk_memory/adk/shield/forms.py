"""A model can only copy a date's tag, so the date is written for it, in the form that the schema asks for."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from dateutil import parser
from pydantic import BaseModel, TypeAdapter

from adk_memory.privacy.dates import NEXT, Reading
from adk_memory.privacy.veil import Veil

_MASK = re.compile(r"(?i)\b((?:(?:YYYY|YY|MM|DD)[-/. ]?){2}(?:YYYY|YY|MM|DD))( HH:MM(?::SS)?)?('?T'?HH)?(?![a-z])")
_CODES = {"YYYY": "%Y", "YY": "%y", "HH:MM": "%H:%M", "MM": "%m", "DD": "%d", "SS": "%S"}
_ISO = re.compile(r"(?i)(?<![a-z])iso(?![a-z])|rfc ?3339|format': 'date|\{4\}\)?-|\b\d{4}-\d\d-\d\d")
_DAY = re.compile(r"(?i)iso[\W_]*(?:8601\W*)?date|date in iso|format': 'date'|\{4\}|\d-\d")
_TIME = re.compile(r"(?i)time|[\d})]T")
_CLOCK = re.compile(r"(?i)(?:T|,? (?:at )?)(\d\d?(?::\d\d[\d:.]*(?: ?[ap]m)?| ?[ap]m)(?:Z| ?[+-]\d\d:?\d\d)?)")


def dated(veil: Veil, text: str, label: str | None, schema: Any, description: str = "") -> str | None:
    """For a value that is a date's tag, perhaps with a time. None if the date will do as it was written.

    A tag that may mean two days stays a tag, so that the tool is not run on a guess.
    """
    original, readings, rest = veil.date_before(text.strip())
    if not (readings and readings[0].has_day) or (rest and not _CLOCK.fullmatch(rest)):
        return None
    wording = _wording((label or "").rpartition(".")[2], schema, description) or "ISO" * rest.startswith("T")
    with suppress(ValueError):
        forms = [_in_form(_at(each, rest), wording, original + rest) for each in readings]
        if wording and original + rest not in forms:
            return forms[0] if len(forms) == 1 or readings[0].meaning == NEXT else text
    return None


def _wording(key: str, schema: Any, description: str) -> str:
    """What says how the field is to be written. ADK leaves a docstring whole, so the argument's entry is looked for."""
    entry = re.search(
        rf"(?ms)^\W*(?:param )?{re.escape(key)}\b[^:\n]*:.*?(?=^\W*\w[\w ]*(?:\(.*?\))?:\s|\Z)", description
    )
    if isinstance(schema, BaseModel):
        schema = schema.model_dump(exclude_none=True)
    elif not isinstance(schema, dict | None):
        schema = TypeAdapter(schema).json_schema()
    choices = [" ".join(map(str, _fields(schema, key))), f"{key} {entry[0] if entry else description}"]
    return next((each for each in choices if _MASK.search(each) or _ISO.search(each)), "")


def _fields(schema: Any, key: str) -> Iterator[Any]:
    """The schemas of the fields of that name, at any depth."""
    if isinstance(schema, dict) and isinstance(fields := schema.get("properties"), dict) and key in fields:
        yield fields[key]
    for each in schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else ():
        yield from _fields(each, key)


def _at(reading: Reading, time: str) -> Reading:
    if not (clock := _CLOCK.fullmatch(time)):
        return reading
    midnight = reading.at.replace(hour=0, minute=0, second=0, microsecond=0)
    return replace(reading, at=parser.parse(clock[1], default=midnight), has_time=True)


def _in_form(reading: Reading, wording: str, written: str) -> str:
    """A time is never made up."""
    if (mask := _MASK.search(wording)) and not mask[3]:
        form = mask[0] if reading.has_time else mask[1]
        return reading.at.strftime(re.sub("|".join(_CODES), lambda match: _CODES[match[0]], form.upper()))
    if not mask and _DAY.search(wording) and not _TIME.search(wording):
        return reading.at.date().isoformat()
    return written if re.match(r"\d{4}-\d\d-\d\dT\d\d:", written) else reading.iso
