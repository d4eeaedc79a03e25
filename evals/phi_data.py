"""Reads labelled texts: ASQ-PHI, Presidio's synthetic set, or your own JSON Lines file."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PUBLIC_SETS = ("asq_phi.txt", "presidio_synth.json")
# Presidio's set also labels job titles, nationalities, ages and the like, which may stay or go.
_PRESIDIO_IDENTIFIERS = {
    "PERSON", "STREET_ADDRESS", "ZIP_CODE", "PHONE_NUMBER", "EMAIL_ADDRESS", "DOMAIN_NAME", "IP_ADDRESS",
    "CREDIT_CARD", "IBAN_CODE", "US_SSN", "US_DRIVER_LICENSE",
}  # fmt: skip
_EXPECTED = '{"text": "...", "identifiers": [{"type": "...", "value": "..."}]}'


class DataError(Exception):
    """A file cannot be scored. The message says where, and never quotes the text."""


@dataclass(frozen=True)
class Case:
    text: str
    identifiers: list[tuple[str, str]]
    """The type and the value of each."""
    optional: list[str]
    """Values that may stay or go."""


def read_sets(path: Path) -> dict[str, list[Case]]:
    """One file, or whichever of the public sets a folder holds."""
    files = [path / name for name in PUBLIC_SETS if (path / name).exists()] if path.is_dir() else [path]
    if not files:
        raise DataError(f"{path} holds neither {' nor '.join(PUBLIC_SETS)}. To score another file, name it.")
    return {file.name: _read(file) for file in files}


def _read(file: Path) -> list[Case]:
    try:
        content = file.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise DataError(f"Cannot read {file}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise DataError(f"{file} is not UTF-8. Save it as UTF-8.") from None
    if "\0" in content:
        raise DataError(f"{file} is not UTF-8. Save it as UTF-8.")
    reader = _asq if content.lstrip().startswith("===QUERY===") else _json
    try:
        cases = list(reader(content))
    except DataError as error:
        raise DataError(f"{file}, {error}") from None
    if not cases:
        raise DataError(f"{file} has no texts.")
    return cases


def _asq(content: str) -> Iterator[Case]:
    for number, block in enumerate(content.split("===QUERY===")[1:], start=1):
        text, marker, lines = block.partition("===PHI_TAGS===")
        try:
            tags = [json.loads(line) for line in lines.splitlines() if line.strip()]
            identifiers = [(tag["identifier_type"], tag["value"]) for tag in tags]
        except (ValueError, KeyError, TypeError):
            marker = ""
        if not marker:
            raise DataError(f"query {number}: expected ===PHI_TAGS=== and then one JSON tag a line.")
        yield Case(text.strip(), identifiers, [])


def _json(content: str) -> Iterator[Case]:
    for place, row in _rows(content):
        try:
            case = _presidio_case(row) if "full_text" in row else _own_case(row)
        except (KeyError, TypeError):
            raise DataError(f"{place}: expected {_EXPECTED}.") from None
        except ValueError as error:
            raise DataError(f"{place}: {error}") from None
        yield case


def _rows(content: str) -> Iterator[tuple[str, Any]]:
    """The items of a JSON array, or the lines of a JSON Lines file, each with its place."""
    if content.lstrip().startswith("["):
        yield from ((f"item {number}", row) for number, row in enumerate(_parsed(content, 0), start=1))
        return
    for skipped, line in enumerate(content.split("\n")):
        if line.strip():
            yield f"line {skipped + 1}", _parsed(line, skipped)


def _parsed(source: str, lines_before: int) -> Any:
    try:
        return json.loads(source)
    except json.JSONDecodeError as error:
        raise DataError(f"line {lines_before + error.lineno}: not JSON ({error.msg}). Expected {_EXPECTED}.") from None


def _presidio_case(row: Any) -> Case:
    spans = [(span["entity_type"], span["entity_value"]) for span in row["spans"]]
    identifiers = [(kind, value) for kind, value in spans if kind in _PRESIDIO_IDENTIFIERS]
    return Case(row["full_text"], identifiers, [value for kind, value in spans if kind not in _PRESIDIO_IDENTIFIERS])


def _own_case(row: Any) -> Case:
    text, listed = row["text"], row["identifiers"]
    identifiers = [(item["type"], item["value"]) for item in listed]
    if not isinstance(listed, list) or not all(
        isinstance(part, str) for pair in [(text,), *identifiers] for part in pair
    ):
        raise TypeError
    for number, (_, value) in enumerate(identifiers, start=1):
        # It would count as caught without anything being removed.
        if not value.strip() or value.lower() not in text.lower():
            raise ValueError(f"the value of identifier {number} is not in the text. Copy it exactly.")
    return Case(text, identifiers, [str(value) for value in row.get("optional", [])])
